// Attention with one head: each launch of a chain, and the whole. Query i and key j count from 0.
// The *_scores references call the feature count k, and the others call it d.
#include <math.h>

#include "refs/heads.h"
#include "refs/series.h"

static struct score_rule plain_rule(struct ref *ref) {
    return (struct score_rule){.scale = ref_real(ref, "scale")};
}

static struct score_rule causal_rule(struct ref *ref) {
    return (struct score_rule){.scale = ref_real(ref, "scale"), .is_causal = true};
}

static struct score_rule alibi_rule(struct ref *ref) {
    return (struct score_rule){.scale = ref_real(ref, "scale"), .slope = ref_real(ref, "alpha")};
}

static struct score_rule window_rule(struct ref *ref) {
    struct score_rule rule = plain_rule(ref);
    rule.has_window = true;
    rule.reach = ref_size(ref, "w");
    return rule;
}

static struct score_rule sink_rule(struct ref *ref) {
    struct score_rule rule = causal_rule(ref);
    rule.has_window = true;
    rule.reach = ref_size(ref, "w") - 1;
    rule.sinks = ref_size(ref, "sinks");
    return rule;
}

static struct score_rule decay_rule(struct ref *ref) {
    struct score_rule rule = plain_rule(ref);
    rule.has_decay = true;
    rule.ln_gamma = ref_real(ref, "ln_gamma");
    return rule;
}

static void scores(struct ref *ref, struct score_rule rule) {
    int64_t m = ref_size(ref, "m");
    int64_t k = ref_size(ref, "k");
    int64_t n = ref_size(ref, "n");
    struct heads queries = heads_stacked(matrix_in(ref, 0, m, k), 1);
    struct heads keys = heads_stacked(matrix_in(ref, 1, n, k), 1);
    heads_scores(heads_stacked(matrix_out(ref, 2, m, n), 1), queries, keys, rule);
}

struct operands {
    struct matrix q;
    struct matrix k;
    struct matrix v;
};

static struct operands operands_of(struct ref *ref, const char *key_count) {
    int64_t m = ref_size(ref, "m");
    int64_t n = ref_size(ref, key_count);
    int64_t d = ref_size(ref, "d");
    return (struct operands){matrix_in(ref, 0, m, d), matrix_in(ref, 1, n, d),
                             matrix_in(ref, 2, n, d)};
}

static void whole(struct ref *ref, struct score_rule rule) {
    struct operands in = operands_of(ref, "n");
    heads_attend(ref, heads_stacked(matrix_out(ref, 3, in.q.rows, in.q.cols), 1),
                 heads_stacked(in.q, 1), heads_stacked(in.k, 1), heads_stacked(in.v, 1), rule);
}

// q[m, k], keys[n, k] -> s[m, n]; scale
// scale q keys^T, and -inf where j > i.
REFERENCE(causal_scores) {
    scores(ref, causal_rule(ref));
}

// q[m, k], keys[n, k] -> s[m, n]; scale, alpha
// scale q keys^T + alpha (i - j).
REFERENCE(alibi_scores) {
    scores(ref, alibi_rule(ref));
}

// q[m, k], keys[n, k] -> s[m, n]; scale, w
// scale q keys^T, and -inf where |i - j| > w.
REFERENCE(window_scores) {
    scores(ref, window_rule(ref));
}

// q[m, k], keys[n, k] -> s[m, n]; scale, sinks, w
// scale q keys^T where j <= i and also j < sinks or i - j < w, and -inf elsewhere.
REFERENCE(sink_scores) {
    scores(ref, sink_rule(ref));
}

// q[m, k], keys[n, k] -> s[m, n]; scale, ln_gamma
// scale q keys^T exp((i - j) ln_gamma), and 0 where j > i.
REFERENCE(decay_scores) {
    scores(ref, decay_rule(ref));
}

// q[m, d], k[n, d], v[n, d] -> o[m, d]; scale
// softmax(scale q k^T) v.
REFERENCE(attention) {
    whole(ref, plain_rule(ref));
}

// q[m, d], k[n, d], v[n, d] -> o[m, d]; scale
// softmax(causal_scores) v.
REFERENCE(causal_attention) {
    whole(ref, causal_rule(ref));
}

