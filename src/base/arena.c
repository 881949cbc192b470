// A bump allocator over a list of chunks, which double in size up to a limit.
#include "base/arena.h"

#include "base/die.h"
#include "base/heap.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees an overrun only if each block is an allocation of its own.
#if defined(TILEREF_SANITIZED)
static const bool shares_chunks = false;
#else
static const bool shares_chunks = true;
#endif

enum {
    FIRST_CHUNK = 2048,
    LARGEST_CHUNK = 64 * 1024,
};

struct arena_chunk {
    struct arena_chunk *next;
    size_t used;
    size_t capacity;
    alignas(max_align_t) unsigned char bytes[];
};

static struct arena_chunk *add_chunk(struct arena *arena, size_t needed) {
    struct arena_chunk *current = arena->chunks;
    size_t usual = current ? 2 * current->capacity : FIRST_CHUNK;
    usual = usual < LARGEST_CHUNK ? usual : LARGEST_CHUNK;
    size_t capacity = needed > usual || !shares_chunks ? needed : usual;
    struct arena_chunk *chunk = heap_alloc(1, sizeof *chunk + capacity);
    chunk->capacity = capacity;
    // A large block goes behind the current chunk, whose free space stays in use.
    struct arena_chunk **link = current && needed > usual ? &current->next : &arena->chunks;
    chunk->next = *link;
    *link = chunk;
    return chunk;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size) {
    size_t needed;
    if (__builtin_mul_overflow(count, size, &needed) || needed > SIZE_MAX / 2) {
        DIE("out of memory");
    }
    if (!shares_chunks) {
        return add_chunk(arena, needed)->bytes;
    }
    needed = (needed + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_chunk *chunk = arena->chunks;
    if (!chunk || chunk->capacity - chunk->used < needed) {
        chunk = add_chunk(arena, needed);
    }
    void *block = chunk->bytes + chunk->used;
    chunk->used += needed;
    return block;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, 1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(struct arena *arena, const char *text) {
    return text ? arena_substring(arena, text, strlen(text)) : NULL;
}

char *arena_substring(struct arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_format_list(struct arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(struct arena *arena) {
    while (arena->chunks) {
        struct arena_chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
}
