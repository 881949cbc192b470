// References in which each lane of the answer depends on one lane of each input.
#include <math.h>

#include "refs/dense.h"
#include "refs/series.h"

static void map(struct ref *ref, double (*function)(double)) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = function(x[i]);
    }
}

// a[n], b[n] -> out[n]
// a + b.
REFERENCE(masked_vadd) {
    int64_t n = ref_size(ref, "n");
    const double *a = ref_in(ref, 0, n);
    const double *b = ref_in(ref, 1, n);
    double *out = ref_out(ref, 2, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = a[i] + b[i];
    }
}

// x[n] -> out[n]
// A copy.
REFERENCE(masked_copy) {
    dense_copy_buffer(ref, 1, 0, ref_size(ref, "n"));
}

static double positive_part(double x) {
    return x > 0 ? x : 0;
}

// x[n] -> out[n]
// max(x, 0), and +0 for a NaN or -0.
REFERENCE(relu) {
    map(ref, positive_part);
}

// x[n] -> out[n]; alpha
// alpha x where x < 0, else x, so a NaN and -0 pass through.
REFERENCE(leaky_relu) {
    int64_t n = ref_size(ref, "n");
    double alpha = ref_real(ref, "alpha");
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = x[i] < 0 ? alpha * x[i] : x[i];
    }
}

// x[n] -> out[n]; lo, hi
// min(max(x, lo), hi), where a NaN counts as lo.
REFERENCE(clip) {
    int64_t n = ref_size(ref, "n");
    double lo = ref_real(ref, "lo");
    double hi = ref_real(ref, "hi");
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        double raised = x[i] > lo ? x[i] : lo;
        out[i] = raised < hi ? raised : hi;
    }
}

// x[n] -> out[n]
// x / (1 + exp(-x)).
REFERENCE(silu) {
    map(ref, ref_silu);
}

// x[n] -> out[n]
// 1 / (1 + exp(-x)).
REFERENCE(sigmoid) {
    map(ref, ref_sigmoid);
}

// x[n] -> out[n]
// erf(x).
REFERENCE(erf_sweep) {
    map(ref, ref_erf);
}

// x[n] -> out[n]; c, kk
// 0.5 x (1 + tanh(c (x + kk x^3))).
REFERENCE(gelu_tanh) {
    int64_t n = ref_size(ref, "n");
    double c = ref_real(ref, "c");
    double kk = ref_real(ref, "kk");
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = ref_gelu_tanh(x[i], c, kk);
    }
}

// x[2, n] -> out[n]
// x[0] gelu(x[1]), where gelu(g) is 0.5 g (1 + erf(g / sqrt 2)).
REFERENCE(geglu) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, 2, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = x[i] * (0.5 * x[n + i] * (1 + ref_erf(x[n + i] * M_SQRT1_2)));
    }
}

// x[2, n] -> out[n]
// silu(x[0]) x[1].
REFERENCE(swiglu_half) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, 2, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = ref_silu(x[i]) * x[n + i];
    }
}

// x[n], y[n], z[n] -> out[7, n]
// sin x, cos x, tan x, sinh x, cosh x, atan2(x, y) with x as the numerator, and fmod(x, z).
REFERENCE(trig_sweep) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n);
    const double *y = ref_in(ref, 1, n);
    const double *z = ref_in(ref, 2, n);
    double *out = ref_out(ref, 3, 7, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = ref_sin(x[i]);
        out[n + i] = ref_cos(x[i]);
        out[2 * n + i] = ref_tan(x[i]);
        out[3 * n + i] = ref_sinh(x[i]);
        out[4 * n + i] = ref_cosh(x[i]);
        out[5 * n + i] = ref_atan2(x[i], y[i]);
        out[6 * n + i] = ref_remf(x[i], z[i]);
    }
}

// x[blocks, 128], n[blocks, 128] -> out[blocks, 2, 128]
// x to the power n, then to the power of n's low byte read as signed, in f64 as ref_fpowi does it.
REFERENCE(powi_sweep) {
    int64_t blocks = ref_size(ref, "blocks");
    const double *x = ref_in(ref, 0, blocks, REF_LANES);
    const int64_t *n = ref_int_in(ref, 1, blocks, REF_LANES);
    double *out = ref_out(ref, 2, blocks, 2, REF_LANES);
    for (int64_t i = 0; i < blocks * REF_LANES; i++) {
        out[ref_segment(i, 0, 2)] = ref_fpowi(x[i], n[i]);
        out[ref_segment(i, 1, 2)] = ref_fpowi(x[i], ref_wrap(n[i], 8));
    }
}

// a[n], b[n] -> sum[n], diff[n]
// a + b and a - b.
REFERENCE(sum_diff) {
    int64_t n = ref_size(ref, "n");
    const double *a = ref_in(ref, 0, n);
    const double *b = ref_in(ref, 1, n);
    double *sum = ref_out(ref, 2, n);
    double *diff = ref_out(ref, 3, n);
    for (int64_t i = 0; i < n; i++) {
        sum[i] = a[i] + b[i];
        diff[i] = a[i] - b[i];
    }
}

// img[n] (inout)
// 255 - img, for u8.
REFERENCE(invert) {
    int64_t n = ref_size(ref, "n");
    double *img = ref_inout(ref, 0, n);
    for (int64_t i = 0; i < n; i++) {
        img[i] = 255 - img[i];
    }
}

// x[n, 3] -> out[n]; wr, wg, wb
// (wr red + wg green) + wb blue.
REFERENCE(rgb_gray) {
    int64_t n = ref_size(ref, "n");
    double weights[] = {ref_real(ref, "wr"), ref_real(ref, "wg"), ref_real(ref, "wb")};
    const double *x = ref_in(ref, 0, n, 3);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = dense_dot(x + 3 * i, weights, 3);
    }
}

// x[m, n], s[cdiv(m, ts), cdiv(n, ts)] -> y[m, n]
// y[i, j] = x[i, j] s[i / ts, j / ts].
REFERENCE(dequant) {
    int64_t m = ref_size(ref, "m");
    int64_t n = ref_size(ref, "n");
    int64_t ts = ref_positive(ref, "ts");
    const double *x = ref_in(ref, 0, m, n);
    struct matrix s = matrix_in(ref, 1, ref_cdiv(m, ts), ref_cdiv(n, ts));
    double *y = ref_out(ref, 2, m, n);
    for (int64_t i = 0; i < m * n; i++) {
        y[i] = x[i] * *matrix_at(s, i / n / ts, i % n / ts);
    }
}

const struct builtin_reference elementwise_references[] = {
    {"masked_vadd", masked_vadd},
    {"masked_copy", masked_copy},
    {"relu", relu},
    {"leaky_relu", leaky_relu},
    {"clip", clip},
    {"silu", silu},
    {"sigmoid", sigmoid},
    {"erf_sweep", erf_sweep},
    {"gelu_tanh", gelu_tanh},
    {"geglu", geglu},
    {"swiglu_half", swiglu_half},
    {"trig_sweep", trig_sweep},
    {"powi_sweep", powi_sweep},
    {"sum_diff", sum_diff},
    {"invert", invert},
    {"rgb_gray", rgb_gray},
    {"dequant", dequant},
    {NULL, NULL},
};
