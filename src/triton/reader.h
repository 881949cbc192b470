// Triton's TTIR, read as Tile IR that computes the same.
#pragma once

#include "base/error.h"
#include "ir/module.h"

// Whether the text starts as TTIR does. A NUL must follow it.
bool triton_is_ttir(const char *text, size_t size);

// Each public function becomes an entry. The module is verified, and the caller owns it. An op
// that has no counterpart is refused by name, at its line.
struct ir_module *triton_read(struct ir_context *context, const char *path, const char *text,
                              size_t size, struct error *error);

// Whether the module came from TTIR, perhaps by way of a file in another form.
bool triton_produced(const struct ir_module *module);
