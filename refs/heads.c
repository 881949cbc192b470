#include "refs/heads.h"

#include <math.h>

#include "refs/series.h"

struct heads heads_stacked(struct matrix matrix, int64_t count) {
    int64_t rows = matrix.rows / count;
    return (struct heads){matrix_row_band(matrix, 0, rows), count, rows * matrix.row_step};
}

struct heads heads_side_by_side(struct matrix matrix, int64_t count) {
    int64_t cols = matrix.cols / count;
    return (struct heads){matrix_col_band(matrix, 0, cols), count, cols * matrix.col_step};
}

struct heads heads_buffer(struct ref *ref, int index, enum ref_access access, const char *count,
                          const char *rows, const char *cols) {
    int64_t shape[] = {ref_positive(ref, count), rows ? ref_size(ref, rows) : 1,
                       ref_size(ref, cols)};
    double *elements = ref_reals(ref, index, access, ref_count(ref, shape, 3));
    return heads_stacked(matrix_of(ref, elements, shape[0] * shape[1], shape[2]), shape[0]);
}

struct matrix heads_at(struct heads heads, int64_t index, int64_t readers) {
    heads.first.elements += index / (readers / heads.count) * heads.step;
    return heads.first;
}

static double apply_rule(const struct score_rule *rule, double score, int64_t i, int64_t j) {
    if (rule->has_decay) {
        return j > i ? 0 : score * ref_exp((double)(i - j) * rule->ln_gamma);
    }
    bool is_far = rule->has_window && j >= rule->sinks && (i > j ? i - j : j - i) > rule->reach;
    if (is_far || (rule->is_causal && j > i)) {
        return -INFINITY;
    }
    return rule->slope == 0 ? score : score + rule->slope * (double)(i - j);
}

static void score_row(struct matrix row, struct matrix q, int64_t i, struct matrix k,
                      const struct score_rule *rule) {
    matrix_product(row, matrix_row_band(q, i, 1), matrix_transposed(k), rule->scale);
    for (int64_t j = 0; j < row.cols; j++) {
        *matrix_at(row, 0, j) = apply_rule(rule, *matrix_at(row, 0, j), i, j);
    }
}

void heads_scores(struct heads scores, struct heads q, struct heads k, struct score_rule rule) {
    for (int64_t h = 0; h < q.count; h++) {
        for (int64_t i = 0; i < q.first.rows; i++) {
            score_row(matrix_row_band(heads_at(scores, h, q.count), i, 1), heads_at(q, h, q.count),
                      i, heads_at(k, h, q.count), &rule);
        }
    }
}

void heads_context(struct heads out, struct heads weights, struct heads v) {
    for (int64_t h = 0; h < out.count; h++) {
        matrix_product(heads_at(out, h, out.count), heads_at(weights, h, out.count),
                       heads_at(v, h, out.count), 1);
    }
}

void heads_attend(struct ref *ref, struct heads out, struct heads q, struct heads k, struct heads v,
                  struct score_rule rule) {
    struct matrix row = matrix_scratch(ref, 1, k.first.rows);
    for (int64_t h = 0; h < q.count; h++) {
        for (int64_t i = 0; i < q.first.rows; i++) {
            score_row(row, heads_at(q, h, q.count), i, heads_at(k, h, q.count), &rule);
            if (!rule.has_decay) {
                matrix_softmax(row);
            }
            matrix_product(matrix_row_band(heads_at(out, h, q.count), i, 1), row,
                           heads_at(v, h, q.count), 1);
        }
    }
}
