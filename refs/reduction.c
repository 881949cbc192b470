// References whose answer is one number, at element 0 of the last buffer.
#include "refs/dense.h"

static double sum_of_input(struct ref *ref) {
    int64_t n = ref_size(ref, "n");
    return dense_sum(ref_in(ref, 0, n), n);
}

// x[n] -> out[1]
// The sum.
REFERENCE(reduce_sum) {
    ref_put(ref, 1, 0, sum_of_input(ref));
}

// x[n] -> out[1]
// The mean.
REFERENCE(mean) {
    ref_put(ref, 1, 0, sum_of_input(ref) / (double)ref_size(ref, "n"));
}

// y[n] -> out[1]; scale
// scale sum(y).
REFERENCE(monte_carlo) {
    ref_put(ref, 1, 0, sum_of_input(ref) * ref_real(ref, "scale"));
}

// a[n], b[n] -> out[1]
// sum(a b).
REFERENCE(dot) {
    int64_t n = ref_size(ref, "n");
    const double *a = ref_in(ref, 0, n);
    ref_put(ref, 2, 0, dense_dot(a, ref_in(ref, 1, n), n));
}

// a[n], b[n] -> out[1]
// sum(a b) from left to right, with each product and each sum rounded to out's type.
REFERENCE(dot_f16) {
    int64_t n = ref_size(ref, "n");
    const double *a = ref_in(ref, 0, n);
    const double *b = ref_in(ref, 1, n);
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum = ref_round_as(ref, 2, sum + ref_round_as(ref, 2, a[i] * b[i]));
    }
    ref_put(ref, 2, 0, sum);
}

// p[n], t[n] -> out[1]
// mean((p - t)^2).
REFERENCE(mse) {
    int64_t n = ref_size(ref, "n");
    double *errors = ref_in(ref, 0, n);
    const double *t = ref_in(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        errors[i] -= t[i];
    }
    ref_put(ref, 2, 0, dense_dot(errors, errors, n) / (double)n);
}

// x[n] -> out[1]; target
// How many integers equal target.
REFERENCE(count_eq) {
    int64_t n = ref_size(ref, "n");
    int64_t target = ref_integer(ref, "target");
    const int64_t *x = ref_int_in(ref, 0, n);
    int64_t count = 0;
    for (int64_t i = 0; i < n; i++) {
        count += x[i] == target;
    }
    ref_put_integer(ref, 1, 0, count);
}

static int64_t wrapping_sum(const int64_t *x, int64_t first, int64_t end) {
    uint64_t sum = 0;
    for (int64_t i = first; i < end; i++) {
        sum += (uint64_t)x[i];
    }
    return ref_wrap(sum, 32);
}

// x[hi] -> out[1]; lo
// The i32 sum of x[lo] to x[hi - 1], wrapping.
REFERENCE(subarray_sum) {
    int64_t lo = ref_size(ref, "lo");
    int64_t hi = ref_size(ref, "hi");
    ref_put_integer(ref, 1, 0, wrapping_sum(ref_int_in(ref, 0, hi), lo, hi));
}

static void box_sum(struct ref *ref, int64_t d0, int64_t d1, int64_t rows) {
    int64_t cols = ref_positive(ref, "cols");
    int64_t r0 = ref_size(ref, "r0");
    int64_t r1 = ref_between(ref, "r1", -1, rows - 1);
    int64_t c0 = ref_size(ref, "c0");
    int64_t c1 = ref_between(ref, "c1", -1, cols - 1);
    const int64_t *x = ref_int_in(ref, 0, d1 + 1, rows, cols);
    int64_t sum = 0;
    for (int64_t d = d0; d <= d1; d++) {
        for (int64_t r = r0; r <= r1; r++) {
            sum += wrapping_sum(x + (d * rows + r) * cols, c0, c1 + 1);
        }
    }
    ref_put_integer(ref, 1, 0, ref_wrap(sum, 32));
}

// x[r1 + 1, cols] -> out[1]; r0, c0, c1
// The wrapping i32 sum of rows r0 to r1 and columns c0 to c1, both ends included.
REFERENCE(subarray_sum2d) {
    box_sum(ref, 0, 0, ref_size(ref, "r1") + 1);
}

// x[d1 + 1, rows, cols] -> out[1]; d0, r0, r1, c0, c1
// As subarray_sum2d, over the planes d0 to d1.
REFERENCE(subarray_sum3d) {
    int64_t d0 = ref_size(ref, "d0");
    int64_t d1 = ref_size(ref, "d1");
    box_sum(ref, d0, d1, ref_size(ref, "rows"));
}

// x[n] -> out[1]; w
// The largest wrapping i32 sum of w neighbours, for w from 1 to n. Each window is summed afresh.
REFERENCE(max_subarray) {
    int64_t n = ref_size(ref, "n");
    int64_t w = ref_between(ref, "w", 1, n);
    const int64_t *x = ref_int_in(ref, 0, n);
    int64_t best = INT32_MIN;
    for (int64_t first = 0; first + w <= n; first++) {
        int64_t sum = wrapping_sum(x, first, first + w);
        best = sum > best ? sum : best;
    }
    ref_put_integer(ref, 1, 0, best);
}

const struct builtin_reference reduction_references[] = {
    {"reduce_sum", reduce_sum},
    {"mean", mean},
    {"monte_carlo", monte_carlo},
    {"dot", dot},
    {"dot_f16", dot_f16},
    {"mse", mse},
    {"count_eq", count_eq},
    {"subarray_sum", subarray_sum},
    {"subarray_sum2d", subarray_sum2d},
    {"subarray_sum3d", subarray_sum3d},
    {"max_subarray", max_subarray},
    {NULL, NULL},
};
