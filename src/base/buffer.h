// Growable bytes or text. A zeroed buffer is empty and ready. Once anything has been appended,
// `data` is followed by a NUL.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

// Adds `size` bytes for the caller to fill, and returns them.
char *buffer_extend(struct buffer *buffer, size_t size);
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_byte(struct buffer *buffer, uint8_t byte);
void buffer_text(struct buffer *buffer, const char *text);
void buffer_format(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_format_list(struct buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
// The contents as a string; never NULL.
const char *buffer_string(const struct buffer *buffer);
// Keeps the first `size` bytes.
void buffer_truncate(struct buffer *buffer, size_t size);
// Leaves the buffer empty and ready.
void buffer_free(struct buffer *buffer);

// Copies text into an array of char, cutting it short if it does not fit.
#define COPY_TEXT(array, text) snprintf(array, sizeof(array), "%.*s", (int)sizeof(array) - 1, text)
