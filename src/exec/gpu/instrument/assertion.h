// Assertions that set the status word and end their block. A real one traps, which costs the
// process its CUDA context and has been seen to hang the driver.
#pragma once

#include "ir/module.h"

// Replaces every `assert` of a module that has been given fuel, which frees the blocks that wait
// for one that has ended. In an entry that has an assertion, a block also ends when it runs out of
// fuel, so that none fails on account of that. Fails for a loop that can carry no more values.
bool assertion_instrument(struct ir_module *module);

// The first `assert` that has this code, or a null op. A code depends only on the message, so it is
// the same in a mutant and in a schema.
MlirOperation assertion_find(const struct ir_module *module, uint32_t code);
