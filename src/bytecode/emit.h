// Private to src/bytecode: integers, tables and sections, appended to a buffer.
#pragma once

#include "base/buffer.h"
#include "base/list.h"
#include "base/map.h"
#include "bytecode/encoding.h"

// A table being filled. Items are numbered in the order of their first use, so the output does not
// depend on any address. A zeroed pool is empty and ready.
struct item_pool {
    struct buffer data;
    LIST(size_t) offsets;
    struct map by_hash;
};

// The index of the item with these bytes, which is added if it is new.
uint64_t item_pool_add(struct item_pool *pool, const void *bytes, size_t size);
// The same, and frees `item`.
uint64_t item_pool_take(struct item_pool *pool, struct buffer *item);
void item_pool_free(struct item_pool *pool);

// A little-endian integer of up to 8 bytes.
void emit_fixed(struct buffer *out, uint64_t number, size_t width);
void emit_varint(struct buffer *out, uint64_t number);
void emit_signed(struct buffer *out, int64_t number);
// A count, then integers of that width.
void emit_integers(struct buffer *out, int count, const int64_t *numbers, size_t width);
void emit_padding(struct buffer *out, size_t alignment);
// `width` is that of an offset.
void emit_table(struct buffer *out, const struct item_pool *pool, size_t width);
// `file` holds the file from its first byte. Frees `contents`.
void emit_section(struct buffer *file, enum section id, size_t alignment, struct buffer *contents);
