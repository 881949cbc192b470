// Losses, and least squares.
#include <math.h>

#include "refs/dense.h"
#include "refs/series.h"

static double clipped_surrogate(double log_ratio, double advantage, double clip) {
    double ratio = ref_exp(log_ratio);
    return fmin(ratio * advantage, fmin(fmax(ratio, 1 - clip), 1 + clip) * advantage);
}

// log_new[n], log_old[n], adv[n] -> out[1]; eps
// -mean(min(r adv, clip(r, 1 - eps, 1 + eps) adv)), where r = exp(log_new - log_old).
REFERENCE(ppo_loss) {
    int64_t n = ref_size(ref, "n");
    double eps = ref_real(ref, "eps");
    const double *log_new = ref_in(ref, 0, n);
    const double *log_old = ref_in(ref, 1, n);
    const double *adv = ref_in(ref, 2, n);
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += clipped_surrogate(log_new[i] - log_old[i], adv[i], eps);
    }
    ref_put(ref, 3, 0, -sum / (double)n);
}

// log(1 + exp(x)), which neither overflows nor loses a small result.
static double softplus(double x) {
    double small = ref_exp(-fabs(x));
    double sum = 1 + small;
    return fmax(x, 0) + (sum == 1 ? small : ref_log(sum) * small / (sum - 1));
}

// pc[n], pr[n], rc[n], rr[n] -> out[1]; beta
// -mean(log(sigmoid(beta ((pc - pr) - (rc - rr))))).
REFERENCE(dpo_loss) {
    int64_t n = ref_size(ref, "n");
    double beta = ref_real(ref, "beta");
    const double *pc = ref_in(ref, 0, n);
    const double *pr = ref_in(ref, 1, n);
    const double *rc = ref_in(ref, 2, n);
    const double *rr = ref_in(ref, 3, n);
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += softplus(-beta * ((pc[i] - pr[i]) - (rc[i] - rr[i])));
    }
    ref_put(ref, 4, 0, sum / (double)n);
}

static void row_entropies(struct ref *ref, double *losses, int64_t rows) {
    int64_t cols = ref_size(ref, "cols");
    const double *logits = ref_in(ref, 0, rows, cols);
    const int64_t *labels = ref_int_in(ref, 1, rows);
    for (int64_t i = 0; i < rows; i++, logits += cols) {
        ref_require(ref, labels[i] >= 0 && labels[i] < cols, "a label is not a column");
        double largest = dense_max(logits, cols);
        double sum = 0;
        for (int64_t j = 0; j < cols; j++) {
            sum += ref_exp(logits[j] - largest);
        }
        losses[i] = ref_log(sum) + (largest - logits[labels[i]]);
    }
}

// logits[rows, cols], labels[rows] -> out[rows]
// log(sum(exp(row))) - row[label].
REFERENCE(cce_row) {
    int64_t rows = ref_size(ref, "rows");
    row_entropies(ref, ref_out(ref, 2, rows), rows);
}

// logits[rows, cols], labels[rows] -> out[1]
// The mean of cce_row.
REFERENCE(cross_entropy) {
    int64_t rows = ref_size(ref, "rows");
    double *losses = ref_scratch(ref, rows);
    row_entropies(ref, losses, rows);
    ref_put(ref, 2, 0, dense_sum(losses, rows) / (double)rows);
}

static struct matrix advantages(struct ref *ref) {
    int64_t b = ref_size(ref, "b");
    int64_t g = ref_size(ref, "g");
    double eps = ref_real(ref, "eps");
    struct matrix adv = matrix_in(ref, 0, b, g);
    for (int64_t group = 0; group < b; group++) {
        double *row = matrix_at(adv, group, 0);
        double mean = dense_sum(row, g) / (double)g;
        for (int64_t j = 0; j < g; j++) {
            row[j] -= mean;
        }
        double deviation = ref_sqrt(dense_dot(row, row, g) / (double)g);
        for (int64_t j = 0; j < g; j++) {
            row[j] /= deviation + eps;
        }
    }
    return adv;
}

// rewards[b, g] -> adv[b, g]; eps
// (reward - mean) / (deviation + eps), with the mean and the biased deviation of each row.
REFERENCE(grpo_adv) {
    struct matrix adv = advantages(ref);
    matrix_copy(matrix_out(ref, 1, adv.rows, adv.cols), adv);
}

// The three log probabilities are the buffers from `first` on.
static void policy_losses(struct ref *ref, double *losses, int first, const double *adv,
                          int64_t rows) {
    int64_t s = ref_positive(ref, "s");
    double clip = ref_real(ref, "clip");
    double beta = ref_real(ref, "beta");
    const double *log_pi = ref_in(ref, first, rows, s);
    const double *log_old = ref_in(ref, first + 1, rows, s);
    const double *log_ref = ref_in(ref, first + 2, rows, s);
    for (int64_t i = 0; i < rows * s; i++) {
        double t = log_ref[i] - log_pi[i];
        double gain = clipped_surrogate(log_pi[i] - log_old[i], adv[i / s], clip);
        losses[i / s] -= (gain - beta * (ref_exp(t) - t - 1)) / (double)s;
    }
}

// log_pi[rows, s], log_pi_old[rows, s], log_ref[rows, s], adv[rows] -> out[rows]; clip, beta
// -mean(surrogate - beta (exp(t) - t - 1)) of each row, where t = log_ref - log_pi, and the
// surrogate is ppo_loss's with clip for eps.
REFERENCE(grpo_row) {
    int64_t rows = ref_size(ref, "rows");
    const double *adv = ref_in(ref, 3, rows);
    policy_losses(ref, ref_out(ref, 4, rows), 0, adv, rows);
}