// q[m, d], k[n, d], v[n, d] -> o[m, d]; scale, alpha
// softmax(alibi_scores) v.
REFERENCE(alibi_attention) {
    whole(ref, alibi_rule(ref));
}

// q[m, d], k[n, d], v[n, d] -> o[m, d]; scale, w
// softmax(window_scores) v.
REFERENCE(window_attention) {
    whole(ref, window_rule(ref));
}

// q[m, d], k[n, d], v[n, d] -> o[m, d]; scale, sinks, w
// softmax(sink_scores) v.
REFERENCE(sink_attention) {
    whole(ref, sink_rule(ref));
}

// q[m, d], k[n, d], v[n, d] -> o[m, d]; scale, ln_gamma
// decay_scores v, with no softmax.
REFERENCE(decay_attention) {
    whole(ref, decay_rule(ref));
}

static void flash_row(struct ref *ref, double *acc, const double *scores, struct matrix v,
                      const char *narrow) {
    int64_t bk = ref_positive(ref, "bk");
    double largest = -INFINITY;
    double total = 0;
    for (int64_t first = 0; first < v.rows; first += bk) {
        int64_t count = bk < v.rows - first ? bk : v.rows - first;
        double raised = fmax(largest, dense_max(scores + first, count));
        double rescale = ref_exp(largest - raised);
        largest = raised;
        total *= rescale;
        for (int64_t c = 0; c < v.cols; c++) {
            acc[c] *= rescale;
        }
        for (int64_t j = first; j < first + count; j++) {
            double p = ref_exp(scores[j] - largest);
            total += p;
            p = narrow ? ref_round(ref, narrow, p) : p;
            for (int64_t c = 0; c < v.cols; c++) {
                acc[c] += p * *matrix_at(v, j, c);
            }
        }
    }
    for (int64_t c = 0; c < v.cols; c++) {
        acc[c] /= total;
    }
}

// q[m, d], k[n, d], v[n, d] -> o[m, d]; bk, scale, p_round (default 0)
// attention by the online softmax, bk keys at a time. If p_round is 1, the exponentials are rounded
// to v's type for their product with v, but not for their sum.
REFERENCE(flash_attn) {
    struct operands in = operands_of(ref, "n");
    const char *narrow = ref_flag(ref, "p_round") ? ref_buffer(ref, 2)->type : NULL;
    double scale = ref_real(ref, "scale");
    struct matrix out = matrix_out(ref, 3, in.q.rows, in.q.cols);
    struct matrix row = matrix_scratch(ref, 1, in.k.rows);
    for (int64_t i = 0; i < out.rows; i++) {
        matrix_product(row, matrix_row_band(in.q, i, 1), matrix_transposed(in.k), scale);
        flash_row(ref, matrix_at(out, i, 0), row.elements, in.v, narrow);
    }
}

// a[m, n], b[m, d] -> c[n, d]
// a^T b.
REFERENCE(attn_bwd_mmt) {
    int64_t m = ref_size(ref, "m");
    struct matrix a = matrix_in(ref, 0, m, ref_size(ref, "n"));
    struct matrix b = matrix_in(ref, 1, m, ref_size(ref, "d"));
    matrix_product(matrix_out(ref, 2, a.cols, b.cols), matrix_transposed(a), b, 1);
}

// dp[rows, cols], p[rows, cols] -> ds[rows, cols]
// dp p - p sum(dp p), with a sum for each row.
REFERENCE(attn_bwd_ds) {
    int64_t rows = ref_size(ref, "rows");
    int64_t cols = ref_size(ref, "cols");
    struct matrix ds = matrix_out(ref, 2, rows, cols);
    matrix_copy(ds, matrix_in(ref, 0, rows, cols));
    matrix_softmax_backward(ds, matrix_in(ref, 1, rows, cols));
}

