// Assertions that set the status word and go on. A real one traps, which costs the process its CUDA
// context and has been seen to hang the driver.
#pragma once

#include "ir/module.h"

// Replaces every `assert`. Each entry's last parameter must be the address of a `struct
// status_word`. What the kernel does after a failure is meaningless.
void assertion_instrument(struct ir_module *module);

// The first `assert` that has this code, or a null op. A code depends only on the message, so it is
// the same in a mutant and in a schema.
MlirOperation assertion_find(const struct ir_module *module, uint32_t code);
