// A module as Tile IR bytecode.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "ir/module.h"

struct bytecode_style {
    int version; // 13.N; 0 for the module's own, or bytecode_default_version if it has none
    bool debug_info;
};

// The version in which a module that came from text is written: 13.3, or 13.4 if it needs that.
int bytecode_default_version(const struct ir_module *module);

// Appends to `bytes`. An op, type or attribute that is too new for the version is refused by name.
bool bytecode_write(const struct ir_module *module, const struct bytecode_style *style,
                    struct buffer *bytes, struct error *error);
