// Standard output and standard error. Results go to the first; progress and errors to the second.
#pragma once

#include "base/error.h"
#include "report/diagnostic.h"

#include <stdio.h>

// An empty page, in colour if the stream is a terminal and NO_COLOR is not set.
struct page terminal_page(FILE *stream);
// Writes the page and leaves it empty.
void terminal_flush(struct page *page, FILE *stream);

// With the line that it is about, if that can be read.
void terminal_error(const struct error *error);
void terminal_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A run_options.progress: a bar on a terminal, and a line for each case in a log.
void terminal_progress(void *context, const struct case_result *result, size_t done, size_t total);
// Removes the bar.
void terminal_end_progress(void);
