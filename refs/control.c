// Loops that the data ends, assertions, assumptions, printing and scalar arguments. A loop runs
// for at most `fuel` rounds.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "refs/dense.h"

static int64_t collatz_step(int64_t v) {
    return v & 1 ? ref_wrap(3 * (uint64_t)v + 1, 32) : v >> 1;
}

// x[n] -> out[segs, n]; fuel
// The Collatz steps that take each i32 to 1, at most fuel. If segs is 2, the largest count then
// fills a second segment.
REFERENCE(loop_count) {
    int64_t n = ref_size(ref, "n");
    int64_t fuel = ref_rounds(ref, "fuel");
    int64_t segs = ref_between(ref, "segs", 1, 2);
    const int64_t *x = ref_int_in(ref, 0, n);
    int64_t *out = ref_int_out(ref, 1, segs, n);
    int64_t longest = 0;
    for (int64_t i = 0; i < n; i++) {
        ref_heed_stop(ref);
        for (int64_t v = x[i]; v != 1 && out[i] < fuel; v = collatz_step(v)) {
            out[i]++;
        }
        longest = out[i] > longest ? out[i] : longest;
    }
    for (int64_t i = n; i < segs * n; i++) {
        out[i] = longest;
    }
}

static bool are_roots(struct ref *ref, const double *y, const double *x, int64_t n, double eps) {
    for (int64_t i = 0; i < n; i++) {
        if (!(fabs(ref_round_as(ref, 1, ref_round_as(ref, 1, y[i] * y[i]) - x[i])) < eps)) {
            return false;
        }
    }
    return true;
}

// x[n] -> out[2, n]; eps, fuel
// From y = 1, all lanes do y = (y + x / y) 0.5 until |y y - x| < eps in each, which is tested
// first. Every op rounds to out's type. The answer is y, then the number of updates.
REFERENCE(loop_until) {
    int64_t n = ref_size(ref, "n");
    double eps = ref_real(ref, "eps");
    int64_t fuel = ref_rounds(ref, "fuel");
    const double *x = ref_in(ref, 0, n);
    double *y = ref_out(ref, 1, 2, n);
    for (int64_t i = 0; i < n; i++) {
        y[i] = 1;
    }
    for (int64_t round = 0; round < fuel && !are_roots(ref, y, x, n, eps); round++) {
        for (int64_t i = 0; i < n; i++) {
            double sum = ref_round_as(ref, 1, y[i] + ref_round_as(ref, 1, x[i] / y[i]));
            y[i] = ref_round_as(ref, 1, sum * 0.5);
            y[n + i]++;
        }
    }
}

// x[n] -> out[n]; threshold, step, fuel
// Adds step to all lanes, rounding to out's type, until max(x) < threshold, which is tested first.
REFERENCE(loop_none) {
    int64_t n = ref_size(ref, "n");
    double threshold = ref_real(ref, "threshold");
    double step = ref_real(ref, "step");
    int64_t fuel = ref_rounds(ref, "fuel");
    double *out = ref_out(ref, 1, n);
    dense_copy(out, ref_in(ref, 0, n), n);
    for (int64_t round = 0; round < fuel && !(dense_max(out, n) < threshold); round++) {
        for (int64_t i = 0; i < n; i++) {
            out[i] = ref_round_as(ref, 1, out[i] + step);
        }
    }
}

// x[blocks, 128] -> out[blocks, 2, 128]; at, limit, fuel
// Each round of a block stores its number, from 1, in segment 0; returns if max(x) >= at; breaks if
// the number >= limit; and adds 1 to x. Segment 1 gets x after a break, and is kept after a return.
REFERENCE(loop_return) {
    int64_t blocks = ref_size(ref, "blocks");
    double at = ref_real(ref, "at");
    int64_t limit = ref_integer(ref, "limit");
    int64_t fuel = ref_rounds(ref, "fuel");
    const double *x = ref_in(ref, 0, blocks, REF_LANES);
    for (int64_t first = 0; first < blocks * REF_LANES; first += REF_LANES) {
        ref_heed_stop(ref);
        double largest = dense_max(x + first, REF_LANES);
        int64_t added = 0;
        while (largest + (double)added < at && added + 1 < limit) {
            added++;
            ref_require(ref, added < fuel, "the loop does not end within 'fuel' rounds");
        }
        for (int64_t i = first; i < first + REF_LANES; i++) {
            ref_put_integer(ref, 1, ref_segment(i, 0, 2), added + 1);
            if (largest + (double)added < at) {
                ref_put(ref, 1, ref_segment(i, 1, 2), x[i] + (double)added);
            }
        }
    }
}

