// The memory that a kernel sees. Each storage lies between two poisoned guard bands.
#pragma once

#include "numeric/format.h"

#include <string.h>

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
    uint64_t device_address; // where the bytes are if they lie on a GPU, and `bytes` is NULL
    bool is_borrowed;        // `bytes` are another's, to be read only and not freed

    const char *name;   // for people
    enum format format; // of its elements, which decides its poison
    bool is_output;     // it holds a buffer whose values are judged
    bool is_input;      // the original only reads it
};

struct image {
    size_t count;
    struct image_storage *storages;
    char *printed; // by the launches that left it so; NULL before any
};

// The copy borrows nothing.
void image_copy(struct image *copy, const struct image *image);
void image_free(struct image *image);

// How what one run left differs from what another did, from the same start.
struct image_difference {
    bool differs;
    bool leaves_unwritten; // an element that the other run changed is as it was at the start
};

// Of the storages, and not their bands. No element is smaller than `element_size` bytes.
struct image_difference image_compare(const struct image *image, const struct image *expected,
                                      const struct image *start, size_t element_size);

// Whether an element that was not zero at the start is still as it was.
bool image_keeps_value(const struct image_storage *storage, const struct image_storage *start);

// The storage's two bands, made if need be.
uint8_t *image_guards(struct image *image, size_t storage);

// One element of a storage. The 4-bit formats lie two to a byte, the first in the low half. An i1
// takes a byte, and all of that byte is given.
static inline uint64_t image_load(enum format format, const uint8_t *bytes, int64_t slot) {
    switch (format_bits(format)) {
    case 4:
        return bytes[slot / 2] >> (slot % 2 * 4) & 15;
    case 16:
        return bytes[slot * 2] | (uint64_t)bytes[slot * 2 + 1] << 8;
    case 32: {
        uint32_t word;
        memcpy(&word, bytes + slot * 4, sizeof word);
        return word;
    }
    case 64: {
        uint64_t word;
        memcpy(&word, bytes + slot * 8, sizeof word);
        return word;
    }
    default:
        return bytes[slot];
    }
}

void image_store(enum format format, uint8_t *bytes, int64_t slot, uint64_t bits);
