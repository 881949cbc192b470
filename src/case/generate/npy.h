// NumPy's .npy files: versions 1 to 3, in either order and endianness.
//
// A float format that NumPy lacks (bf16, tf32, the 8-bit and 4-bit ones) is written as float32,
// which holds it exactly. i1 is written as bool, and i4 as int8 or uint8.
#pragma once

#include "base/buffer.h"
#include "case/case.h"

enum {
    NPY_MAX_BYTES = 1 << 30,
};

struct npy_array {
    enum format format; // i1, i8 to i64, f16, f32 or f64 when read
    bool is_unsigned;
    bool is_raw; // read from a void type: bare bits, in the integer format of that width
    int rank;
    int64_t shape[SUBJECT_MAX_RANK];
    int64_t count;
    const void *elements; // unpacked, row-major and little-endian
};

// The elements live in `arena`.
bool npy_parse(struct arena *arena, const char *path, const void *bytes, size_t size,
               struct npy_array *array, struct error *error);
bool npy_read(struct arena *arena, const char *path, struct npy_array *array, struct error *error);

// Appends the whole file. The array may be of any format.
void npy_encode(const struct npy_array *array, struct buffer *bytes);
bool npy_write(const char *path, const struct npy_array *array, struct error *error);

// Appends a shape as Python writes it: "(3, 4)" or "(5,)".
void npy_describe_shape(int rank, const int64_t *shape, struct buffer *text);
