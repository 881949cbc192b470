// Says whether one input accepts what a run left behind. It knows nothing of mutants or statuses.
#pragma once

#include "exec/memory/outcome.h"
#include "exec/memory/workload.h"

struct oracle {
    const struct workload *workload;
    // Completes the outcome that an executor gave. `after` may be NULL unless the run finished.
    // With no function, every run that finishes is accepted: a test judges it elsewhere.
    void (*check)(const void *context, const struct image *after, struct outcome *outcome);
    const void *context;
};

static inline void oracle_check(const struct oracle *oracle, const struct image *after,
                                struct outcome *outcome) {
    if (oracle->check) {
        oracle->check(oracle->context, after, outcome);
    }
}
