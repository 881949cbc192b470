// References that move elements to places that depend on the data.
#include <math.h>

#include "refs/dense.h"

// ids[n], table[rows, dim] -> out[n, dim]; miss
// Row i is row ids[i] of the table, or all miss if the table has no such row.
REFERENCE(token_embed) {
    int64_t n = ref_size(ref, "n");
    int64_t rows = ref_size(ref, "rows");
    int64_t dim = ref_size(ref, "dim");
    double miss = ref_real(ref, "miss");
    const int64_t *ids = ref_int_in(ref, 0, n);
    const double *table = ref_in(ref, 1, rows, dim);
    double *out = ref_out(ref, 2, n, dim);
    for (int64_t i = 0; i < n * dim; i++) {
        int64_t row = ids[i / dim];
        out[i] = row >= 0 && row < rows ? table[row * dim + i % dim] : miss;
    }
}

// perm[lanes], x[lanes] -> out[n]
// out[perm[i]] = x[i] where perm[i] is in [0, n), and the rest is kept. No place may repeat.
REFERENCE(scatter_perm) {
    int64_t lanes = ref_size(ref, "lanes");
    int64_t n = ref_size(ref, "n");
    const int64_t *perm = ref_int_in(ref, 0, lanes);
    const double *x = ref_in(ref, 1, lanes);
    bool *is_taken = ref_allocate(ref, n, sizeof *is_taken);
    for (int64_t i = 0; i < lanes; i++) {
        if (perm[i] >= 0 && perm[i] < n) {
            ref_require(ref, !is_taken[perm[i]], "two lanes scatter to one element");
            is_taken[perm[i]] = true;
            ref_put(ref, 2, perm[i], x[i]);
        }
    }
}

static void merge_runs(double *out, const double *a, int64_t m, const double *b, int64_t n) {
    for (int64_t i = 0, j = 0; i + j < m + n; out++) {
        *out = j == n || (i < m && a[i] <= b[j]) ? a[i++] : b[j++];
    }
}

static void merge_sort(struct ref *ref, double *x, double *room, int64_t n) {
    int64_t half = n / 2;
    if (half > 0) {
        merge_sort(ref, x, room, half);
        merge_sort(ref, x + half, room, n - half);
        ref_heed_stop(ref);
        merge_runs(room, x, half, x + half, n - half);
        dense_copy(x, room, n);
    }
}

// x[n] -> out[n]
// x in ascending order. It holds no NaN.
REFERENCE(sort) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        ref_require(ref, !isnan(x[i]), "a NaN has no place in the order");
        out[i] = x[i];
    }
    merge_sort(ref, out, ref_scratch(ref, n), n);
}

static const double *ascending_input(struct ref *ref, int index, int64_t n) {
    const double *run = ref_in(ref, index, n);
    for (int64_t i = 1; i < n; i++) {
        ref_require(ref, run[i - 1] <= run[i], "'%s' must ascend", ref_buffer(ref, index)->name);
    }
    return run;
}

// a[m], b[n] -> out[m + n]
// Two ascending runs merged, with a first on a tie.
REFERENCE(merge) {
    int64_t m = ref_size(ref, "m");
    int64_t n = ref_size(ref, "n");
    const double *a = ascending_input(ref, 0, m);
    const double *b = ascending_input(ref, 1, n);
    merge_runs(ref_out(ref, 2, m + n), a, m, b, n);
}

const struct builtin_reference gather_references[] = {
    {"token_embed", token_embed},
    {"scatter_perm", scatter_perm},
    {"sort", sort},
    {"merge", merge},
    {NULL, NULL},
};
