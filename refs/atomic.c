// The answers of atomic updates, all of which are the same in any order.
#include "refs/dense.h"

static void add_counts(double *counts, int64_t bins, const double *x, int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        if (x[i] >= 0 && x[i] < (double)bins) {
            counts[(int64_t)x[i]]++;
        }
    }
}

// x[n] -> counts[bins]
// How often each of 0 to bins - 1 occurs. Other values, and what counts held, are ignored.
REFERENCE(histogram) {
    int64_t n = ref_size(ref, "n");
    int64_t bins = ref_size(ref, "bins");
    const double *x = ref_in(ref, 0, n);
    add_counts(ref_out(ref, 1, bins), bins, x, n);
}

// x[n] -> counts[bins] (inout)
// Adds the histogram to counts. A total above 256 would depend on the order, and has no answer.
REFERENCE(view_atomic_bf16) {
    int64_t n = ref_size(ref, "n");
    int64_t bins = ref_size(ref, "bins");
    const double *x = ref_in(ref, 0, n);
    double *counts = ref_inout(ref, 1, bins);
    add_counts(counts, bins, x, n);
    ref_require(ref, !(dense_max(counts, bins) > 256), "a count above 256 is not exact in bf16");
}

enum {
    ADD,
    AND,
    OR,
    XOR,
    MAX,
    MIN,
    UMAX,
    UMIN,
    INTEGER_MODES
};

static int64_t combine(int mode, int64_t a, int64_t b) {
    bool is_below = (uint32_t)a < (uint32_t)b;
    const int64_t results[] = {
        [ADD] = ref_wrap((uint64_t)a + (uint64_t)b, 32),
        [AND] = a & b,
        [OR] = a | b,
        [XOR] = a ^ b,
        [MAX] = a < b ? b : a,
        [MIN] = a < b ? a : b,
        [UMAX] = is_below ? b : a,
        [UMIN] = is_below ? a : b,
    };
    return results[mode];
}

// x[n] -> add, and, or, xor, max, min, umax, umin, addf, each [bins] (inout); tile, bias
// Each run of `tile` lanes makes a histogram. add takes in those counts, and the other eight take
// in the counts less bias. All are i32 but addf.
REFERENCE(view_atomic) {
    int64_t n = ref_size(ref, "n");
    int64_t bins = ref_size(ref, "bins");
    int64_t tile = ref_positive(ref, "tile");
    int64_t bias = ref_between(ref, "bias", INT32_MIN, INT32_MAX);
    const double *x = ref_in(ref, 0, n);
    int64_t *outputs[INTEGER_MODES];
    for (int mode = 0; mode < INTEGER_MODES; mode++) {
        outputs[mode] = ref_int_inout(ref, 1 + mode, bins);
    }
    double *sums = ref_inout(ref, 1 + INTEGER_MODES, bins);
    double *counts = ref_scratch(ref, bins);
    for (int64_t first = 0; first < n; first += tile) {
        add_counts(counts, bins, x + first, tile < n - first ? tile : n - first);
        for (int64_t bin = 0; bin < bins; bin++) {
            int64_t count = (int64_t)counts[bin];
            int64_t biased = ref_wrap(count - bias, 32);
            for (int mode = 0; mode < INTEGER_MODES; mode++) {
                int64_t *slot = &outputs[mode][bin];
                *slot = combine(mode, *slot, mode == ADD ? count : biased);
            }
            sums[bin] += (double)biased;
            counts[bin] = 0;
        }
    }
}

// state[n] (inout), cmp[n], val[n] -> old[n]
// Where cmp >= 0, old gets state, and state gets val if it equals cmp. Other lanes are kept.
REFERENCE(cas_swap) {
    int64_t n = ref_size(ref, "n");
    const int64_t *state = ref_int_in(ref, 0, n);
    const int64_t *cmp = ref_int_in(ref, 1, n);
    const int64_t *val = ref_int_in(ref, 2, n);
    for (int64_t i = 0; i < n; i++) {
        if (cmp[i] >= 0) {
            ref_put_integer(ref, 0, i, state[i] == cmp[i] ? val[i] : state[i]);
            ref_put_integer(ref, 3, i, state[i]);
        }
    }
}

const struct builtin_reference atomic_references[] = {
    {"histogram", histogram},
    {"view_atomic_bf16", view_atomic_bf16},
    {"view_atomic", view_atomic},
    {"cas_swap", cas_swap},
    {NULL, NULL},
};
