// All that a run on the interpreter shows, so that a proof can be held to it.
#pragma once

#include "case/check/trial.h"

struct performance {
    struct outcome outcome;
    struct image after;
};

void performance_free(struct performance *performance);

// What differs between two runs that were proved alike, or NULL.
const char *performance_difference(const struct case_file *file, const struct outcome *original,
                                   struct performance *twin, struct performance *mutant);
