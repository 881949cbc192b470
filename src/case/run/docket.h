// Private to src/run: one case on its way through the pipeline.
#pragma once

#include "case/run/listing.h"
#include "case/run/options.h"
#include "case/run/verdict.h"
#include "prove/prove.h"

// One mutant's part in it.
struct entrant {
    struct mutant *mutant;
    const struct case_waiver *waiver; // or NULL
    bool is_ours;                     // this shard judges it
    struct hash hash;
    struct hash fingerprint;
    struct buffer diff;

    // A mutant that is set aside is invalid, equivalent, a duplicate, or skipped before it ran.
    bool is_set_aside;
    enum status aside_status;
    char *aside_reason;

    struct verdict cpu; // `cells` is NULL where that backend has not judged it
    struct verdict cuda;
    char *off_device; // why `cuda` holds the interpreter's verdict, or NULL
};

struct docket {
    const struct case_file *file;
    const struct run_options *options;
    struct case_result *result;
    struct bench bench;
    struct mutant_set mutants;
    struct entrant *entrants; // one for each mutant
    struct prover *prover;
    struct hash fingerprint; // the original's
    struct listing *listings;
};

static inline bool entrant_is_live(const struct entrant *entrant) {
    return entrant->is_ours && !entrant->is_set_aside;
}

void entrant_set_aside(struct entrant *entrant, enum status status, const char *reason);
void docket_free(struct docket *docket);
