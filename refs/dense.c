#include "refs/dense.h"

#include <math.h>
#include <string.h>

#include "refs/series.h"

struct matrix matrix_of(struct ref *ref, double *elements, int64_t rows, int64_t cols) {
    return (struct matrix){elements, rows, cols, cols, 1, ref};
}

struct matrix matrix_in(struct ref *ref, int index, int64_t rows, int64_t cols) {
    return matrix_of(ref, ref_in(ref, index, rows, cols), rows, cols);
}

struct matrix matrix_out(struct ref *ref, int index, int64_t rows, int64_t cols) {
    return matrix_of(ref, ref_out(ref, index, rows, cols), rows, cols);
}

struct matrix matrix_scratch(struct ref *ref, int64_t rows, int64_t cols) {
    return matrix_of(ref, ref_scratch(ref, rows, cols), rows, cols);
}

struct matrix matrix_transposed(struct matrix x) {
    return (struct matrix){x.elements, x.cols, x.rows, x.col_step, x.row_step, x.ref};
}

struct matrix matrix_row_band(struct matrix x, int64_t index, int64_t rows) {
    return (struct matrix){
        matrix_at(x, index * rows, 0), rows, x.cols, x.row_step, x.col_step, x.ref};
}

struct matrix matrix_col_band(struct matrix x, int64_t index, int64_t cols) {
    return (struct matrix){
        matrix_at(x, 0, index * cols), x.rows, cols, x.row_step, x.col_step, x.ref};
}

void matrix_copy(struct matrix out, struct matrix x) {
    for (int64_t i = 0; i < out.rows; i++) {
        for (int64_t j = 0; j < out.cols; j++) {
            *matrix_at(out, i, j) = *matrix_at(x, i, j);
        }
    }
}

static double row_dot(struct matrix a, int64_t a_row, struct matrix b, int64_t b_row) {
    double sum = 0;
    for (int64_t k = 0; k < a.cols; k++) {
        sum += *matrix_at(a, a_row, k) * *matrix_at(b, b_row, k);
    }
    return sum;
}

static void product_row_by_rows(struct matrix out, struct matrix a, struct matrix b, int64_t i) {
    for (int64_t j = 0; j < out.cols; j++) {
        *matrix_at(out, i, j) = 0;
    }
    for (int64_t k = 0; k < a.cols; k++) {
        double factor = *matrix_at(a, i, k);
        for (int64_t j = 0; j < out.cols; j++) {
            *matrix_at(out, i, j) += factor * *matrix_at(b, k, j);
        }
    }
}

// Walks b the way it lies in memory. Both ways add the same terms in the same order.
void matrix_product(struct matrix out, struct matrix a, struct matrix b, double scale) {
    bool by_rows = b.col_step == 1;
    struct matrix columns = matrix_transposed(b);
    for (int64_t i = 0; i < out.rows; i++) {
        ref_heed_stop(out.ref);
        if (by_rows) {
            product_row_by_rows(out, a, b, i);
        }
        for (int64_t j = 0; j < out.cols; j++) {
            double *element = matrix_at(out, i, j);
            *element = scale * (by_rows ? *element : row_dot(a, i, columns, j));
        }
    }
}

void matrix_linear(struct matrix out, struct matrix x, struct matrix w, const double *bias) {
    matrix_product(out, x, w, 1);
    for (int64_t i = 0; i < out.rows; i++) {
        for (int64_t j = 0; j < out.cols; j++) {
            *matrix_at(out, i, j) += bias[j];
        }
    }
}

static double row_sum(struct matrix x, int64_t i) {
    double sum = 0;
    for (int64_t j = 0; j < x.cols; j++) {
        sum += *matrix_at(x, i, j);
    }
    return sum;
}

static void divide_row(struct matrix x, int64_t i, double divisor) {
    for (int64_t j = 0; j < x.cols; j++) {
        *matrix_at(x, i, j) /= divisor;
    }
}

void matrix_softmax(struct matrix x) {
    for (int64_t i = 0; i < x.rows; i++) {
        double largest = -INFINITY;
        for (int64_t j = 0; j < x.cols; j++) {
            largest = fmax(largest, *matrix_at(x, i, j));
        }
        for (int64_t j = 0; j < x.cols; j++) {
            *matrix_at(x, i, j) = ref_exp(*matrix_at(x, i, j) - largest);
        }
        divide_row(x, i, row_sum(x, i));
    }
}

void matrix_softmax_backward(struct matrix dp, struct matrix p) {
    for (int64_t i = 0; i < p.rows; i++) {
        double expected = row_dot(dp, i, p, i);
        for (int64_t j = 0; j < p.cols; j++) {
            *matrix_at(dp, i, j) = *matrix_at(p, i, j) * (*matrix_at(dp, i, j) - expected);
        }
    }
}

void matrix_standardise(struct matrix x, double eps) {
    for (int64_t i = 0; i < x.rows; i++) {
        double mean = row_sum(x, i) / (double)x.cols;
        for (int64_t j = 0; j < x.cols; j++) {
            *matrix_at(x, i, j) -= mean;
        }
    }
    matrix_divide_by_rms(x, eps);
}

void matrix_divide_by_rms(struct matrix x, double eps) {
    for (int64_t i = 0; i < x.rows; i++) {
        divide_row(x, i, ref_sqrt(row_dot(x, i, x, i) / (double)x.cols + eps));
    }
}

void matrix_affine(struct matrix x, const double *gain, const double *bias) {
    for (int64_t i = 0; i < x.rows; i++) {
        for (int64_t j = 0; j < x.cols; j++) {
            double scaled = *matrix_at(x, i, j) * gain[j];
            *matrix_at(x, i, j) = bias ? scaled + bias[j] : scaled;
        }
    }
}

double dense_sum(const double *x, int64_t n) {
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += x[i];
    }
    return sum;
}

double dense_dot(const double *x, const double *y, int64_t n) {
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        sum += x[i] * y[i];
    }
    return sum;
}

double dense_max(const double *x, int64_t n) {
    double largest = -INFINITY;
    for (int64_t i = 0; i < n; i++) {
        largest = fmax(largest, x[i]);
    }
    return largest;
}

void dense_add(double *x, const double *y, int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        x[i] += y[i];
    }
}

void dense_copy(double *out, const double *x, int64_t n) {
    memcpy(out, x, (size_t)n * sizeof *out);
}

void dense_copy_buffer(struct ref *ref, int to, int from, int64_t n) {
    if (ref_buffer(ref, from)->integers) {
        const int64_t *x = ref_int_in(ref, from, n);
        memcpy(ref_int_out(ref, to, n), x, (size_t)n * sizeof *x);
    } else {
        const double *x = ref_in(ref, from, n);
        dense_copy(ref_out(ref, to, n), x, n);
    }
}

void dense_affine_buffer(struct ref *ref, int64_t n, double factor, double addend) {
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = factor * x[i] + addend;
    }
}
