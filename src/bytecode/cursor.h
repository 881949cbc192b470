// Private to src/bytecode: bounded reads from a file that may hold anything. The first failure is
// kept, and every read after it gives 0, so a caller checks only before it relies on a value.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct source {
    const char *path;
    const uint8_t *start;
    struct error *error;
    bool failed;
};

struct cursor {
    struct source *source;
    const uint8_t *at;
    const uint8_t *end;
};

// Items of any length, found through an array of offsets. A zeroed table is empty.
struct item_table {
    size_t count;
    size_t width; // of an offset
    struct cursor offsets;
    struct cursor data;
};

static inline bool cursor_ok(const struct cursor *cursor) {
    return !cursor->source->failed;
}

static inline size_t cursor_left(const struct cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

// Records the cause, with the cursor's offset in the file. Returns false.
bool cursor_fail(const struct cursor *cursor, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The next `size` bytes, or an empty cursor.
struct cursor cursor_take(struct cursor *cursor, uint64_t size);
// A little-endian integer of up to 8 bytes.
uint64_t cursor_fixed(struct cursor *cursor, size_t width);
uint64_t cursor_varint(struct cursor *cursor);
int64_t cursor_signed(struct cursor *cursor);
// A varint that is refused, as `what`, if it is above `most`.
uint64_t cursor_bounded(struct cursor *cursor, uint64_t most, const char *what);
// A count of at most IR_MAX_RANK, then signed integers of that width. Returns the count.
int cursor_integers(struct cursor *cursor, size_t width, int64_t *numbers);
// Skips to a multiple of `alignment` from the start of the file.
void cursor_align(struct cursor *cursor, uint64_t alignment);
// Fails if any byte is left.
bool cursor_finish(const struct cursor *cursor, const char *what);

// The table that fills the rest of the cursor.
struct item_table cursor_table(struct cursor *cursor, size_t width);
// One item. `from` is where its index was read, and takes the blame if there is no such item.
struct cursor cursor_item(const struct cursor *from, const struct item_table *table, uint64_t index,
                          const char *what);
