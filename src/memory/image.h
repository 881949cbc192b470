// The memory that a kernel sees. Each storage lies between two poisoned guard bands.
#pragma once

#include "case/sample.h"

enum {
    IMAGE_GUARD = 64 * 1024,
    IMAGE_ALIGNMENT = 256, // of a storage's first byte, as a backend presents it
};

struct image_storage {
    size_t size;
    uint8_t *bytes; // NULL for a buffer that lies in another's memory
    // The band before the storage, then the one that starts at the byte after its last. NULL stands
    // for bands that still hold their poison, which saves filling and checking them.
    uint8_t *guards;
};

struct image {
    const struct case_file *file;
    size_t count;
    struct image_storage *storages; // one for each of the case's buffers
};

// Memory before the first launch: inputs in place, and poison in every other byte.
void image_create(struct image *image, const struct sample *sample);
void image_copy(struct image *copy, const struct image *image);
void image_free(struct image *image);

// The storage's two bands, made if need be.
uint8_t *image_guards(struct image *image, size_t storage);

// Copies a buffer out: unpacked and row-major, `count * format_size` bytes.
void image_read_buffer(const struct image *image, const struct sample *sample, size_t buffer,
                       void *elements);
