// The specialisations of one function as a mutant table, with its tests as the inputs.
#pragma once

#include "engine/table.h"
#include "launch/kernel.h"

struct tileref_study {
    struct case_result result;
    struct run_options options;
    struct table table;
};

// Fills a zeroed study, and seeks every proof. It does not need the kernels afterwards.
void function_open_table(struct tileref_study *study, const struct tileref_study_options *options);

// Adds the mutants' ids to each case that one of the kernels was saved as.
bool function_save_aliases(const struct tileref_study_options *options, struct error *error);
