// Writing an input as a case file spells it, so that reading the text gives the same input again.
// The input has no `expect`, and its name and seed need no quotes. Its strides are numbers, and so
// is every expression of a generator that was built in memory.
#pragma once

#include "base/buffer.h"
#include "case/case.h"

enum writer_dialect {
    WRITER_YAML,
    WRITER_JSON,
};

// Appends the input as one map in braces, on one line.
void writer_inline(const struct subject *subject, const struct case_input *input,
                   enum writer_dialect dialect, struct buffer *text);

// Appends the input as an item of a YAML list whose dashes are in that column, from 0. It takes one
// line if that fits, and else a line for each key.
void writer_list_item(const struct subject *subject, const struct case_input *input, int indent,
                      const char *newline, struct buffer *text);
