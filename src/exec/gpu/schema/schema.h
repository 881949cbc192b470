// A schema: one module that holds many mutants of an original, so that it is compiled once. Each
// entry takes one more parameter, an i32 selector. With 0 it does what the original does, and with
// i + 1 what mutant i does.
#pragma once

#include "ir/module.h"

// False for a mutant that changes a global or the signature of an entry.
bool schema_accepts(const struct ir_module *original, const struct ir_module *mutant);

// The original must be numbered, and every mutant accepted or NULL, which stands for the original.
// All are only read. The caller owns the result.
struct ir_module *schema_build(const struct ir_module *original,
                               const struct ir_module *const *mutants, size_t count);
