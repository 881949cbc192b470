// Private to src/verify: what the two documents say, and where they have been found wrong.
#pragma once

#include "base/json.h"
#include "verify/verify.h"

#include <string.h>

// The part of the work that the run says it did.
struct scope {
    const json_t *options; // the words of the command line that bear on verdicts
    size_t cases;          // in all shards
    size_t shard;
    size_t shards; // at least 1
    bool is_partial;
    bool is_all;
    bool is_interrupted;
};

// What the two documents say of one case. Threads check different cases at once.
struct case_claims {
    const struct scope *scope;
    const json_t *receipt;
    const json_t *report;
    const char *name;

    struct arena arena;
    LIST(const char *) differences;
    size_t replayed;
    bool is_flawed; // a waiver is stale, or the inputs accept a kernel that does nothing
};

#define CLAIMS_EACH(item, object, key)                                                             \
    for (size_t item##_index = 0;                                                                  \
         ((item) = json_array_get(json_object_get(object, key), item##_index)); item##_index++)

static inline bool claims_say(const json_t *object, const char *key, const char *text) {
    return strcmp(json_get_text(object, key), text) == 0;
}

static inline bool claims_detected(const json_t *mutant) {
    return claims_say(mutant, "status", "killed") || claims_say(mutant, "status", "trapped");
}

void claims_refute(struct case_claims *claims, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The value of the option's next use at or after `*position`, or NULL.
const char *claims_next_option(const struct scope *scope, const char *option, size_t *position);
// Whether the option was not given, or one of its values matches.
bool claims_allow(const struct scope *scope, const char *option, const char *text, bool is_glob);
