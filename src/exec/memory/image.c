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
