// Messages laid out as a compiler's: `file:line:column: warning: ...`, the line, and a caret. Text
// from users' files cannot move the cursor or start a line of its own.
#pragma once

#include "base/buffer.h"
#include "result/result.h"

struct page {
    struct buffer text;
    bool colour;
    bool is_verbose; // nothing is abridged
};

enum ink {
    INK_PLAIN,
    INK_BOLD,
    INK_FAINT,
    INK_RED,
    INK_GREEN,
    INK_MAGENTA,
    INK_CYAN,
};

enum severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_NOTE,
    SEVERITY_DEFECT,
    SEVERITY_GAP,
    SEVERITY_REVIEW,
    SEVERITY_CONTRACT,
    SEVERITY_SUSPICION,
};

const char *diagnostic_severity_name(enum severity severity);

// Part of a line. A newline at the end of the format ends the line; any other is spelt as an
// escape.
void page_write(struct page *page, enum ink ink, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void page_end_line(struct page *page);

// A place with no file names the program. Lines of the message after the first are indented.
void diagnostic_heading(struct page *page, struct place place, enum severity severity,
                        const char *message);
// The place's line of `source`, which may be NULL, with a caret under its column.
void diagnostic_excerpt(struct page *page, struct place place, const char *source);
// An indented line such as "help: add a ragged size".
void diagnostic_detail(struct page *page, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Unified hunks, in colour.
void diagnostic_diff(struct page *page, const char *hunks);

// The text of the file that the place is in, or NULL.
const char *diagnostic_source(const struct case_result *result, struct place place);
