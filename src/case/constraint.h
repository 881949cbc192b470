// What a kernel was specialised for, and whether a launch keeps to it.
#pragma once

#include "case/sample.h"

// Fills in the launch's constraints from the entry's symbol and from its `assume` ops. The launch's
// operands must already match the entry.
void constraints_collect(struct arena *arena, struct case_launch *launch, MlirOperation entry);

// The error has no place.
bool constraints_check(const struct sample *sample, const struct plan_step *step,
                       struct error *error);