// q[m, d], k[n, d], v[n, d], dout[m, d] -> dq[m, d], dk[n, d], dv[n, d]; scale
// The gradients of attention, given the gradient dout of its output.
REFERENCE(attention_backward) {
    struct operands in = operands_of(ref, "n");
    double scale = ref_real(ref, "scale");
    struct matrix dout = matrix_in(ref, 3, in.q.rows, in.q.cols);
    struct matrix p = matrix_scratch(ref, in.q.rows, in.k.rows);
    struct matrix ds = matrix_scratch(ref, in.q.rows, in.k.rows);
    matrix_product(p, in.q, matrix_transposed(in.k), scale);
    matrix_softmax(p);
    matrix_product(ds, dout, matrix_transposed(in.v), 1);
    matrix_softmax_backward(ds, p);
    matrix_product(matrix_out(ref, 4, in.q.rows, in.q.cols), ds, in.k, scale);
    matrix_product(matrix_out(ref, 5, in.k.rows, in.k.cols), matrix_transposed(ds), in.q, scale);
    matrix_product(matrix_out(ref, 6, in.v.rows, in.v.cols), matrix_transposed(p), dout, 1);
}

static struct matrix elu_plus_one(struct matrix x) {
    for (double *each = x.elements; each < x.elements + x.rows * x.cols; each++) {
        *each = *each > 0 ? *each + 1 : ref_exp(*each);
    }
    return x;
}

// k[m, d], v[m, d] -> s[d, d]
// phi(k)^T v, where phi(x) is x + 1 above 0 and exp(x) elsewhere.
REFERENCE(lin_attn_s) {
    int64_t m = ref_size(ref, "m");
    int64_t d = ref_size(ref, "d");
    struct matrix k = elu_plus_one(matrix_in(ref, 0, m, d));
    struct matrix v = matrix_in(ref, 1, m, d);
    matrix_product(matrix_out(ref, 2, d, d), matrix_transposed(k), v, 1);
}

// q[m, d], s[d, d], z[d, d] -> out[m, d]
// phi(q) s, with each row divided by that row of phi(q) z[:, 0].
REFERENCE(lin_attn_out) {
    int64_t m = ref_size(ref, "m");
    int64_t d = ref_positive(ref, "d");
    struct matrix q = elu_plus_one(matrix_in(ref, 0, m, d));
    struct matrix out = matrix_out(ref, 3, m, d);
    struct matrix totals = matrix_scratch(ref, m, 1);
    matrix_product(out, q, matrix_in(ref, 1, d, d), 1);
    matrix_product(totals, q, matrix_col_band(matrix_in(ref, 2, d, d), 0, 1), 1);
    for (int64_t i = 0; i < m * d; i++) {
        out.elements[i] /= totals.elements[i / d];
    }
}

// q[m, d], k[m, d], v[m, d] -> out[m, d]
// The mean of v's rows under the weights phi(q) phi(k)^T, which the kernels never form.
REFERENCE(linear_attention) {
    struct operands in = operands_of(ref, "m");
    struct matrix out = matrix_out(ref, 3, in.q.rows, in.q.cols);
    struct matrix row = matrix_scratch(ref, 1, in.k.rows);
    struct matrix q = elu_plus_one(in.q);
    struct matrix keys = matrix_transposed(elu_plus_one(in.k));
    for (int64_t i = 0; i < out.rows; i++) {
        matrix_product(row, matrix_row_band(q, i, 1), keys, 1);
        matrix_product(matrix_row_band(out, i, 1), row, in.v,
                       1 / dense_sum(row.elements, row.cols));
    }
}

const struct builtin_reference attention_references[] = {
    {"causal_scores", causal_scores},
    {"alibi_scores", alibi_scores},
    {"window_scores", window_scores},
    {"sink_scores", sink_scores},
    {"decay_scores", decay_scores},
    {"attention", attention},
    {"causal_attention", causal_attention},
    {"alibi_attention", alibi_attention},
    {"window_attention", window_attention},
    {"sink_attention", sink_attention},
    {"decay_attention", decay_attention},
    {"flash_attn", flash_attn},
    {"attn_bwd_mmt", attn_bwd_mmt},
    {"attn_bwd_ds", attn_bwd_ds},
    {"attention_backward", attention_backward},
    {"lin_attn_s", lin_attn_s},
    {"lin_attn_out", lin_attn_out},
    {"linear_attention", linear_attention},
    {NULL, NULL},
};
