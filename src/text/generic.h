// A module in MLIR's generic form, which any MLIR tool that allows unregistered dialects can read
// and reprint. MLIR's own printer writes it, and MLIR's own parser reads it.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "ir/module.h"

// The attribute of the module that marks a file as being in this form. It holds the version of
// bytecode that the module came in, as in "13.1", or "any" if it came from text.
#define GENERIC_MARK "tileref.bytecode_version"

// Appends to `text`. The module must verify. Fails if the file would be too large to read back.
bool generic_print(const struct ir_module *module, struct buffer *text, struct error *error);

// Whether the text sets GENERIC_MARK, outside its comments and strings. A NUL must follow it.
bool generic_is_marked(const char *text, size_t size);