// x[n] -> out[n]
// x + 1.
REFERENCE(assert_pass) {
    dense_affine_buffer(ref, ref_size(ref, "n"), 1, 1);
}

// x[n] -> out[n]; divisor
// The integer x / divisor, toward zero.
REFERENCE(assume_divby) {
    int64_t n = ref_size(ref, "n");
    int64_t divisor = ref_between(ref, "divisor", 1, INT64_MAX);
    const int64_t *x = ref_int_in(ref, 0, n);
    int64_t *out = ref_int_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = x[i] / divisor;
    }
}

// x[n] -> out[n]
// 3 x.
REFERENCE(assume_same) {
    dense_affine_buffer(ref, ref_size(ref, "n"), 3, -0.0);
}

// x[n] -> out[n]
// x + 5.
REFERENCE(assume_bounded) {
    dense_affine_buffer(ref, ref_size(ref, "n"), 1, 5);
}

// x[n] -> out[3, n]
// The i32 lanes, their wrapping sum and their maximum. Prints "sum=%d max=%d\n" once.
REFERENCE(print_tile) {
    int64_t n = ref_size(ref, "n");
    const int64_t *x = ref_int_in(ref, 0, n);
    int64_t *out = ref_int_out(ref, 1, 3, n);
    int64_t sum = 0;
    int64_t largest = INT32_MIN;
    for (int64_t i = 0; i < n; i++) {
        sum = ref_wrap((uint64_t)sum + (uint64_t)x[i], 32);
        largest = x[i] > largest ? x[i] : largest;
    }
    for (int64_t i = 0; i < n; i++) {
        out[i] = x[i];
        out[n + i] = sum;
        out[2 * n + i] = largest;
    }
    char line[64];
    snprintf(line, sizeof line, "sum=%" PRId64 " max=%" PRId64 "\n", sum, largest);
    ref_print(ref, line);
}

// x[n] -> out[n]; s
// x s.
REFERENCE(scalar_scale) {
    dense_affine_buffer(ref, ref_size(ref, "n"), ref_real(ref, "s"), -0.0);
}

// x[n] -> out[n]
// A copy of the lanes below n, which may be negative or past the end of out.
REFERENCE(scalar_len) {
    int64_t n = ref_integer(ref, "n");
    int64_t room = ref_buffer(ref, 1)->count;
    dense_copy_buffer(ref, 1, 0, n < 0 ? 0 : n < room ? n : room);
}

// x[n, tile] -> out[tile]
// The sum of the rows in order, from zero, rounding to out's type. An n below 1 gives zeros.
REFERENCE(scalar_loop) {
    int64_t tile = ref_size(ref, "tile");
    int64_t n = ref_integer(ref, "n") < 0 ? 0 : ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n, tile);
    double *out = ref_out(ref, 1, tile);
    for (int64_t i = 0; i < n * tile; i++) {
        out[i % tile] = ref_round_as(ref, 1, out[i % tile] + x[i]);
    }
}

// xf[n], xi[n] -> out_f[n], out_i[n]; a, k
// xf a, and the integer xi + k, which is exact to 64 bits and wraps.
REFERENCE(scalar_wide) {
    int64_t n = ref_size(ref, "n");
    double a = ref_real(ref, "a");
    int64_t k = ref_integer(ref, "k");
    const double *xf = ref_in(ref, 0, n);
    const int64_t *xi = ref_int_in(ref, 1, n);
    double *out_f = ref_out(ref, 2, n);
    int64_t *out_i = ref_int_out(ref, 3, n);
    for (int64_t i = 0; i < n; i++) {
        out_f[i] = xf[i] * a;
        out_i[i] = ref_wrap((uint64_t)xi[i] + (uint64_t)k, 64);
    }
}

const struct builtin_reference control_references[] = {
    {"loop_count", loop_count},   {"loop_until", loop_until},
    {"loop_none", loop_none},     {"loop_return", loop_return},
    {"assert_pass", assert_pass}, {"assume_divby", assume_divby},
    {"assume_same", assume_same}, {"assume_bounded", assume_bounded},
    {"print_tile", print_tile},   {"scalar_scale", scalar_scale},
    {"scalar_len", scalar_len},   {"scalar_loop", scalar_loop},
    {"scalar_wide", scalar_wide}, {NULL, NULL},
};
