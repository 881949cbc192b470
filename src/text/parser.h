// Tile IR text, as NVIDIA's tools print and accept it, or a file that is marked as being in MLIR's
// generic form.
#pragma once

#include "base/error.h"
#include "ir/module.h"

// The caller owns the module, which is not yet verified. An op's location is its debug
// information if it has any, else its place in `path`.
struct ir_module *text_parse(struct ir_context *context, const char *path, const char *text,
                             size_t size, struct error *error);
