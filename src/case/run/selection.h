// Which mutants and inputs a run is about.
#pragma once

#include "case/case.h"
#include "mutate/mutant.h"

typedef LIST(const char *) name_list;

// An empty list selects everything.
struct selection {
    name_list mutators; // globs; an opt-in mutator must be named in full
    name_list mutants;  // ids
    name_list inputs;
};

bool selection_is_narrow(const struct selection *selection);
bool selection_has_input(const struct selection *selection, const char *name);
// Whether a mutant of that id would be selected, if there is one.
bool selection_has_mutant(const struct selection *selection, const char *id);
// Whether any input and any mutant of the case can be selected.
bool selection_has_case(const struct selection *selection, const struct case_file *file);

// The selected mutants of a case, not yet built.
void selection_find_mutants(const struct selection *selection, const struct case_file *file,
                            struct mutant_set *set);

// Fails if a name matches nothing in the catalogue or in these cases.
bool selection_check(const struct selection *selection, struct case_file *const *files,
                     size_t file_count, struct error *error);
