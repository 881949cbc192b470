#include "report/diagnostic.h"

#include "base/utf8.h"

#include <string.h>

enum {
    WIDEST_EXCERPT = 160,
};

__attribute__((format(printf, 3, 0))) static void
write_list(struct page *page, enum ink ink, const char *format, va_list arguments) {
    static const char *const codes[] = {"", "1", "2", "1;31", "1;32", "1;35", "1;36"};
    bool inked = page->colour && ink != INK_PLAIN;
    struct buffer raw = {0};
    buffer_format_list(&raw, format, arguments);
    bool ends_line = *format && format[strlen(format) - 1] == '\n';
    buffer_truncate(&raw, raw.size - ends_line);
    if (inked) {
        buffer_format(&page->text, "\033[%sm", codes[ink]);
    }
    utf8_append_visible(&page->text, buffer_string(&raw));
    buffer_text(&page->text, inked ? "\033[0m" : "");
    buffer_text(&page->text, ends_line ? "\n" : "");
    buffer_free(&raw);
}

void page_write(struct page *page, enum ink ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_list(page, ink, format, arguments);
    va_end(arguments);
}

void page_end_line(struct page *page) {
    buffer_byte(&page->text, '\n');
}

// Writes the first line of `*text`, and moves past it.
static void write_line(struct page *page, enum ink ink, const char **text) {
    size_t length = strcspn(*text, "\n");
    page_write(page, ink, "%.*s\n", (int)length, *text);
    *text += length + ((*text)[length] != '\0');
}

const char *diagnostic_severity_name(enum severity severity) {
    static const char *const words[] = {"error", "warning", "note",     "defect",
                                        "gap",   "review",  "contract", "suspected defect"};
    return words[severity];
}

void diagnostic_heading(struct page *page, struct place place, enum severity severity,
                        const char *message) {
    static const enum ink inks[] = {INK_RED,     INK_MAGENTA, INK_CYAN, INK_RED,
                                    INK_MAGENTA, INK_CYAN,    INK_CYAN, INK_MAGENTA};
    if (!place.file || place.line <= 0) {
        page_write(page, INK_BOLD, "%s: ", place.file ? place.file : "tileref-mutate");
    } else if (place.column <= 0) {
        page_write(page, INK_BOLD, "%s:%d: ", place.file, place.line);
    } else {
        page_write(page, INK_BOLD, "%s:%d:%d: ", place.file, place.line, place.column);
    }
    page_write(page, inks[severity], "%s: ", diagnostic_severity_name(severity));
    write_line(page, INK_BOLD, &message);
    while (*message) {
        page_write(page, INK_PLAIN, "  ");
        write_line(page, INK_PLAIN, &message);
    }
}

void diagnostic_excerpt(struct page *page, struct place place, const char *source) {
    source = place_line(source, place.line);
    if (!source) {
        return;
    }
    struct buffer line = {0};
    size_t length = strcspn(source, "\r\n");
    int indent = 0;
    for (size_t i = 0; i < length && (i < WIDEST_EXCERPT || page->is_verbose); i++) {
        buffer_byte(&line, source[i] == '\t' ? ' ' : (uint8_t)source[i]);
        // The bytes that continue a character take no room.
        indent += (int)i < place.column - 1 && (source[i] & 0xc0) != 0x80;
    }
    page_write(page, INK_FAINT, "%5d | ", place.line);
    page_write(page, INK_PLAIN, "%s%s\n", buffer_string(&line), line.size < length ? "..." : "");
    if (place.column > 0 && place.column <= WIDEST_EXCERPT) {
        page_write(page, INK_FAINT, "      | ");
        page_write(page, INK_GREEN, "%*s^\n", indent, "");
    }
    buffer_free(&line);
}

void diagnostic_detail(struct page *page, const char *label, const char *format, ...) {
    page_write(page, INK_CYAN, "  %s: ", label);
    va_list arguments;
    va_start(arguments, format);
    write_list(page, INK_PLAIN, format, arguments);
    va_end(arguments);
    page_end_line(page);
}

void diagnostic_diff(struct page *page, const char *hunks) {
    while (*hunks) {
        enum ink ink = *hunks == '-' ? INK_RED : *hunks == '+' ? INK_GREEN : INK_PLAIN;
        write_line(page, *hunks == '@' ? INK_CYAN : ink, &hunks);
    }
}

const char *diagnostic_source(const struct case_result *result, struct place place) {
    const struct source *source = place.file ? LIST_FIND_NAMED(result->sources, place.file) : NULL;
    return source ? source->text : NULL;
}
