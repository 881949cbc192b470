// The result for one source function, while its tests are still judging it.
#pragma once

#include "mutate/mutator.h"
#include "result/result.h"

#include <tileref/tileref.h>

struct study_site {
    const char *key;
    const struct mutator *mutator;
    bool *has_mutant; // for each kernel
    bool is_live;
    const char *waiver; // its reason, or NULL
};

struct tileref_study {
    struct case_result result; // its arena owns the rest too
    struct study_site *sites;  // one for each of the result's mutants
    const char *waiver_file;
};
