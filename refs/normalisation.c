// Softmax and the norms. Every variance is the biased one, taken about the mean in a second pass.
#include "refs/dense.h"

// The output buffer, holding a copy of buffer 0 to work on in place.
static struct matrix start(struct ref *ref, int output, int64_t rows, int64_t cols) {
    struct matrix x = matrix_in(ref, 0, rows, cols);
    struct matrix out = matrix_out(ref, output, rows, cols);
    matrix_copy(out, x);
    return out;
}

// x[n] -> out[n]
// exp(x - max x) / sum(exp(x - max x)).
REFERENCE(softmax) {
    matrix_softmax(start(ref, 1, 1, ref_size(ref, "n")));
}

// x[rows, cols] -> out[rows, cols]
// The softmax of each row.
REFERENCE(row_softmax) {
    int64_t rows = ref_size(ref, "rows");
    matrix_softmax(start(ref, 1, rows, ref_size(ref, "cols")));
}

// x[n] -> out[n]; eps
// x / sqrt(mean(x^2) + eps).
REFERENCE(rms_norm) {
    struct matrix out = start(ref, 1, 1, ref_size(ref, "n"));
    matrix_divide_by_rms(out, ref_real(ref, "eps"));
}

// x[rows, d], w[d] -> out[rows, d]; eps
// The rms_norm of each row, times w.
REFERENCE(llama_rms) {
    int64_t d = ref_size(ref, "d");
    struct matrix out = start(ref, 2, ref_size(ref, "rows"), d);
    matrix_divide_by_rms(out, ref_real(ref, "eps"));
    matrix_affine(out, ref_in(ref, 1, d), NULL);
}

// x[rows, d], residual[rows, d], w[d] -> out[rows, d]; eps
// The rms_norm of each row of x + residual, times w.
REFERENCE(fused_rms_norm) {
    int64_t rows = ref_size(ref, "rows");
    int64_t d = ref_size(ref, "d");
    struct matrix out = start(ref, 3, rows, d);
    dense_add(out.elements, ref_in(ref, 1, rows, d), rows * d);
    matrix_divide_by_rms(out, ref_real(ref, "eps"));
    matrix_affine(out, ref_in(ref, 2, d), NULL);
}

static void apply_gamma_and_beta(struct ref *ref, struct matrix out) {
    const double *gamma = ref_in(ref, 1, out.cols);
    matrix_affine(out, gamma, ref_in(ref, 2, out.cols));
}

// x[rows, d], gamma[d], beta[d] -> out[rows, d]; eps
// (x - mean) / sqrt(variance + eps) gamma + beta, with the moments of each row.
REFERENCE(layer_norm) {
    int64_t rows = ref_size(ref, "rows");
    struct matrix out = start(ref, 3, rows, ref_size(ref, "d"));
    matrix_standardise(out, ref_real(ref, "eps"));
    apply_gamma_and_beta(ref, out);
}

// x[rows, channels], gamma[channels], beta[channels] -> out[rows, channels]; eps
// As layer_norm, with the moments of each column.
REFERENCE(batch_norm) {
    int64_t rows = ref_size(ref, "rows");
    struct matrix out = start(ref, 3, rows, ref_size(ref, "channels"));
    matrix_standardise(matrix_transposed(out), ref_real(ref, "eps"));
    apply_gamma_and_beta(ref, out);
}

// x[n, c, hw], gamma[c], beta[c] -> out[n, c, hw]; groups, eps
// As layer_norm, with the moments of each run of c / groups channels of a sample.
REFERENCE(group_norm) {
    int64_t n = ref_size(ref, "n");
    int64_t c = ref_size(ref, "c");
    int64_t hw = ref_size(ref, "hw");
    int64_t width = ref_share(ref, c, "groups");
    struct matrix out = start(ref, 3, n * c, hw);
    matrix_standardise(matrix_of(ref, out.elements, n * c / width, width * hw),
                       ref_real(ref, "eps"));
    for (int64_t sample = 0; sample < n; sample++) {
        apply_gamma_and_beta(ref, matrix_transposed(matrix_row_band(out, sample, c)));
    }
}

const struct builtin_reference normalisation_references[] = {
    {"softmax", softmax},       {"row_softmax", row_softmax},       {"rms_norm", rms_norm},
    {"llama_rms", llama_rms},   {"fused_rms_norm", fused_rms_norm}, {"layer_norm", layer_norm},
    {"batch_norm", batch_norm}, {"group_norm", group_norm},         {NULL, NULL},
};