// rewards[b, g], log_pi[b, g, s], log_pi_old[b, g, s], log_ref[b, g, s] -> out[1]; eps, clip, beta
// The mean of grpo_row, with the advantages of grpo_adv.
REFERENCE(grpo) {
    struct matrix adv = advantages(ref);
    int64_t rows = adv.rows * adv.cols;
    double *losses = ref_scratch(ref, rows);
    policy_losses(ref, losses, 1, adv.elements, rows);
    ref_put(ref, 4, 0, dense_sum(losses, rows) / (double)rows);
}

// The number of columns of the augmented matrix, which has room for the right-hand side.
static int64_t augmented_width(struct ref *ref, int64_t f) {
    return ref_between(ref, "w", f + 1, REF_MAX_ELEMENTS);
}

// x[n, f], y[n] -> a[f, w]
// x^T x, then x^T y as column f, then zeros. The samples are added in order, with no fused op.
REFERENCE(ols_gram) {
    int64_t n = ref_size(ref, "n");
    int64_t f = ref_positive(ref, "f");
    struct matrix x = matrix_in(ref, 0, n, f);
    struct matrix y = matrix_in(ref, 1, n, 1);
    struct matrix a = matrix_out(ref, 2, f, augmented_width(ref, f));
    matrix_product(matrix_col_band(a, 0, f), matrix_transposed(x), x, 1);
    matrix_product(matrix_col_band(a, f, 1), matrix_transposed(x), y, 1);
}

// a[f, w] (inout), k[1]
// One Gauss-Jordan step: row k becomes p = a[k] / a[k, k], and each other row i loses a[i, k] p.
REFERENCE(ols_elim) {
    int64_t f = ref_size(ref, "f");
    int64_t w = augmented_width(ref, f);
    const double *old = ref_in(ref, 0, f, w);
    double step = *ref_in(ref, 1, 1);
    ref_require(ref, step >= 0 && step < (double)f, "step %g is outside the matrix", step);
    int64_t k = (int64_t)step;
    double *a = ref_out(ref, 0, f, w);
    for (int64_t i = 0; i < f * w; i++) {
        double p = old[k * w + i % w] / old[k * w + k];
        a[i] = i / w == k ? p : old[i] - old[i / w * w + k] * p;
    }
}

// a[f, w] -> beta[f]
// Column f.
REFERENCE(ols_beta) {
    int64_t f = ref_positive(ref, "f");
    struct matrix a = matrix_in(ref, 0, f, augmented_width(ref, f));
    matrix_copy(matrix_out(ref, 1, f, 1), matrix_col_band(a, f, 1));
}

// Householder's reflection that clears column k below the diagonal, applied to the columns after
// it. Each row of `columns` is one column. Returns the new diagonal element.
static double reflect(struct matrix columns, int64_t k) {
    int64_t length = columns.cols - k;
    double *v = matrix_at(columns, k, k);
    double diagonal = -copysign(ref_sqrt(dense_dot(v, v, length)), v[0]);
    v[0] -= diagonal;
    for (int64_t j = k + 1; j < columns.rows; j++) {
        double *column = matrix_at(columns, j, k);
        double factor = dense_dot(v, column, length) / (diagonal * v[0]);
        for (int64_t i = 0; i < length; i++) {
            column[i] += factor * v[i];
        }
    }
    return diagonal;
}

// x[n, f], y[n] -> beta[f]; min_sine
// The beta that minimises |x beta - y|, by QR. The columns of x must be independent: the sine of
// each one's angle to those before it is above min_sine, which is 2^-45 if it is left out.
REFERENCE(least_squares) {
    int64_t n = ref_size(ref, "n");
    int64_t f = ref_between(ref, "f", 1, n);
    struct matrix x = matrix_in(ref, 0, n, f);
    struct matrix columns = matrix_scratch(ref, f + 1, n);
    matrix_copy(matrix_row_band(columns, 0, f), matrix_transposed(x));
    dense_copy(matrix_at(columns, f, 0), ref_in(ref, 1, n), n);
    for (int64_t k = 0; k < f; k++) {
        ref_heed_stop(ref);
        double *column = matrix_at(columns, k, 0);
        double length = ref_sqrt(dense_dot(column, column, n));
        column[k] = reflect(columns, k);
        ref_require(ref, fabs(column[k]) > ref_real_or(ref, "min_sine", 0x1p-45) * length,
                    "the columns of x are dependent");
    }
    double *beta = ref_out(ref, 2, f);
    for (int64_t k = f - 1; k >= 0; k--) {
        double rest = *matrix_at(columns, f, k);
        for (int64_t j = k + 1; j < f; j++) {
            rest -= *matrix_at(columns, j, k) * beta[j];
        }
        beta[k] = rest / *matrix_at(columns, k, k);
    }
}

const struct builtin_reference learning_references[] = {
    {"ppo_loss", ppo_loss},
    {"dpo_loss", dpo_loss},
    {"cce_row", cce_row},
    {"cross_entropy", cross_entropy},
    {"grpo_adv", grpo_adv},
    {"grpo_row", grpo_row},
    {"grpo", grpo},
    {"ols_gram", ols_gram},
    {"ols_elim", ols_elim},
    {"ols_beta", ols_beta},
    {"least_squares", least_squares},
    {NULL, NULL},
};
