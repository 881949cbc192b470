// Reads a launch's arrays, and says what a run did to them. A test's tolerance is not known, so
// changes are measured. To compare runs, the capture's memory must be on the host.
#pragma once

#include "engine/diagnosis.h"
#include "launch/capture.h"

// Adds each store that lies outside every array, or in one that the original only reads.
void arrays_find_stores(const struct capture *capture, const struct image *after,
                        struct harm_list *harm);
// The name of the array, for a HARM_INPUT_CHANGED that it added. It lives in `harm`.
const char *arrays_changed_input(const struct harm_instance *harm);

// Whether two runs left other values in the array. All NaNs are alike, and so are both zeros.
bool arrays_differ(const struct capture_array *array, const struct image *first,
                   const struct image *second);

// Of the output that changes most, relative to its values.
struct change arrays_measure(const struct capture *capture, const struct image *original,
                             const struct image *mutated);

// A part of an array, so that one on a GPU needs no copy of its own size. It borrows the bytes,
// until the next piece of any array on the same GPU is read.
struct piece {
    const uint8_t *bytes;
    size_t size;
};

// The bytes of the array's span from `start` on, gaps included, and no more than `most`. How many
// come at once does not depend on where the array is, and is a multiple of every element's size.
bool arrays_read(const struct capture *capture, const struct capture_array *array, size_t start,
                 size_t most, struct piece *piece, struct error *error);
