// Private to src/verify: what the two documents say, where they have been found wrong, and the
// checks that find it.
#pragma once

#include "base/hash.h"
#include "base/json.h"
#include "verify/verify.h"

#include <string.h>

// The part of the work that the run says it did.
struct scope {
    name_list mutators; // the values of each option that bears on verdicts
    name_list mutants;
    name_list inputs;
    name_list tolerances;
    const char *since; // a commit, or NULL
    size_t cases;      // in all shards
    size_t shard;
    size_t shards; // at least 1
    bool is_partial;
    bool is_all;
    bool is_interrupted;
    bool is_of_another_build;
    // Release 0.1 listed no omissions, certified under --tolerance, and needed only report.json.
    bool is_of_first_release;
};

// A glob or a comment, which may cover a survivor in this case or in another.
struct broad_claim {
    struct hash identity;
    bool is_needed;
    bool is_home; // it covers a mutant here, whatever came of that
};

// What the two documents say of one case. Threads check different cases at once.
struct case_claims {
    const struct scope *scope;
    const json_t *receipt;
    const json_t *report;
    const char *name;
    bool is_built_in;

    struct arena arena;
    LIST(struct difference) differences;
    LIST(struct broad_claim) broad_waivers;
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

// A stale waiver, or inputs that check nothing.
static inline bool claims_admit_a_flaw(const struct case_claims *claims) {
    return json_array_size(json_object_get(claims->report, "stale_waivers")) > 0 ||
           json_is_true(json_object_get(claims->report, "checks_nothing"));
}

void claims_doubt(struct case_claims *claims, enum doubt doubt, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define claims_refute(claims, ...) claims_doubt(claims, DOUBT_NONE, __VA_ARGS__)

// The first item of the object's list whose `field` is that text, or NULL. With no `field`, the
// items are themselves texts.
const json_t *claims_find(const json_t *object, const char *list, const char *field,
                          const char *text);

// Whether the file can be read, and has the hash that is under that key.
bool claims_say_hash_of(const json_t *object, const char *key, const char *path);

// Whether an option was not given, or one of its values matches.
bool claims_allow(const name_list *values, const char *text, bool is_glob);

// Each mutant's verdict must be the same in both, and each kill must have its evidence.
void recount_case(struct case_claims *claims);

// The counts, the score and the certificates, once every case has been checked. Differences of the
// whole run go to `whole`, which holds the two documents. Returns whether the run is certified.
bool recount_run(struct case_claims *whole, struct case_claims *cases, size_t count);

// Makes the inputs and the mutants again, and compares their hashes. It also seeks each proof
// again, and looks up each waiver.
void rebuild_case(struct case_claims *claims, const struct verify_options *options);
