// What the views read past the end of a tensor, and the shapes that they report. `pad` is put as
// it stands, so for an integer buffer it is a bit pattern.
#include <math.h>

#include "refs/dense.h"

static void pad_from(double *out, int64_t first, int64_t end, double pad) {
    for (int64_t i = first; i < end; i++) {
        out[i] = pad;
    }
}

// x[n] -> out[out_n]; pad
// x, then pad. Without that param there are five float outputs, for the paddings zero, neg_zero,
// nan, pos_inf and neg_inf. They are values and not bits, as Tile IR does not say which NaN pads.
REFERENCE(view_padding) {
    static const double paddings[] = {0.0, -0.0, NAN, INFINITY, -INFINITY};
    int64_t out_n = ref_size(ref, "out_n");
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n);
    bool has_pad = ref_has(ref, "pad");
    for (int i = 0; i < (has_pad ? 1 : 5); i++) {
        double *out = ref_out(ref, 1 + i, out_n);
        dense_copy(out, x, n < out_n ? n : out_n);
        pad_from(out, n, out_n, has_pad ? ref_real(ref, "pad") : paddings[i]);
    }
}

// x[n] -> out[cdiv(n, trav), tile]; pad
// out[b, j] = x[b trav + j], or pad past the end of x.
REFERENCE(strided_pad) {
    int64_t n = ref_size(ref, "n");
    int64_t tile = ref_positive(ref, "tile");
    int64_t trav = ref_positive(ref, "trav");
    double pad = ref_real(ref, "pad");
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, ref_cdiv(n, trav), tile);
    for (int64_t i = 0; i < ref_cdiv(n, trav) * tile; i++) {
        int64_t source = i / tile * trav + i % tile;
        out[i] = source < n ? x[source] : pad;
    }
}

// ids[count], x[rows, cols] -> out[count, gcols]; pad
// Row r is row ids[r] of x, and pad wherever x has no element. count is the length of ids.
REFERENCE(gather_pad) {
    int64_t rows = ref_size(ref, "rows");
    int64_t cols = ref_size(ref, "cols");
    int64_t gcols = ref_size(ref, "gcols");
    double pad = ref_real(ref, "pad");
    int64_t count = ref_buffer(ref, 0)->count;
    const int64_t *ids = ref_int_in(ref, 0, count);
    const double *x = ref_in(ref, 1, rows, cols);
    double *out = ref_out(ref, 2, count, gcols);
    for (int64_t i = 0; i < count * gcols; i++) {
        int64_t row = ids[i / gcols];
        out[i] = row >= 0 && row < rows && i % gcols < cols ? x[row * cols + i % gcols] : pad;
    }
}

// x[limit] -> out[limit]
// 2 x.
REFERENCE(masked_double) {
    dense_affine_buffer(ref, ref_size(ref, "limit"), 2, -0.0);
}

// x[rows, cols] -> out[tile, tile]
// The sum of all the tiles of x, in row-major order, with zeros past its edges.
REFERENCE(view_grid_sum) {
    int64_t rows = ref_size(ref, "rows");
    int64_t cols = ref_size(ref, "cols");
    int64_t tile = ref_positive(ref, "tile");
    const double *x = ref_in(ref, 0, rows, cols);
    struct matrix out = matrix_out(ref, 1, tile, tile);
    for (int64_t i = 0; i < rows * cols; i++) {
        *matrix_at(out, i / cols % tile, i % cols % tile) += x[i];
    }
}

const struct builtin_reference view_references[] = {
    {"view_padding", view_padding},   {"strided_pad", strided_pad},     {"gather_pad", gather_pad},
    {"masked_double", masked_double}, {"view_grid_sum", view_grid_sum}, {NULL, NULL},
};
