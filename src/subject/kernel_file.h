// A kernel file: bytecode, text, MLIR's generic form or Triton's TTIR, told apart by its content.
#pragma once

#include "base/error.h"
#include "ir/module.h"

// The module is verified and numbered, and the caller owns it. A NUL must follow the bytes.
struct ir_module *kernel_file_load(struct ir_context *context, const char *path,
                                   struct error *error);
struct ir_module *kernel_file_parse(struct ir_context *context, const char *path, const void *bytes,
                                    size_t size, struct error *error);
