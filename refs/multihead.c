// Attention with several heads: each launch of a chain, and the whole. In a row of dmodel, each
// head has its own run of dmodel / heads columns. Query head h uses key head h / (hq / hkv).
#include "refs/heads.h"

static struct score_rule scaled(struct ref *ref, const char *name) {
    return (struct score_rule){.scale = ref_real(ref, name)};
}

// A buffer of shape [rows, dmodel].
static struct heads wide(struct ref *ref, int index, enum ref_access access, const char *rows) {
    int64_t count = ref_size(ref, rows);
    int64_t dmodel = ref_size(ref, "dmodel");
    int64_t heads = dmodel / ref_share(ref, dmodel, "heads");
    double *elements = ref_reals(ref, index, access, REF_COUNT(ref, count, dmodel));
    return heads_side_by_side(matrix_of(ref, elements, count, dmodel), heads);
}

static void wide_scores(struct ref *ref, const char *queries) {
    struct heads q = wide(ref, 0, REF_IN, queries);
    struct heads k = wide(ref, 1, REF_IN, "n");
    heads_scores(heads_buffer(ref, 2, REF_OUT, "heads", queries, "n"), q, k, scaled(ref, "scale"));
}

static void wide_context(struct ref *ref, const char *queries) {
    struct heads p = heads_buffer(ref, 0, REF_IN, "heads", queries, "n");
    struct heads v = wide(ref, 1, REF_IN, "n");
    heads_context(wide(ref, 2, REF_OUT, queries), p, v);
}

static void wide_attention(struct ref *ref, const char *queries) {
    struct heads q = wide(ref, 0, REF_IN, queries);
    struct heads k = wide(ref, 1, REF_IN, "n");
    struct heads v = wide(ref, 2, REF_IN, "n");
    heads_attend(ref, wide(ref, 3, REF_OUT, queries), q, k, v, scaled(ref, "scale"));
}

// q[n, dmodel], k[n, dmodel] -> s[heads, n, n]; scale
// scale q k^T for each head.
REFERENCE(mha_scores) {
    wide_scores(ref, "n");
}

// p[heads, n, n], v[n, dmodel] -> o[n, dmodel]
// p v for each head.
REFERENCE(mha_context) {
    wide_context(ref, "n");
}

// q[n, dmodel], k[n, dmodel], v[n, dmodel] -> o[n, dmodel]; heads, scale
// softmax(scale q k^T) v for each head.
REFERENCE(multi_head_attention) {
    wide_attention(ref, "n");
}

// q[m, dmodel], k[n, dmodel] -> s[heads, m, n]; scale
// scale q k^T for each head.
REFERENCE(xattn_scores) {
    wide_scores(ref, "m");
}

// p[heads, m, n], v[n, dmodel] -> o[m, dmodel]
// p v for each head.
REFERENCE(xattn_context) {
    wide_context(ref, "m");
}

// q[m, dmodel], k[n, dmodel], v[n, dmodel] -> o[m, dmodel]; heads, scale
// softmax(scale q k^T) v for each head.
REFERENCE(cross_attention) {
    wide_attention(ref, "m");
}

static struct heads shared_heads(struct ref *ref, int index) {
    ref_share(ref, ref_size(ref, "hq"), "hkv");
    return heads_buffer(ref, index, REF_IN, "hkv", "s", "d");
}

static void grouped_scores(struct ref *ref, bool is_causal) {
    struct score_rule rule = {.scale = ref_real(ref, "scale"), .is_causal = is_causal};
    struct heads q = heads_buffer(ref, 0, REF_IN, "hq", "s", "d");
    struct heads k = shared_heads(ref, 1);
    heads_scores(heads_buffer(ref, 2, REF_OUT, "hq", "s", "s"), q, k, rule);
}

// q[hq, s, d], k[hkv, s, d] -> scores[hq, s, s]; scale
// scale q k^T for each query head.
REFERENCE(gqa_scores) {
    grouped_scores(ref, false);
}

