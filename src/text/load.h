// A kernel file: bytecode, text or MLIR's generic form, told apart by its content.
#pragma once

#include "base/error.h"
#include "ir/module.h"

// The module is verified and numbered, and the caller owns it.
struct ir_module *text_load(struct ir_context *context, const char *path, struct error *error);
struct ir_module *text_load_bytes(struct ir_context *context, const char *path, const void *bytes,
                                  size_t size, struct error *error);
