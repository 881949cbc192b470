// Matrix products, and shortest paths, which are products over (min, +). All are row-major.
#include <math.h>

#include "refs/dense.h"

struct sizes {
    int64_t m;
    int64_t k;
    int64_t n;
};

static struct sizes sizes_of(struct ref *ref) {
    return (struct sizes){ref_size(ref, "m"), ref_size(ref, "k"), ref_size(ref, "n")};
}

static void products(struct ref *ref, int64_t batch) {
    struct sizes size = sizes_of(ref);
    struct matrix a = matrix_in(ref, 0, batch * size.m, size.k);
    struct matrix b = matrix_in(ref, 1, batch * size.k, size.n);
    struct matrix c = matrix_out(ref, 2, batch * size.m, size.n);
    for (int64_t i = 0; i < batch; i++) {
        matrix_product(matrix_row_band(c, i, size.m), matrix_row_band(a, i, size.m),
                       matrix_row_band(b, i, size.k), 1);
    }
}

// a[m, k], b[k, n] -> c[m, n]
// a b.
REFERENCE(matmul) {
    products(ref, 1);
}

// a[batch, m, k], b[batch, k, n] -> c[batch, m, n]
// a b for each item.
REFERENCE(batched_matmul) {
    products(ref, ref_size(ref, "batch"));
}

// a[m, k], b[n, k] -> out[m, n]; scale
// scale a b^T.
REFERENCE(matmul_bt) {
    struct sizes size = sizes_of(ref);
    struct matrix a = matrix_in(ref, 0, size.m, size.k);
    struct matrix b = matrix_in(ref, 1, size.n, size.k);
    struct matrix out = matrix_out(ref, 2, size.m, size.n);
    matrix_product(out, a, matrix_transposed(b), ref_real(ref, "scale"));
}

// a[m, n], x[n] -> y[m]
// a x.
REFERENCE(matvec) {
    int64_t m = ref_size(ref, "m");
    int64_t n = ref_size(ref, "n");
    struct matrix a = matrix_in(ref, 0, m, n);
    struct matrix x = matrix_in(ref, 1, n, 1);
    matrix_product(matrix_out(ref, 2, m, 1), a, x, 1);
}

// a[m, k], w[k, n], bias[n] -> out[m, n]
// a w + bias.
REFERENCE(linear_bias) {
    struct sizes size = sizes_of(ref);
    struct matrix a = matrix_in(ref, 0, size.m, size.k);
    struct matrix w = matrix_in(ref, 1, size.k, size.n);
    const double *bias = ref_in(ref, 2, size.n);
    matrix_linear(matrix_out(ref, 3, size.m, size.n), a, w, bias);
}

// a[m, k], b[k, n], sa[m, k / v], sb[k / v, n] -> out[m, n]
// The product after scaling: a[i, t] by sa[i, t / v], and b[t, j] by sb[t / v, j].
REFERENCE(mmaf_scaled) {
    struct sizes size = sizes_of(ref);
    int64_t runs = ref_share(ref, size.k, "v");
    int64_t v = size.k / runs;
    struct matrix a = matrix_in(ref, 0, size.m, size.k);
    struct matrix b = matrix_in(ref, 1, size.k, size.n);
    struct matrix sa = matrix_in(ref, 2, size.m, runs);
    struct matrix sb = matrix_in(ref, 3, runs, size.n);
    for (int64_t t = 0; t < size.k; t++) {
        for (int64_t i = 0; i < size.m; i++) {
            *matrix_at(a, i, t) *= *matrix_at(sa, i, t / v);
        }
        matrix_affine(matrix_row_band(b, t, 1), matrix_at(sb, t / v, 0), NULL);
    }
    matrix_product(matrix_out(ref, 4, size.m, size.n), a, b, 1);
}

// dist[n, n] (inout), k[1]
// One round of Floyd-Warshall: min(dist[i, j], dist[i, k] + dist[k, j]), all read before the round.
REFERENCE(apsp_step) {
    int64_t n = ref_size(ref, "n");
    const double *old = ref_in(ref, 0, n, n);
    double via = *ref_in(ref, 1, 1);
    ref_require(ref, via >= 0 && via < (double)n, "round %g is outside the matrix", via);
    int64_t k = (int64_t)via;
    double *dist = ref_out(ref, 0, n, n);
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            dist[i * n + j] = fmin(old[i * n + j], old[i * n + k] + old[k * n + j]);
        }
    }
}

// Extends the paths in `lengths` by one edge, and says whether any got shorter.
static bool relax(struct ref *ref, double *lengths, const double *edges, int64_t n) {
    ref_heed_stop(ref);
    bool is_shorter = false;
    for (int64_t via = 0; via < n; via++) {
        for (int64_t j = 0; j < n; j++) {
            double length = lengths[via] + edges[via * n + j];
            if (length < lengths[j]) {
                lengths[j] = length;
                is_shorter = true;
            }
        }
    }
    return is_shorter;
}

// dist[n, n] (inout)
// Edge lengths become the lengths of the shortest paths, by Bellman-Ford from each vertex. An
// infinity is a missing edge, and a negative cycle has no answer.
REFERENCE(shortest_paths) {
    int64_t n = ref_size(ref, "n");
    const double *edges = ref_in(ref, 0, n, n);
    double *dist = ref_inout(ref, 0, n, n);
    for (int64_t source = 0; source < n; source++) {
        for (int64_t round = 0; relax(ref, dist + source * n, edges, n); round++) {
            ref_require(ref, round < n, "the graph has a negative cycle");
        }
    }
}

const struct builtin_reference matrix_references[] = {
    {"matmul", matmul},       {"batched_matmul", batched_matmul}, {"matmul_bt", matmul_bt},
    {"matvec", matvec},       {"linear_bias", linear_bias},       {"mmaf_scaled", mmaf_scaled},
    {"apsp_step", apsp_step}, {"shortest_paths", shortest_paths}, {NULL, NULL},
};
