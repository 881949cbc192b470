// What a selection means for case files.
#pragma once

#include "case/case.h"
#include "engine/selection.h"

bool selection_has_input(const struct selection *selection, const char *name);
// NULL if some input and some mutant of the case can be selected.
const char *selection_why_not_case(const struct selection *selection, const struct case_file *file);

static inline bool selection_has_case(const struct selection *selection,
                                      const struct case_file *file) {
    return !selection_why_not_case(selection, file);
}

// Adds which of the case's mutants lie on changed lines, if the selection asks for those.
void selection_hash_changed(const struct selection *selection, const struct case_file *file,
                            struct hash *hash);

// Fails if a name matches nothing in the catalogue or in these cases. It also has the selection's
// changes read their files.
bool selection_check(const struct selection *selection, struct case_file *const *files,
                     size_t file_count, struct error *error);
