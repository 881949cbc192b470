// A module as Tile IR bytecode.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "ir/module.h"

struct bytecode_style {
    int version; // 13.N; 0 for bytecode_default_version
    bool debug_info;
};

// The module's own version. For one that came from text, the oldest from 13.3 on that holds it.
int bytecode_default_version(const struct ir_module *module);

// Whether the version can hold the module, without its debug information.
bool bytecode_can_hold(const struct ir_module *module, int version, struct error *refusal);

// Appends to `bytes`. An op, type or attribute that is too new for the version is refused by name.
bool bytecode_write(const struct ir_module *module, const struct bytecode_style *style,
                    struct buffer *bytes, struct error *error);
