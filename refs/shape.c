// References that move elements to places that depend only on their index.
#include "refs/dense.h"

// x[rows, cols] -> out[cols, rows]
// The transpose.
REFERENCE(transpose) {
    int64_t rows = ref_size(ref, "rows");
    int64_t cols = ref_size(ref, "cols");
    struct matrix x = matrix_in(ref, 0, rows, cols);
    matrix_copy(matrix_out(ref, 1, cols, rows), matrix_transposed(x));
}

// a[n], b[n] -> out[n, 2]
// a[0], b[0], a[1], b[1] and so on.
REFERENCE(interleave) {
    int64_t n = ref_size(ref, "n");
    struct matrix out = matrix_out(ref, 2, n, 2);
    for (int side = 0; side < 2; side++) {
        matrix_copy(matrix_col_band(out, side, 1), matrix_in(ref, side, n, 1));
    }
}

// x[n] (inout)
// x in reverse order. n is even.
REFERENCE(reverse) {
    int64_t n = ref_size(ref, "n");
    ref_require(ref, n % 2 == 0, "'n' must be even");
    const double *old = ref_in(ref, 0, n);
    double *x = ref_out(ref, 0, n);
    for (int64_t i = 0; i < n; i++) {
        x[i] = old[n - 1 - i];
    }
}

// x[blocks, 128] -> out[blocks, 192]
// First the block as 16 by 8: rows 8 to 15, then 0 to 7, of columns 0 to 3. Then the block as 4 by
// 4 by 8, with the first two axes exchanged.
REFERENCE(shape_ops) {
    int64_t blocks = ref_size(ref, "blocks");
    const double *x = ref_in(ref, 0, blocks, REF_LANES);
    double *out = ref_out(ref, 1, blocks, 192);
    for (int64_t block = 0; block < blocks; block++, x += REF_LANES, out += 192) {
        for (int i = 0; i < 64; i++) {
            out[i] = x[(i / 4 + 8) % 16 * 8 + i % 4];
        }
        for (int i = 0; i < REF_LANES; i++) {
            out[64 + i] = x[i / 8 % 4 * 32 + i / 32 * 8 + i % 8];
        }
    }
}

// x[blocks, 16, 8] -> out[blocks, 2, 16, 8]
// The block, then the block with its upper right quarter replaced by its lower left one.
REFERENCE(insert_tile) {
    int64_t blocks = ref_size(ref, "blocks");
    const double *x = ref_in(ref, 0, blocks, REF_LANES);
    double *out = ref_out(ref, 1, blocks, 2, REF_LANES);
    for (int64_t i = 0; i < blocks * REF_LANES; i++) {
        bool is_upper_right = i % REF_LANES < 64 && i % 8 >= 4;
        out[ref_segment(i, 0, 2)] = x[i];
        out[ref_segment(i, 1, 2)] = is_upper_right ? x[i + 64 - 4] : x[i];
    }
}

const struct builtin_reference shape_references[] = {
    {"transpose", transpose}, {"interleave", interleave},   {"reverse", reverse},
    {"shape_ops", shape_ops}, {"insert_tile", insert_tile}, {NULL, NULL},
};
