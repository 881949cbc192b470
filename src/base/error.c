#include "base/error.h"

#include <stdio.h>
#include <string.h>

bool error_at_list(struct error *error, const char *file, int line, int column, const char *format,
                   va_list arguments) {
    // Built apart, since the arguments may point into `error`.
    struct error fresh = {.kind = ERROR_INPUT};
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    error_locate(&fresh, file, line, column);
    *error = fresh;
    return false;
}

bool error_set(struct error *error, enum error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_at_list(error, NULL, 0, 0, format, arguments);
    va_end(arguments);
    error->kind = kind;
    return false;
}

bool error_at(struct error *error, const char *file, int line, int column, const char *format,
              ...) {
    va_list arguments;
    va_start(arguments, format);
    error_at_list(error, file, line, column, format, arguments);
    va_end(arguments);
    return false;
}

bool error_prefix(struct error *error, const char *format, ...) {
    char joined[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(joined, sizeof joined, format, arguments);
    va_end(arguments);
    strncat(joined, error->message, sizeof joined - strlen(joined) - 1);
    memcpy(error->message, joined, sizeof joined);
    return false;
}

bool error_locate(struct error *error, const char *file, int line, int column) {
    if (file && error->file[0] == '\0') {
        snprintf(error->file, sizeof error->file, "%s", file);
        error->line = line;
        error->column = column;
    }
    return false;
}
