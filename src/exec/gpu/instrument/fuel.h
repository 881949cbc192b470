// Bounds every loop of a module, so that no mutant can hold a GPU.
#pragma once

#include "ir/module.h"

// Whether a loop lies inside the op.
bool fuel_is_needed(MlirOperation root);

// Gives each entry two more parameters: the fuel, an i32, and the address of an i32 flag, which is
// the start of a `struct status_word`. A loop that would make more trips than it has fuel for sets
// the flag and ends, and the results are then meaningless. The loops inside a loop get the fuel
// divided by its trips, so nesting does not multiply the work. Fails for a `loop` that can carry no
// more values.
bool fuel_add(struct ir_module *module);
