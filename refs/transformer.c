// The layers of a transformer, and whole blocks of GPT-2 and Llama.
#include "refs/heads.h"
#include "refs/series.h"

// x w^T, for the weight in buffer `index`, which is stored as [cols, x.cols].
static struct matrix project(struct ref *ref, struct matrix x, int index, int64_t cols) {
    struct matrix out = matrix_scratch(ref, x.rows, cols);
    matrix_product(out, x, matrix_transposed(matrix_in(ref, index, cols, x.cols)), 1);
    return out;
}

// x w + bias, for the weight [x.cols, cols] in buffer `index` and the bias after it.
static struct matrix linear(struct ref *ref, struct matrix x, int index, int64_t cols) {
    struct matrix out = matrix_scratch(ref, x.rows, cols);
    struct matrix w = matrix_in(ref, index, x.cols, cols);
    matrix_linear(out, x, w, ref_in(ref, index + 1, cols));
    return out;
}

static void add(struct matrix x, struct matrix y) {
    dense_add(x.elements, y.elements, x.rows * x.cols);
}

static void answer(struct ref *ref, int index, struct matrix x) {
    matrix_copy(matrix_out(ref, index, x.rows, x.cols), x);
}

static void add_low_rank(struct ref *ref, int output, struct matrix base, struct matrix hidden,
                         int weight) {
    struct matrix b = matrix_in(ref, weight, base.cols, hidden.cols);
    struct matrix out = matrix_out(ref, output, base.rows, base.cols);
    matrix_product(out, hidden, matrix_transposed(b), ref_real(ref, "scale"));
    add(out, base);
}

// base[m, n], h[m, r], b[n, r] -> out[m, n]; scale
// base + scale h b^T.
REFERENCE(lora_out) {
    int64_t m = ref_size(ref, "m");
    struct matrix base = matrix_in(ref, 0, m, ref_size(ref, "n"));
    add_low_rank(ref, 3, base, matrix_in(ref, 1, m, ref_size(ref, "r")), 2);
}

// x[m, k], w[n, k], a[r, k], b[n, r] -> out[m, n]; scale
// x w^T + scale (x a^T) b^T.
REFERENCE(lora) {
    int64_t m = ref_size(ref, "m");
    struct matrix x = matrix_in(ref, 0, m, ref_size(ref, "k"));
    struct matrix base = project(ref, x, 1, ref_size(ref, "n"));
    add_low_rank(ref, 4, base, project(ref, x, 2, ref_size(ref, "r")), 3);
}

static struct matrix gated(struct matrix gate, struct matrix up) {
    for (int64_t i = 0; i < up.rows * up.cols; i++) {
        up.elements[i] *= ref_silu(gate.elements[i]);
    }
    return up;
}

// gate[n], up[n] -> out[n]
// silu(gate) up.
REFERENCE(swiglu_act) {
    int64_t n = ref_size(ref, "n");
    struct matrix gate = matrix_in(ref, 0, 1, n);
    answer(ref, 2, gated(gate, matrix_in(ref, 1, 1, n)));
}

// x[m, d], w_gate[d, f], w_up[d, f], w_down[f, d] -> out[m, d]
// swiglu_act(x w_gate, x w_up) w_down.
REFERENCE(swiglu) {
    int64_t m = ref_size(ref, "m");
    int64_t d = ref_size(ref, "d");
    int64_t f = ref_size(ref, "f");
    struct matrix x = matrix_in(ref, 0, m, d);
    struct matrix gate = matrix_scratch(ref, m, f);
    struct matrix up = matrix_scratch(ref, m, f);
    matrix_product(gate, x, matrix_in(ref, 1, d, f), 1);
    matrix_product(up, x, matrix_in(ref, 2, d, f), 1);
    struct matrix down = matrix_in(ref, 3, f, d);
    matrix_product(matrix_out(ref, 4, m, d), gated(gate, up), down, 1);
}

// Q, K or V, for `part` 0, 1 or 2 of a packed projection.
static struct heads packed(struct ref *ref, struct matrix qkv, int part) {
    int64_t d = qkv.cols / 3;
    return heads_side_by_side(matrix_col_band(qkv, part, d), d / ref_share(ref, d, "heads"));
}

static struct matrix packed_input(struct ref *ref, int index) {
    int64_t s = ref_size(ref, "s");
    return matrix_in(ref, index, s, 3 * ref_size(ref, "d"));
}

// qkv[s, 3, d] -> scores[heads, s, s]; scale
// scale q k^T, where each head has its own run of d / heads columns of q and k.
REFERENCE(gpt_scores) {
    struct matrix qkv = packed_input(ref, 0);
    struct score_rule rule = {.scale = ref_real(ref, "scale")};
    heads_scores(heads_buffer(ref, 1, REF_OUT, "heads", "s", "s"), packed(ref, qkv, 0),
                 packed(ref, qkv, 1), rule);
}

