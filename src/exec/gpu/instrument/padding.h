// Gives a value to the lanes that a load leaves undetermined.
#pragma once

#include "ir/module.h"

// A kernel alone usually finds zeros there, but a schema loads in other ways, and may find what the
// last mutant left in shared memory. A test would then fail or pass by what ran before it.
void padding_add_zeros(struct ir_module *module);
