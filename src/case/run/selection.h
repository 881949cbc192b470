// What a selection means for case files.
#pragma once

#include "case/case.h"
#include "engine/selection.h"

bool selection_has_input(const struct selection *selection, const char *name);
// Whether any input and any mutant of the case can be selected.
bool selection_has_case(const struct selection *selection, const struct case_file *file);

// Fails if a name matches nothing in the catalogue or in these cases.
bool selection_check(const struct selection *selection, struct case_file *const *files,
                     size_t file_count, struct error *error);
