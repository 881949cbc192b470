// Memory that lives as long as one phase and is released in one call. A zeroed arena is empty
// and ready. Not thread-safe.
#pragma once

#include <stdarg.h>
#include <stddef.h>

struct arena {
    struct arena_chunk *chunks;
};

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

// Zeroed and aligned for any type.
void *arena_alloc(struct arena *arena, size_t count, size_t size);
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
// NULL stays NULL.
char *arena_string(struct arena *arena, const char *text);
char *arena_substring(struct arena *arena, const char *text, size_t length);
char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
// Leaves the arena empty and ready.
void arena_free(struct arena *arena);
