// Which mutants and inputs a run is about.
#pragma once

#include "source/changes.h"

// An empty list selects everything. `mutators` says which mutants there are; `mutants` and
// `changes` then *pick* among those, and change no id and no verdict.
struct selection {
    name_list mutators; // globs; an opt-in mutator must be named in full
    name_list mutants;  // ids or aliases
    name_list inputs;
    struct changes *changes; // which have read each subject; or NULL
    bool takes_opt_in;       // mutators, though they are not named
};

bool selection_is_narrow(const struct selection *selection);
static inline bool selection_picks(const struct selection *selection) {
    return selection->mutants.count || selection->changes;
}
// Whether a mutant of that id would be selected, if there is one.
bool selection_takes_id(const struct selection *selection, const char *id);

// The mutants of a subject before any are picked, not yet built.
void selection_find_candidates(const struct selection *selection, const struct subject *subject,
                               struct mutant_set *set);
// Only those that are picked.
void selection_find_mutants(const struct selection *selection, const struct subject *subject,
                            struct mutant_set *set);

// Why a subject that has no picked mutant is left out.
const char *selection_why_none(const struct selection *selection, const struct subject *subject);

// Whether a mutant's id starts with the name of that case or function.
bool selection_id_is_of(const char *id, const char *name);
