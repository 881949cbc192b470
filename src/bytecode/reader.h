// Tile IR bytecode, versions 13.1 to 13.5, into a module.
#pragma once

#include "base/error.h"
#include "ir/module.h"

bool bytecode_has_magic(const void *bytes, size_t size);

// The caller owns the module, which is not yet verified. `path` is for messages.
struct ir_module *bytecode_read(struct ir_context *context, const char *path, const void *bytes,
                                size_t size, struct error *error);
