#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool terminal_is_interactive(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

struct page terminal_page(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    return (struct page){.colour = terminal_is_interactive(stream) && !(no_colour && *no_colour)};
}

void terminal_flush(struct page *page, FILE *stream) {
    fwrite(buffer_string(&page->text), 1, page->text.size, stream);
    fflush(stream);
    buffer_free(&page->text);
}

void terminal_error(const struct error *error) {
    struct page page = terminal_page(stderr);
    struct place place = {error->file[0] ? error->file : NULL, error->line, error->column};
    diagnostic_heading(&page, place, SEVERITY_ERROR, error->message);
    struct arena arena = {0};
    if (error->line > 0) {
        diagnostic_excerpt(&page, place, place_read_source(&arena, error->file));
    }
    arena_free(&arena);
    terminal_flush(&page, stderr);
}

void terminal_note(const char *format, ...) {
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    struct page page = terminal_page(stderr);
    diagnostic_heading(&page, (struct place){0}, SEVERITY_NOTE, buffer_string(&message));
    terminal_flush(&page, stderr);
    buffer_free(&message);
}
