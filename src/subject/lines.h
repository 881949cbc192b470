// The lines of a source file: where each one's comment starts, and which statement it is part of.
#pragma once

#include "base/list.h"

struct source_line {
    const char *text; // points into the source
    size_t length;    // without the end of the line
    size_t code;      // the length up to its comment, which is `length` if it has none
    int first;        // the first and the last line of its statement, from 1
    int last;
};

typedef LIST(struct source_line) source_lines;

// The path tells the language: Python, C++, YAML, or else Tile IR text. A NULL source has no lines.
source_lines lines_scan(struct arena *arena, const char *path, const char *source);

// NULL if there is no line of that number.
static inline const struct source_line *lines_at(const source_lines *lines, int number) {
    return number > 0 && (size_t)number <= lines->count ? &lines->items[number - 1] : NULL;
}

// The offset of the first "# tileref:" or "// tileref:" in the comment from `from` on, or else the
// line's length. `words`, which may be NULL, gets the offset after its colon.
size_t lines_find_directive(const struct source_line *line, size_t from, size_t *words);
