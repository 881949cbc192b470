// The specialisations of one function as a mutant table, with its tests as the inputs.
#pragma once

#include "engine/table.h"
#include "launch/kernel.h"
#include "launch/settings.h"

struct tileref_study {
    struct case_result result;
    struct run_options options;
    atomic_bool is_stopped; // the options' stop
    struct table table;
    const char *why_unpicked; // if the settings pick none of its mutants; else NULL
    struct hash work;         // the same in every shard of one run
};

// Fills a zeroed study, and seeks every proof. It does not need the kernels afterwards. With no
// settings it reads no comments, and cannot fail. The caller frees the study either way.
bool function_open_table(struct tileref_study *study, const struct tileref_study_options *options,
                         const struct tileref_settings *settings, const char *other_name,
                         struct error *error);

// The assumptions that some launch contradicts, which are then made in no specialisation.
unsigned function_contradicted(const struct tileref_study_options *options);

// Adds the mutants' ids to each case that one of the kernels was saved as.
bool function_save_aliases(const struct tileref_study_options *options, struct error *error);
