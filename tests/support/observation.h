// All that a run on the interpreter shows, so that a proof can be held to it.
#pragma once

#include "case/check/trial.h"

struct observation {
    struct outcome outcome;
    struct image after;
};

void observation_free(struct observation *observation);

// What differs between two runs that were proved alike, or NULL.
const char *observation_difference(const struct case_file *file, const struct outcome *original,
                                   struct observation *twin, struct observation *mutant);
