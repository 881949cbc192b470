#include "memory/image.h"

#include "base/heap.h"
#include "memory/poison.h"

#include <stdlib.h>

void image_store(enum format format, uint8_t *bytes, int64_t slot, uint64_t bits) {
    if (format_bits(format) != 4) {
        format_store(format, bytes, (size_t)slot, bits);
        return;
    }
    int shift = (int)(slot % 2 * 4);
    bytes[slot / 2] = (uint8_t)((bytes[slot / 2] & ~(15U << shift)) | (bits & 15) << shift);
}

static void place_data(struct image *image, const struct sample *sample, size_t index) {
    const struct case_buffer *buffer = &sample->file->buffers.items[index];
    const struct sample_buffer *sized = &sample->buffers[index];
    uint8_t *bytes = image->storages[buffer->storage].bytes;
    size_t size = format_size(buffer->format);
    if (sized->count > 0 && sized->is_dense && format_bits(buffer->format) != 4) {
        memcpy(bytes + (size_t)sized->offset * size, sized->elements, (size_t)sized->count * size);
        return;
    }
    for (int64_t i = 0; i < sized->count; i++) {
        image_store(buffer->format, bytes, sample_slot(sized, buffer->rank, i),
                    format_load(buffer->format, sized->elements, (size_t)i));
    }
}

void image_create(struct image *image, const struct sample *sample) {
    const struct case_file *file = sample->file;
    *image = (struct image){.file = file, .count = file->buffers.count};
    image->storages = heap_alloc(image->count, sizeof *image->storages);
    for (size_t i = 0; i < image->count; i++) {
        const struct case_buffer *buffer = &file->buffers.items[i];
        if (buffer->storage == i) {
            struct image_storage *storage = &image->storages[i];
            storage->size = sample->buffers[i].storage_size;
            storage->bytes = heap_alloc(storage->size, 1);
            poison_fill(buffer->format, i, 0, storage->bytes, storage->size);
        }
        if (case_has_data(buffer)) {
            place_data(image, sample, i);
        }
    }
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
        copy->storages[i] = (struct image_storage){
            .size = storage->size,
            .bytes = copy_bytes(storage->bytes, storage->size),
            .guards = copy_bytes(storage->guards, 2 * IMAGE_GUARD),
        };
    }
}

void image_free(struct image *image) {
    for (size_t i = 0; i < image->count; i++) {
        free(image->storages[i].bytes);
        free(image->storages[i].guards);
    }
    free(image->storages);
    free(image->printed);
    *image = (struct image){0};
}

uint8_t *image_guards(struct image *image, size_t storage) {
    struct image_storage *memory = &image->storages[storage];
    if (!memory->guards) {
        enum format format = image->file->buffers.items[storage].format;
        memory->guards = heap_resize(NULL, 2, IMAGE_GUARD);
        poison_fill(format, storage, -IMAGE_GUARD, memory->guards, IMAGE_GUARD);
        poison_fill(format, storage, (int64_t)memory->size, memory->guards + IMAGE_GUARD,
                    IMAGE_GUARD);
    }
    return memory->guards;
}

void image_read_buffer(const struct image *image, const struct sample *sample, size_t buffer,
                       void *elements) {
    const struct case_buffer *declared = &sample->file->buffers.items[buffer];
    const struct sample_buffer *sized = &sample->buffers[buffer];
    const uint8_t *bytes = image->storages[declared->storage].bytes;
    for (int64_t i = 0; i < sized->count; i++) {
        uint64_t bits = image_load(declared->format, bytes, sample_slot(sized, declared->rank, i));
        format_store(declared->format, elements, (size_t)i,
                     declared->format == FORMAT_I1 ? bits != 0 : bits);
    }
}