// p[heads, s, s], qkv[s, 3, d] -> o[s, d]
// p v for each head, into that head's columns.
REFERENCE(gpt_context) {
    struct heads p = heads_buffer(ref, 0, REF_IN, "heads", "s", "s");
    struct matrix qkv = packed_input(ref, 1);
    struct heads v = packed(ref, qkv, 2);
    heads_context(heads_side_by_side(matrix_out(ref, 2, qkv.rows, qkv.cols / 3), v.count), p, v);
}

static struct matrix normalised(struct ref *ref, struct matrix x, int gain, bool is_centred) {
    struct matrix out = matrix_scratch(ref, x.rows, x.cols);
    matrix_copy(out, x);
    (is_centred ? matrix_standardise : matrix_divide_by_rms)(out, ref_real(ref, "eps"));
    const double *gains = ref_in(ref, gain, x.cols);
    matrix_affine(out, gains, is_centred ? ref_in(ref, gain + 1, x.cols) : NULL);
    return out;
}

// x[s, d], gamma1[d], beta1[d], w_qkv[d, 3 * d], b_qkv[3 * d], w_attn[d, d], b_attn[d], gamma2[d],
// beta2[d], w_fc[d, f], b_fc[f], w_proj[f, d], b_proj[d] -> out[s, d]; heads, scale, eps, c, kk
// y = x + attn(attention(qkv(layer_norm1(x)))), with no mask, and then
// out = y + proj(gelu_tanh(fc(layer_norm2(y)))). Each of the four layers is a linear_bias.
REFERENCE(gpt2_block) {
    enum {
        X,
        NORM1,
        QKV = 3,
        ATTN = 5,
        NORM2 = 7,
        FC = 9,
        PROJ = 11,
        OUT = 13
    };
    int64_t s = ref_size(ref, "s");
    int64_t d = ref_size(ref, "d");
    int64_t f = ref_size(ref, "f");
    double c = ref_real(ref, "c");
    double kk = ref_real(ref, "kk");
    struct score_rule rule = {.scale = ref_real(ref, "scale")};
    struct matrix x = matrix_in(ref, X, s, d);

    struct matrix qkv = linear(ref, normalised(ref, x, NORM1, true), QKV, 3 * d);
    struct matrix mixed = matrix_scratch(ref, s, d);
    struct heads q = packed(ref, qkv, 0);
    heads_attend(ref, heads_side_by_side(mixed, q.count), q, packed(ref, qkv, 1),
                 packed(ref, qkv, 2), rule);
    add(x, linear(ref, mixed, ATTN, d));

    struct matrix hidden = linear(ref, normalised(ref, x, NORM2, true), FC, f);
    for (int64_t i = 0; i < s * f; i++) {
        hidden.elements[i] = ref_gelu_tanh(hidden.elements[i], c, kk);
    }
    add(x, linear(ref, hidden, PROJ, d));
    answer(ref, OUT, x);
}

// q[m, d], cos[m, d], sin[m, d] -> out[m, d]
// q cos + r sin, where a row of r is the second half of q's row negated, then the first half.
REFERENCE(rope61) {
    int64_t m = ref_size(ref, "m");
    int64_t d = ref_size(ref, "d");
    ref_require(ref, d % 2 == 0, "'d' must be even");
    const double *q = ref_in(ref, 0, m, d);
    const double *cosines = ref_in(ref, 1, m, d);
    const double *sines = ref_in(ref, 2, m, d);
    double *out = ref_out(ref, 3, m, d);
    for (int64_t i = 0; i < m * d; i++) {
        out[i] = q[i] * cosines[i] + (i % d < d / 2 ? -q[i + d / 2] : q[i - d / 2]) * sines[i];
    }
}

// In place, by the cosines in buffer `tables` and the sines after it.
static struct heads rotated(struct ref *ref, struct heads x, int tables) {
    ref_require(ref, x.first.cols % 2 == 0, "'hd' must be even");
    int64_t half = x.first.cols / 2;
    const double *cosines = ref_in(ref, tables, x.first.rows, half);
    const double *sines = ref_in(ref, tables + 1, x.first.rows, half);
    for (int64_t h = 0; h < x.count; h++) {
        for (int64_t i = 0; i < x.first.rows * half; i++) {
            double *low = matrix_at(heads_at(x, h, x.count), i / half, i % half);
            double x1 = low[0];
            low[0] = x1 * cosines[i] - low[half] * sines[i];
            low[half] = x1 * sines[i] + low[half] * cosines[i];
        }
    }
    return x;
}

