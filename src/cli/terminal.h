// Standard output and standard error. Results go to the first; progress and errors to the second.
#pragma once

#include "base/error.h"
#include "report/diagnostic.h"

#include <stdio.h>

// Whether the cursor can be moved.
bool terminal_is_interactive(FILE *stream);

// An empty page, in colour if the stream is a terminal and NO_COLOR is not set.
struct page terminal_page(FILE *stream);
// Writes the page and leaves it empty.
void terminal_flush(struct page *page, FILE *stream);

// With the line that it is about, if that can be read.
void terminal_error(const struct error *error);
void terminal_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
