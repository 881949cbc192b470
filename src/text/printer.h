// A module as text that the parser, and NVIDIA's, read back.
#pragma once

#include "base/buffer.h"
#include "ir/module.h"

struct text_style {
    bool debug_info;
    // Values with no name of their own are named after their op's origin, so that a mutant's text
    // differs from its original's only where the ops do.
    bool stable_names;
    // If not NULL, receives for each origin the line (from 1) on which that op starts. It has
    // `module->origin_count` entries.
    int *origin_lines;
};

// Appends to `text`. The module need not verify, but every operand must still exist.
void text_print(const struct ir_module *module, const struct text_style *style,
                struct buffer *text);
