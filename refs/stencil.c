// Sliding windows. No filter is flipped, and the taps are added in row-major order.
#include <math.h>

#include "refs/dense.h"

// Adds to `out` one plane's worth of taps. The window of out[0, 0] starts at x[0, 0].
static void add_taps(struct matrix out, struct matrix x, struct matrix filter) {
    for (int64_t i = 0; i < out.rows; i++) {
        for (int64_t tap = 0; tap < filter.rows * filter.cols; tap++) {
            ref_heed_stop(out.ref);
            const double *window = matrix_at(x, i + tap / filter.cols, tap % filter.cols);
            for (int64_t j = 0; j < out.cols; j++) {
                *matrix_at(out, i, j) += window[j] * filter.elements[tap];
            }
        }
    }
}

// x[n + k - 1], w[k] -> out[n]
// out[i] = sum(x[i + t] w[t]).
REFERENCE(conv1d) {
    int64_t n = ref_size(ref, "n");
    int64_t k = ref_positive(ref, "k");
    struct matrix x = matrix_in(ref, 0, 1, n + k - 1);
    struct matrix filter = matrix_in(ref, 1, 1, k);
    add_taps(matrix_out(ref, 2, 1, n), x, filter);
}

// x[c, l], w[c, k] -> out[c, l - k + 1]
// conv1d on each channel, with that channel's taps.
REFERENCE(depthwise_conv1d) {
    int64_t c = ref_size(ref, "c");
    int64_t l = ref_size(ref, "l");
    int64_t k = ref_positive(ref, "k");
    struct matrix x = matrix_in(ref, 0, c, l);
    struct matrix filters = matrix_in(ref, 1, c, k);
    struct matrix out = matrix_out(ref, 2, c, l - k + 1);
    for (int64_t i = 0; i < c; i++) {
        add_taps(matrix_row_band(out, i, 1), matrix_row_band(x, i, 1),
                 matrix_row_band(filters, i, 1));
    }
}

// x[h, w], f[k, k] -> out[h - k + 1, w - k + 1]
// out[i, j] = sum(x[i + s, j + t] f[s, t]).
REFERENCE(conv2d) {
    int64_t h = ref_size(ref, "h");
    int64_t w = ref_size(ref, "w");
    int64_t k = ref_positive(ref, "k");
    struct matrix x = matrix_in(ref, 0, h, w);
    struct matrix filter = matrix_in(ref, 1, k, k);
    add_taps(matrix_out(ref, 2, h - k + 1, w - k + 1), x, filter);
}

// x[d, h, w], f[kd, kh, kw] -> out[d - kd + 1, h - kh + 1, w - kw + 1]
// conv2d with one more axis.
REFERENCE(conv3d) {
    int64_t d = ref_size(ref, "d");
    int64_t h = ref_size(ref, "h");
    int64_t w = ref_size(ref, "w");
    int64_t kd = ref_between(ref, "kd", 1, d);
    int64_t kh = ref_between(ref, "kh", 1, h);
    int64_t kw = ref_between(ref, "kw", 1, w);
    struct matrix x = matrix_in(ref, 0, d * h, w);
    struct matrix filter = matrix_in(ref, 1, kd * kh, kw);
    struct matrix out = matrix_out(ref, 2, (d - kd + 1) * (h - kh + 1), w - kw + 1);
    for (int64_t plane = 0; plane + kd <= d; plane++) {
        for (int64_t t = 0; t < kd; t++) {
            add_taps(matrix_row_band(out, plane, h - kh + 1), matrix_row_band(x, plane + t, h),
                     matrix_row_band(filter, t, kh));
        }
    }
}

// x[h, w], f[k, k] -> out[h, w]
// conv2d about the tap f[k / 2, k / 2]. Outside the image x is 0, and is still multiplied.
REFERENCE(gaussian_blur) {
    int64_t h = ref_size(ref, "h");
    int64_t w = ref_size(ref, "w");
    int64_t k = ref_positive(ref, "k");
    struct matrix x = matrix_in(ref, 0, h, w);
    struct matrix filter = matrix_in(ref, 1, k, k);
    struct matrix padded = matrix_scratch(ref, h + k, w + k);
    matrix_copy((struct matrix){matrix_at(padded, k / 2, k / 2), h, w, padded.row_step, 1, ref}, x);
    add_taps(matrix_out(ref, 2, h, w), padded, filter);
}

// x[h, w] -> out[h / k, w / k]
// The maximum of each whole k by k block. A NaN is passed over.
REFERENCE(max_pool) {
    int64_t h = ref_size(ref, "h");
    int64_t w = ref_size(ref, "w");
    int64_t k = ref_positive(ref, "k");
    struct matrix x = matrix_in(ref, 0, h, w);
    struct matrix out = matrix_out(ref, 1, h / k, w / k);
    for (int64_t i = 0; i < out.rows; i++) {
        for (int64_t j = 0; j < out.cols; j++) {
            double largest = -INFINITY;
            for (int64_t tap = 0; tap < k * k; tap++) {
                double value = *matrix_at(x, i * k + tap / k, j * k + tap % k);
                largest = value > largest ? value : largest;
            }
            *matrix_at(out, i, j) = largest;
        }
    }
}

// x[h, w] -> out[h, w]
// (up + down + left + right) / 4, added in that order. The border is copied from x.
REFERENCE(jacobi) {
    int64_t h = ref_size(ref, "h");
    int64_t w = ref_size(ref, "w");
    const double *x = ref_in(ref, 0, h, w);
    double *out = ref_out(ref, 1, h, w);
    dense_copy(out, x, h * w);
    for (int64_t row = 1; row < h - 1; row++) {
        for (int64_t i = row * w + 1; i < (row + 1) * w - 1; i++) {
            out[i] = 0.25 * (x[i - w] + x[i + w] + x[i - 1] + x[i + 1]);
        }
    }
}

const struct builtin_reference stencil_references[] = {
    {"conv1d", conv1d},
    {"depthwise_conv1d", depthwise_conv1d},
    {"conv2d", conv2d},
    {"conv3d", conv3d},
    {"gaussian_blur", gaussian_blur},
    {"max_pool", max_pool},
    {"jacobi", jacobi},
    {NULL, NULL},
};
