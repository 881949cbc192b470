// Attention over one or more heads, in any layout and under any rule for the scores.
#pragma once

#include "refs/dense.h"

// One matrix a head, all of one shape, `step` elements apart.
struct heads {
    struct matrix first;
    int64_t count;
    int64_t step;
};

// The heads are bands of the matrix: of its rows, as in [heads, s, d], or of its columns, as in
// [s, heads * d]. `count` is positive, and divides that side.
struct heads heads_stacked(struct matrix matrix, int64_t count);
struct heads heads_side_by_side(struct matrix matrix, int64_t count);
// A buffer of shape [count, rows, cols], from the params of those names. A NULL `rows` is 1.
struct heads heads_buffer(struct ref *ref, int index, enum ref_access access, const char *count,
                          const char *rows, const char *cols);

// The head that serves number `index` of `readers`, who share the heads in runs.
struct matrix heads_at(struct heads heads, int64_t index, int64_t readers);

// The score of query i and key j is scale q[i] . k[j], changed by whichever of these are set.
struct score_rule {
    double scale;
    double slope;    // adds slope (i - j)
    bool is_causal;  // -inf where j > i
    bool has_window; // -inf where |i - j| > reach, unless j < sinks
    int64_t reach;
    int64_t sinks;
    bool has_decay; // times exp((i - j) ln_gamma), or 0 where j > i; there is then no softmax
    double ln_gamma;
};

void heads_scores(struct heads scores, struct heads q, struct heads k, struct score_rule rule);
void heads_context(struct heads out, struct heads weights, struct heads v);
// softmax(scores) v, holding one row of scores at a time.
void heads_attend(struct ref *ref, struct heads out, struct heads q, struct heads k, struct heads v,
                  struct score_rule rule);
