// A failure to report to the user. A function that can fail takes a `struct error *` last and
// returns false or NULL. The setters return false, so that `return error_at(...)` reads well.
#pragma once

#include <stdarg.h>
#include <stdbool.h>

enum error_kind {
    ERROR_NONE,
    ERROR_INPUT,   // bad usage or a bad file
    ERROR_MACHINE, // the machine lacks something, or failed
    ERROR_INTERNAL,
    ERROR_INTERRUPTED,
};

// Owns no memory. Text that does not fit is cut short.
struct error {
    enum error_kind kind;
    char file[1024]; // empty if no file is to blame
    int line;        // from 1; 0 if unknown
    int column;      // from 1; 0 if unknown
    char message[2048];
};

bool error_set(struct error *error, enum error_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// An ERROR_INPUT at a place in a file.
bool error_at(struct error *error, const char *file, int line, int column, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
bool error_at_list(struct error *error, const char *file, int line, int column, const char *format,
                   va_list arguments) __attribute__((format(printf, 5, 0)));

// Puts context before the message of an error that is already set.
bool error_prefix(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Gives a place to an error that has none.
bool error_locate(struct error *error, const char *file, int line, int column);
