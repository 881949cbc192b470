// Making a `for` or a `loop` carry one more value.
#pragma once

#include "ir/builder.h"

bool carried_has_room(MlirOperation loop);

// Rebuilds the loop with a last operand and a last result, and returns the body's new argument.
MlirValue carried_add(MlirOperation *loop, MlirValue initial);

// Appends the value to each of the loop's own terminators of that kind.
void carried_pass_on(MlirOperation loop, enum ir_opcode terminator, MlirValue value);
