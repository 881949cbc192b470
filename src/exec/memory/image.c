#include "exec/memory/image.h"

#include "base/heap.h"
#include "exec/memory/poison.h"

#include <stdlib.h>

void image_store(enum format format, uint8_t *bytes, int64_t slot, uint64_t bits) {
    if (format_bits(format) != 4) {
        format_store(format, bytes, (size_t)slot, bits);
        return;
    }
    int shift = (int)(slot % 2 * 4);
    bytes[slot / 2] = (uint8_t)((bytes[slot / 2] & ~(15U << shift)) | (bits & 15) << shift);
}

static uint8_t *copy_bytes(const uint8_t *bytes, size_t size) {
    return bytes ? memcpy(heap_resize(NULL, size + 1, 1), bytes, size) : NULL;
}

void image_copy(struct image *copy, const struct image *image) {
    *copy = *image;
    copy->printed = image->printed ? heap_string(image->printed) : NULL;
    copy->storages = heap_alloc(image->count, sizeof *copy->storages);
    for (size_t i = 0; i < image->count; i++) {
        const struct image_storage *storage = &image->storages[i];
        copy->storages[i] = *storage;
        copy->storages[i].bytes = copy_bytes(storage->bytes, storage->size);
        copy->storages[i].guards = copy_bytes(storage->guards, 2 * IMAGE_GUARD);
        copy->storages[i].is_borrowed = false;
    }
}

void image_free(struct image *image) {
    for (size_t i = 0; i < image->count; i++) {
        if (!image->storages[i].is_borrowed) {
            free(image->storages[i].bytes);
        }
        free(image->storages[i].guards);
    }
    free(image->storages);
    free(image->printed);
    *image = (struct image){0};
}

// The size is a constant where this is inlined, so that the loop is vectorised.
__attribute__((always_inline)) static inline bool any_unwritten(const uint8_t *const bytes[3],
                                                                size_t count, size_t size) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *got = bytes[0] + i * size;
        any |= (memcmp(got, bytes[1] + i * size, size) != 0) &
               (memcmp(got, bytes[2] + i * size, size) == 0);
    }
    return any;
}

struct image_difference image_compare(const struct image *image, const struct image *expected,
                                      const struct image *start, size_t element_size) {
    struct image_difference found = {0};
    for (size_t i = 0; i < image->count && !found.leaves_unwritten; i++) {
        const uint8_t *bytes[] = {image->storages[i].bytes, expected->storages[i].bytes,
                                  start->storages[i].bytes};
        size_t size = image->storages[i].size;
        if (bytes[0] != bytes[1] && memcmp(bytes[0], bytes[1], size) != 0) {
            found.differs = true;
            found.leaves_unwritten = element_size >= 4   ? any_unwritten(bytes, size / 4, 4)
                                     : element_size == 2 ? any_unwritten(bytes, size / 2, 2)
                                                         : any_unwritten(bytes, size, 1);
        }
    }
    return found;
}

// As any_unwritten is.
__attribute__((always_inline)) static inline bool any_kept(const uint8_t *got, const uint8_t *start,
                                                           size_t count, size_t size) {
    static const uint8_t zeros[sizeof(uint64_t)];
    bool any = false;
    for (size_t at = 0; at < count * size; at += size) {
        any |= (memcmp(got + at, start + at, size) == 0) & (memcmp(got + at, zeros, size) != 0);
    }
    return any;
}

bool image_keeps_value(const struct image_storage *storage, const struct image_storage *start) {
    const uint8_t *got = storage->bytes;
    switch (format_size(storage->format)) {
    case 1:
        return any_kept(got, start->bytes, storage->size, 1);
    case 2:
        return any_kept(got, start->bytes, storage->size / 2, 2);
    case 4:
        return any_kept(got, start->bytes, storage->size / 4, 4);
    default:
        return any_kept(got, start->bytes, storage->size / 8, 8);
    }
}

uint8_t *image_guards(struct image *image, size_t storage) {
    struct image_storage *memory = &image->storages[storage];
    if (!memory->guards) {
        enum format format = memory->format;
        memory->guards = heap_resize(NULL, 2, IMAGE_GUARD);
        poison_fill(format, storage, -IMAGE_GUARD, memory->guards, IMAGE_GUARD);
        poison_fill(format, storage, (int64_t)memory->size, memory->guards + IMAGE_GUARD,
                    IMAGE_GUARD);
    }
    return memory->guards;
}
