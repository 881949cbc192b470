// Which mutants and inputs a run is about.
#pragma once

#include "mutate/mutant.h"

// An empty list selects everything.
struct selection {
    name_list mutators; // globs; an opt-in mutator must be named in full
    name_list mutants;  // ids or aliases
    name_list inputs;
};

bool selection_is_narrow(const struct selection *selection);
// Whether a mutant of that id would be selected, if there is one.
bool selection_takes_id(const struct selection *selection, const char *id);

// The selected mutants of a subject, not yet built.
void selection_find_mutants(const struct selection *selection, const struct subject *subject,
                            struct mutant_set *set);

// Fails unless the glob matches a mutator of the catalogue.
bool selection_check_mutator(const char *pattern, struct error *error);

// Whether a mutant's id starts with the name of that case or function.
bool selection_id_is_of(const char *id, const char *name);
