#include "base/buffer.h"

#include "base/die.h"
#include "base/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_extend(struct buffer *buffer, size_t size) {
    REQUIRE(size < SIZE_MAX / 4);
    size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity) {
        size_t doubled = 2 * buffer->capacity + 64;
        buffer->capacity = needed > doubled ? needed : doubled;
        buffer->data = heap_resize(buffer->data, buffer->capacity, 1);
    }
    char *added = buffer->data + buffer->size;
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return added;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size) {
    char *added = buffer_extend(buffer, size);
    if (size) {
        memcpy(added, bytes, size);
    }
}

void buffer_byte(struct buffer *buffer, uint8_t byte) {
    buffer_append(buffer, &byte, 1);
}

void buffer_text(struct buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_format_list(struct buffer *buffer, const char *format, va_list arguments) {
    char room[128]; // most texts fit, and are then formatted only once
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(room, sizeof room, format, again);
    va_end(again);
    if (length < sizeof room) {
        buffer_append(buffer, room, length);
    } else {
        vsnprintf(buffer_extend(buffer, length), length + 1, format, arguments);
    }
}

void buffer_format(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(const struct buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

void buffer_truncate(struct buffer *buffer, size_t size) {
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}