// q[hq, s, d], k[hkv, s, d] -> scores[hq, s, s]; scale
// gqa_scores, and -inf where the key comes after the query.
REFERENCE(gqa_causal_scores) {
    grouped_scores(ref, true);
}

// p[hq, s, s], v[hkv, s, d] -> o[hq, s, d]
// p v for each query head.
REFERENCE(gqa_context) {
    struct heads p = heads_buffer(ref, 0, REF_IN, "hq", "s", "s");
    struct heads v = shared_heads(ref, 1);
    heads_context(heads_buffer(ref, 2, REF_OUT, "hq", "s", "d"), p, v);
}

// q[hq, s, d], k[hkv, s, d], v[hkv, s, d] -> o[hq, s, d]; scale
// softmax(scale q k^T) v for each query head.
REFERENCE(grouped_query_attention) {
    struct heads q = heads_buffer(ref, 0, REF_IN, "hq", "s", "d");
    struct heads k = shared_heads(ref, 1);
    struct heads v = shared_heads(ref, 2);
    heads_attend(ref, heads_buffer(ref, 3, REF_OUT, "hq", "s", "d"), q, k, v, scaled(ref, "scale"));
}

// A cache of shape [heads, seq, d], times its scales, which are one a row.
static struct heads dequantised(struct ref *ref, int index, int scales) {
    struct heads cache = heads_buffer(ref, index, REF_IN, "heads", "seq", "d");
    struct matrix all =
        matrix_of(ref, cache.first.elements, cache.count * cache.first.rows, cache.first.cols);
    matrix_affine(matrix_transposed(all), ref_in(ref, scales, all.rows), NULL);
    return cache;
}

// A buffer of shape [heads, cols]: one query a head.
static struct heads single(struct ref *ref, int index, enum ref_access access, const char *cols) {
    return heads_buffer(ref, index, access, "heads", NULL, cols);
}

// q[heads, d], k[heads, seq, d], k_scale[heads, seq] -> s[heads, seq]; inv_sqrt_d
// s[h, j] = inv_sqrt_d q[h] . (k[h, j] k_scale[h, j]), for an i8 k.
REFERENCE(kv_scores) {
    struct heads q = single(ref, 0, REF_IN, "d");
    struct heads k = dequantised(ref, 1, 2);
    heads_scores(single(ref, 3, REF_OUT, "seq"), q, k, scaled(ref, "inv_sqrt_d"));
}

// p[heads, seq], v[heads, seq, d], v_scale[heads, seq] -> o[heads, d]
// o[h] = sum(p[h, j] v[h, j] v_scale[h, j]), for an i8 v.
REFERENCE(kv_context) {
    struct heads p = single(ref, 0, REF_IN, "seq");
    struct heads v = dequantised(ref, 1, 2);
    heads_context(single(ref, 3, REF_OUT, "d"), p, v);
}

// q[heads, d], k[heads, seq, d], v[heads, seq, d], k_scale[heads, seq], v_scale[heads, seq]
// -> o[heads, d]; inv_sqrt_d
// kv_context of the softmax of kv_scores.
REFERENCE(int8_cache_attention) {
    struct heads q = single(ref, 0, REF_IN, "d");
    struct heads k = dequantised(ref, 1, 3);
    struct heads v = dequantised(ref, 2, 4);
    heads_attend(ref, single(ref, 5, REF_OUT, "d"), q, k, v, scaled(ref, "inv_sqrt_d"));
}

const struct builtin_reference multihead_references[] = {
    {"mha_scores", mha_scores},
    {"mha_context", mha_context},
    {"multi_head_attention", multi_head_attention},
    {"xattn_scores", xattn_scores},
    {"xattn_context", xattn_context},
    {"cross_attention", cross_attention},
    {"gqa_scores", gqa_scores},
    {"gqa_causal_scores", gqa_causal_scores},
    {"gqa_context", gqa_context},
    {"grouped_query_attention", grouped_query_attention},
    {"kv_scores", kv_scores},
    {"kv_context", kv_context},
    {"int8_cache_attention", int8_cache_attention},
    {NULL, NULL},
};
