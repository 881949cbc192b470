// The loops that references share. Every sum starts from zero and adds in increasing index.
#pragma once

#include "refs/ref.h"

// A view: it owns nothing.
struct matrix {
    double *elements;
    int64_t rows;
    int64_t cols;
    int64_t row_step;
    int64_t col_step;
    struct ref *ref; // the call that it belongs to
};

static inline double *matrix_at(struct matrix matrix, int64_t row, int64_t col) {
    return matrix.elements + row * matrix.row_step + col * matrix.col_step;
}

// These are row-major.
struct matrix matrix_of(struct ref *ref, double *elements, int64_t rows, int64_t cols);
struct matrix matrix_in(struct ref *ref, int index, int64_t rows, int64_t cols);
struct matrix matrix_out(struct ref *ref, int index, int64_t rows, int64_t cols);
struct matrix matrix_scratch(struct ref *ref, int64_t rows, int64_t cols);

struct matrix matrix_transposed(struct matrix matrix);
// The part number `index`, where the matrix is cut into parts of so many rows or columns.
struct matrix matrix_row_band(struct matrix matrix, int64_t index, int64_t rows);
struct matrix matrix_col_band(struct matrix matrix, int64_t index, int64_t cols);

// No output may overlap an input of these.
void matrix_copy(struct matrix out, struct matrix x);
void matrix_product(struct matrix out, struct matrix a, struct matrix b, double scale);
// x w + bias, with one bias a column.
void matrix_linear(struct matrix out, struct matrix x, struct matrix w, const double *bias);

// These work in place, on each row.
void matrix_softmax(struct matrix x);
// Takes a softmax's gradient back to its scores: dp becomes p (dp - sum(dp p)).
void matrix_softmax_backward(struct matrix dp, struct matrix p);
// (x - mean) / sqrt(variance + eps), with the biased variance.
void matrix_standardise(struct matrix x, double eps);
// x / sqrt(mean(x^2) + eps).
void matrix_divide_by_rms(struct matrix x, double eps);
// x * gain + bias, with one of each a column. `bias` may be NULL.
void matrix_affine(struct matrix x, const double *gain, const double *bias);

double dense_sum(const double *x, int64_t n);
double dense_dot(const double *x, const double *y, int64_t n);
double dense_max(const double *x, int64_t n); // passes over NaN; -inf if there is nothing else
void dense_add(double *x, const double *y, int64_t n);
void dense_copy(double *out, const double *x, int64_t n);
// The first n elements of one buffer into another. Integers stay exact.
void dense_copy_buffer(struct ref *ref, int to, int from, int64_t n);
// factor x + addend, from the first n elements of buffer 0 into buffer 1. Adding -0 changes
// nothing.
void dense_affine_buffer(struct ref *ref, int64_t n, double factor, double addend);
