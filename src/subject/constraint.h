// What a kernel was specialised for.
#pragma once

#include "subject/subject.h"

// Fills in the launch's function and constraints from the entry's symbol and from its `assume` ops.
// The launch's operands must already match the entry.
void constraints_collect(struct arena *arena, struct subject_launch *launch, MlirOperation entry);