// As many heads of [s, hd] as the buffer holds.
static struct heads all_heads(struct ref *ref, int index) {
    int64_t s = ref_positive(ref, "s");
    int64_t hd = ref_positive(ref, "hd");
    int64_t count = ref_buffer(ref, index)->count / (s * hd);
    ref_require(ref, count > 0, "'%s' is smaller than one head", ref_buffer(ref, index)->name);
    return heads_stacked(matrix_out(ref, index, count * s, hd), count);
}

static void copy_heads(struct heads out, struct heads x) {
    for (int64_t h = 0; h < out.count; h++) {
        matrix_copy(heads_at(out, h, out.count), heads_at(x, h, out.count));
    }
}

// x[count, s, hd], cos[s, hd / 2], sin[s, hd / 2] -> out[count, s, hd]
// The halves x1 and x2 of a row become x1 cos - x2 sin and x1 sin + x2 cos. count comes from out.
REFERENCE(rope) {
    struct heads out = all_heads(ref, 3);
    int64_t size = out.count * out.step;
    dense_copy(out.first.elements, ref_in(ref, 0, size), size);
    rotated(ref, out, 1);
}

// x[s, din], w[count * hd, din] -> out[count, s, hd]
// x w^T, with each head's columns stored together. count comes from out.
REFERENCE(head_major_bt) {
    struct heads out = all_heads(ref, 2);
    struct matrix x = matrix_in(ref, 0, out.first.rows, ref_size(ref, "din"));
    copy_heads(out, heads_side_by_side(project(ref, x, 1, out.count * out.first.cols), out.count));
}

// a[d / hd, s, hd], w[d, d] -> out[s, d]
// The heads of a, laid side by side, times w^T.
REFERENCE(llama_out) {
    int64_t s = ref_size(ref, "s");
    int64_t d = ref_size(ref, "d");
    int64_t count = ref_share(ref, d, "hd");
    struct matrix merged = matrix_scratch(ref, s, d);
    copy_heads(heads_side_by_side(merged, count),
               heads_stacked(matrix_in(ref, 0, count * s, d / count), count));
    answer(ref, 2, project(ref, merged, 1, d));
}

// x[s, d], norm1[d], wq[d, d], wk[hkv * hd, d], wv[hkv * hd, d], wo[d, d], norm2[d], w_gate[f, d],
// w_up[f, d], w_down[d, f], cos[s, hd / 2], sin[s, hd / 2] -> out[s, d]; scale, eps
// With t = llama_rms1(x), y = x + o(causal grouped attention(rope(q(t)), rope(k(t)), v(t))), over
// d / hd query heads. With u = llama_rms2(y), out = y + down(swiglu_act(gate(u), up(u))). Each
// layer multiplies by the transpose of its weight.
REFERENCE(llama_block) {
    enum {
        X,
        NORM1,
        WQ,
        WK,
        WV,
        WO,
        NORM2,
        GATE,
        UP,
        DOWN,
        TABLES,
        OUT = 12
    };
    int64_t s = ref_size(ref, "s");
    int64_t d = ref_size(ref, "d");
    int64_t f = ref_size(ref, "f");
    int64_t hq = ref_share(ref, d, "hd");
    int64_t hkv = hq / ref_share(ref, hq, "hkv");
    struct score_rule rule = {.scale = ref_real(ref, "scale"), .is_causal = true};
    struct matrix x = matrix_in(ref, X, s, d);

    struct matrix t = normalised(ref, x, NORM1, false);
    struct heads q = rotated(ref, heads_side_by_side(project(ref, t, WQ, d), hq), TABLES);
    int64_t width = hkv * q.first.cols;
    struct heads k = rotated(ref, heads_side_by_side(project(ref, t, WK, width), hkv), TABLES);
    struct heads v = heads_side_by_side(project(ref, t, WV, width), hkv);
    struct matrix mixed = matrix_scratch(ref, s, d);
    heads_attend(ref, heads_side_by_side(mixed, hq), q, k, v, rule);
    add(x, project(ref, mixed, WO, d));

    struct matrix u = normalised(ref, x, NORM2, false);
    struct matrix gate = project(ref, u, GATE, f);
    add(x, project(ref, gated(gate, project(ref, u, UP, f)), DOWN, d));
    answer(ref, OUT, x);
}

const struct builtin_reference transformer_references[] = {
    {"lora_out", lora_out},
    {"lora", lora},
    {"swiglu_act", swiglu_act},
    {"swiglu", swiglu},
    {"gpt_scores", gpt_scores},
    {"gpt_context", gpt_context},
    {"gpt2_block", gpt2_block},
    {"rope61", rope61},
    {"rope", rope},
    {"head_major_bt", head_major_bt},
    {"llama_out", llama_out},
    {"llama_block", llama_block},
    {NULL, NULL},
};
