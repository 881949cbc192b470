#include "bytecode/emit.h"

#include "base/hash.h"

#include <stdlib.h>

static bool holds_at(const struct item_pool *pool, size_t index, const void *bytes, size_t size) {
    size_t start = pool->offsets.items[index];
    size_t end = index + 1 < pool->offsets.count ? pool->offsets.items[index + 1] : pool->data.size;
    return end - start == size && memcmp(buffer_string(&pool->data) + start, bytes, size) == 0;
}

uint64_t item_pool_add(struct item_pool *pool, const void *bytes, size_t size) {
    uint64_t slot = hash_bytes(bytes, size).low;
    uint64_t index;
    for (; map_find(&pool->by_hash, slot, &index); slot++) {
        if (holds_at(pool, index, bytes, size)) {
            return index;
        }
    }
    index = pool->offsets.count;
    map_put(&pool->by_hash, slot, index);
    LIST_PUSH(pool->offsets, pool->data.size);
    buffer_append(&pool->data, bytes, size);
    return index;
}

uint64_t item_pool_take(struct item_pool *pool, struct buffer *item) {
    uint64_t index = item_pool_add(pool, buffer_string(item), item->size);
    buffer_free(item);
    return index;
}

void item_pool_free(struct item_pool *pool) {
    buffer_free(&pool->data);
    free(pool->offsets.items);
    map_free(&pool->by_hash);
}

void emit_fixed(struct buffer *out, uint64_t number, size_t width) {
    for (size_t i = 0; i < width; i++) {
        buffer_byte(out, (uint8_t)(number >> (8 * i)));
    }
}

void emit_varint(struct buffer *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        buffer_byte(out, (uint8_t)(number | 0x80));
    }
    buffer_byte(out, (uint8_t)number);
}

void emit_signed(struct buffer *out, int64_t number) {
    emit_varint(out, ((uint64_t)number << 1) ^ (uint64_t)(number >> 63));
}

void emit_integers(struct buffer *out, int count, const int64_t *numbers, size_t width) {
    emit_varint(out, (uint64_t)count);
    for (int i = 0; i < count; i++) {
        emit_fixed(out, (uint64_t)numbers[i], width);
    }
}

void emit_padding(struct buffer *out, size_t alignment) {
    while (out->size % alignment) {
        buffer_byte(out, BYTECODE_PADDING);
    }
}

void emit_table(struct buffer *out, const struct item_pool *pool, size_t width) {
    emit_varint(out, pool->offsets.count);
    emit_padding(out, width);
    for (size_t i = 0; i < pool->offsets.count; i++) {
        emit_fixed(out, pool->offsets.items[i], width);
    }
    buffer_append(out, buffer_string(&pool->data), pool->data.size);
}

void emit_section(struct buffer *file, enum section id, size_t alignment, struct buffer *contents) {
    buffer_byte(file, (uint8_t)(id | (alignment > 1 ? BYTECODE_SECTION_IS_ALIGNED : 0)));
    emit_varint(file, contents->size);
    if (alignment > 1) {
        emit_varint(file, alignment);
        emit_padding(file, alignment);
    }
    buffer_append(file, buffer_string(contents), contents->size);
    buffer_free(contents);
}
