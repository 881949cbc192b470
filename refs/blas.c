// BLAS, on row-major operands with no gaps. A complex value is a pair of floats, so its buffer has
// a last axis of 2. copyc, dotc, gerc, hemv, herk and her2k are always complex, and dotu is unless
// it is told otherwise. The modes are params, all 0 if left out:
//
//     complex              1 for complex operands
//     trans, trans_a, ...  op(a) is a for 0, its transpose for 1, its conjugate transpose for 2;
//                          shapes are given for op(a), so a is stored transposed unless this is 0
//     lower                1 if the stored triangle is the lower one
//     unit                 1 if the diagonal of a triangular matrix is taken as 1, and not read
//     right                1 if the square matrix multiplies from the right
//
// alpha is 1 and beta is 0 if left out, and alpha_im and beta_im are their imaginary parts. As in
// reference BLAS, a beta of 0 does not read the output and an alpha of 0 does not read the factors;
// the other triangle is neither read nor written; and a Hermitian diagonal is real.
#include <complex.h>
#include <math.h>

#include "refs/ref.h"

struct operand {
    double complex *elements;
    int64_t rows;
    int64_t cols;
};

enum op {
    AS_STORED,
    TRANSPOSED,
    ADJOINT
};
enum part {
    WHOLE,
    TRIANGLE,
    HERMITIAN_TRIANGLE
};

// One call, and whether its operands are pairs.
struct blas {
    struct ref *ref;
    bool is_complex;
};

static struct blas by_param(struct ref *ref) {
    return (struct blas){ref, ref_flag(ref, "complex")};
}

static struct blas always_complex(struct ref *ref) {
    return (struct blas){ref, true};
}

// Not CMPLX, which some C libraries define only for GCC.
static double complex pair(double real, double imaginary) {
    return __builtin_complex(real, imaginary);
}

static double complex *at(struct operand x, int64_t row, int64_t col) {
    return &x.elements[row * x.cols + col];
}

// A real product must not meet the imaginary zeros, which would turn an infinity into a NaN.
static double complex times(struct blas blas, double complex a, double complex b) {
    if (!blas.is_complex) {
        return creal(a) * creal(b);
    }
    return pair(creal(a) * creal(b) - cimag(a) * cimag(b),
                creal(a) * cimag(b) + cimag(a) * creal(b));
}

static double complex alpha_of(struct blas blas) {
    return pair(ref_real_or(blas.ref, "alpha", 1),
                blas.is_complex ? ref_real_or(blas.ref, "alpha_im", 0) : 0);
}

static double complex beta_of(struct blas blas) {
    return pair(ref_real_or(blas.ref, "beta", 0),
                blas.is_complex ? ref_real_or(blas.ref, "beta_im", 0) : 0);
}

static enum op op_of(struct blas blas, const char *name) {
    return ref_has(blas.ref, name) ? (enum op)ref_between(blas.ref, name, 0, ADJOINT) : AS_STORED;
}

static struct operand zeros(struct blas blas, int64_t rows, int64_t cols) {
    int64_t count = REF_COUNT(blas.ref, rows, cols);
    return (struct operand){ref_allocate(blas.ref, count, sizeof(double complex)), rows, cols};
}

static struct operand apply(struct blas blas, enum op op, struct operand x) {
    if (op == AS_STORED) {
        return x;
    }
    struct operand out = zeros(blas, x.cols, x.rows);
    for (int64_t i = 0; i < x.rows * x.cols; i++) {
        *at(out, i % x.cols, i / x.cols) = op == ADJOINT ? conj(x.elements[i]) : x.elements[i];
    }
    return out;
}

static struct operand load(struct blas blas, int index, int64_t rows, int64_t cols) {
    const double *reals = ref_in(blas.ref, index, rows, cols, 1 + blas.is_complex);
    struct operand x = zeros(blas, rows, cols);
    for (int64_t i = 0; i < rows * cols; i++) {
        x.elements[i] = blas.is_complex ? pair(reals[2 * i], reals[2 * i + 1]) : reals[i];
    }
    return x;
}

// op(a), which has that shape.
static struct operand load_op(struct blas blas, int index, enum op op, int64_t rows, int64_t cols) {
    bool is_turned = op != AS_STORED;
    return apply(blas, op, load(blas, index, is_turned ? cols : rows, is_turned ? rows : cols));
}

static bool is_stored(bool is_lower, int64_t row, int64_t col) {
    return is_lower ? col <= row : col >= row;
}

// Buffer 0 as a whole matrix, whose other triangle is `mirror` of the stored one.
static struct operand load_mirrored(struct blas blas, enum op mirror, int64_t n) {
    bool is_lower = ref_flag(blas.ref, "lower");
    struct operand a = load(blas, 0, n, n);
    struct operand other = apply(blas, mirror, a);
    for (int64_t i = 0; i < n * n; i++) {
        if (!is_stored(is_lower, i / n, i % n)) {
            a.elements[i] = other.elements[i];
        } else if (mirror == ADJOINT && i / n == i % n) {
            a.elements[i] = creal(a.elements[i]);
        }
    }
    return a;
}

// op(buffer 0), with zeros for its other triangle.
static struct operand load_triangular(struct blas blas, int64_t n) {
    bool is_lower = ref_flag(blas.ref, "lower");
    bool is_unit = ref_flag(blas.ref, "unit");
    struct operand a = load(blas, 0, n, n);
    for (int64_t i = 0; i < n * n; i++) {
        if (!is_stored(is_lower, i / n, i % n)) {
            a.elements[i] = 0;
        } else if (is_unit && i / n == i % n) {
            a.elements[i] = 1;
        }
    }
    return apply(blas, op_of(blas, "trans"), a);
}

// Whether a part of such a product is infinite or NaN depends on how its terms are grouped.
static void refuse_infinite_pairs(struct blas blas, struct operand x) {
    for (int64_t i = 0; blas.is_complex && i < x.rows * x.cols; i++) {
        ref_require(blas.ref, !isinf(creal(x.elements[i])) && !isinf(cimag(x.elements[i])),
                    "a complex factor is infinite");
    }
}

// sum += factor a b.
static void add_product(struct blas blas, struct operand sum, double complex factor,
                        struct operand a, struct operand b) {
    if (factor == 0) {
        return;
    }
    refuse_infinite_pairs(blas, a);
    refuse_infinite_pairs(blas, b);
    for (int64_t i = 0; i < sum.rows; i++) {
        ref_heed_stop(blas.ref);
        for (int64_t k = 0; k < a.cols; k++) {
            double complex scaled = times(blas, factor, *at(a, i, k));
            for (int64_t j = 0; j < sum.cols; j++) {
                *at(sum, i, j) += times(blas, scaled, *at(b, k, j));
            }
        }
    }
}

// The buffer becomes x + beta times what it held, in that part.
static void store(struct blas blas, int index, struct operand x, double complex beta,
                  enum part part) {
    bool is_lower = ref_flag(blas.ref, "lower");
    struct operand old = beta != 0 ? load(blas, index, x.rows, x.cols) : x;
    for (int64_t i = 0; i < x.rows * x.cols; i++) {
        if (part != WHOLE && !is_stored(is_lower, i / x.cols, i % x.cols)) {
            continue;
        }
        bool is_real = part == HERMITIAN_TRIANGLE && i / x.cols == i % x.cols;
        double complex value = x.elements[i];
        if (beta != 0) {
            // A Hermitian update's beta is real, and scales each part alone.
            value += part == HERMITIAN_TRIANGLE ? creal(beta) * old.elements[i]
                                                : times(blas, beta, old.elements[i]);
        }
        ref_put(blas.ref, index, blas.is_complex ? 2 * i : i, creal(value));
        if (blas.is_complex) {
            ref_put(blas.ref, index, 2 * i + 1, is_real ? 0 : cimag(value));
        }
    }
}

// Buffer 2 becomes alpha a b + beta times what it held.
static void multiply(struct blas blas, struct operand a, struct operand b, double complex beta) {
    struct operand sum = zeros(blas, a.rows, b.cols);
    add_product(blas, sum, alpha_of(blas), a, b);
    store(blas, 2, sum, beta, WHOLE);
}

static struct operand load_vector(struct blas blas, int index) {
    return load(blas, index, ref_size(blas.ref, "n"), 1);
}

// -> x[n]; alpha
// Every element is alpha.
REFERENCE(fill) {
    struct blas blas = by_param(ref);
    struct operand x = zeros(blas, ref_size(ref, "n"), 1);
    double complex alpha = alpha_of(blas);
    for (int64_t i = 0; i < x.rows; i++) {
        x.elements[i] = alpha;
    }
    store(blas, 0, x, 0, WHOLE);
}

// x[n] -> y[n]
// x.
REFERENCE(copy) {
    store(by_param(ref), 1, load_vector(by_param(ref), 0), 0, WHOLE);
}

// x[n] -> y[n]
// The conjugate of x.
REFERENCE(copyc) {
    struct blas blas = always_complex(ref);
    store(blas, 1, apply(blas, ADJOINT, load_vector(blas, 0)), 0, WHOLE);
}

static struct operand scaled_vector(struct blas blas) {
    struct operand x = load_vector(blas, 0);
    double complex alpha = alpha_of(blas);
    for (int64_t i = 0; i < x.rows; i++) {
        x.elements[i] = times(blas, alpha, x.elements[i]);
    }
    return x;
}

// x[n] (inout); alpha
// alpha x. This one reads x even if alpha is 0.
REFERENCE(scal) {
    store(by_param(ref), 0, scaled_vector(by_param(ref)), 0, WHOLE);
}

// x[n] -> y[n] (inout); alpha
// alpha x + y.
REFERENCE(axpy) {
    struct blas blas = by_param(ref);
    struct operand x = scaled_vector(blas);
    store(blas, 1, alpha_of(blas) == 0 ? zeros(blas, x.rows, 1) : x, 1, WHOLE);
}

// x[n], y[n] -> z[n]
// x y, element by element.
REFERENCE(hadamard) {
    struct blas blas = by_param(ref);
    struct operand x = load_vector(blas, 0);
    struct operand y = load_vector(blas, 1);
    for (int64_t i = 0; i < x.rows; i++) {
        x.elements[i] = times(blas, x.elements[i], y.elements[i]);
    }
    store(blas, 2, x, 0, WHOLE);
}

static void inner_product(struct blas blas, enum op op) {
    struct operand x = apply(blas, op, load_vector(blas, 0));
    struct operand sum = zeros(blas, 1, 1);
    add_product(blas, sum, 1, x, load_vector(blas, 1));
    store(blas, 2, sum, 0, WHOLE);
}

// x[n], y[n] -> out[1]
// x^T y.
REFERENCE(dotu) {
    inner_product(ref_has(ref, "complex") ? by_param(ref) : always_complex(ref), TRANSPOSED);
}

// x[n], y[n] -> out[1]
// x^H y.
REFERENCE(dotc) {
    inner_product(always_complex(ref), ADJOINT);
}

// a[m, n], x[n] -> y[m] (inout); alpha, beta, trans
// alpha op(a) x + beta y.
REFERENCE(gemv) {
    struct blas blas = by_param(ref);
    struct operand x = load_vector(blas, 1);
    struct operand a = load_op(blas, 0, op_of(blas, "trans"), ref_size(ref, "m"), x.rows);
    multiply(blas, a, x, beta_of(blas));
}

static void outer_product(struct blas blas, enum op op) {
    struct operand x = load(blas, 0, ref_size(blas.ref, "m"), 1);
    multiply(blas, x, apply(blas, op, load_vector(blas, 1)), 1);
}

// x[m], y[n] -> a[m, n] (inout); alpha
// alpha x y^T + a.
REFERENCE(ger) {
    outer_product(by_param(ref), TRANSPOSED);
}

// x[m], y[n] -> a[m, n] (inout); alpha
// alpha x y^H + a.
REFERENCE(gerc) {
    outer_product(always_complex(ref), ADJOINT);
}

// a[n, n], x[n] -> y[n] (inout); alpha, beta, trans, lower, unit
// alpha op(a) x + beta y, for a triangular a.
REFERENCE(trmv) {
    struct blas blas = by_param(ref);
    struct operand x = load_vector(blas, 1);
    multiply(blas, load_triangular(blas, x.rows), x, beta_of(blas));
}

// a[n, n], x[n] -> y[n] (inout); alpha, beta, lower
// alpha a x + beta y, for a symmetric a.
REFERENCE(symv) {
    struct blas blas = by_param(ref);
    struct operand x = load_vector(blas, 1);
    multiply(blas, load_mirrored(blas, TRANSPOSED, x.rows), x, beta_of(blas));
}

// a[n, n], x[n] -> y[n] (inout); alpha, beta, lower
// alpha a x + beta y, for a Hermitian a.
REFERENCE(hemv) {
    struct blas blas = always_complex(ref);
    struct operand x = load_vector(blas, 1);
    multiply(blas, load_mirrored(blas, ADJOINT, x.rows), x, beta_of(blas));
}

// a[m, k], b[k, n] -> c[m, n] (inout); alpha, beta, trans_a, trans_b
// alpha op(a) op(b) + beta c.
REFERENCE(gemm) {
    struct blas blas = by_param(ref);
    int64_t k = ref_size(ref, "k");
    struct operand a = load_op(blas, 0, op_of(blas, "trans_a"), ref_size(ref, "m"), k);
    struct operand b = load_op(blas, 1, op_of(blas, "trans_b"), k, ref_size(ref, "n"));
    multiply(blas, a, b, beta_of(blas));
}

static int64_t square_side(struct ref *ref) {
    return ref_size(ref, ref_flag(ref, "right") ? "n" : "m");
}

static void multiply_on_side(struct blas blas, struct operand a) {
    int64_t m = ref_size(blas.ref, "m");
    struct operand b = load(blas, 1, m, ref_size(blas.ref, "n"));
    bool is_right = ref_flag(blas.ref, "right");
    multiply(blas, is_right ? b : a, is_right ? a : b, beta_of(blas));
}

// a[m, m], b[m, n] -> c[m, n] (inout); alpha, beta, trans, lower, unit, right
// alpha op(a) b + beta c, for a triangular a; on the right, a is [n, n]. c may be an alias of b.
REFERENCE(trmm) {
    multiply_on_side(by_param(ref), load_triangular(by_param(ref), square_side(ref)));
}

// a[m, m], b[m, n] -> c[m, n] (inout); alpha, beta, lower, right
// alpha a b + beta c, for a symmetric a; on the right, a is [n, n].
REFERENCE(symm) {
    multiply_on_side(by_param(ref), load_mirrored(by_param(ref), TRANSPOSED, square_side(ref)));
}

// With `factors` of 1 or 2, which is also the index of c. Any `trans` but 0 means `mirror`.
static void rank_update(struct blas blas, enum op mirror, int factors) {
    int64_t n = ref_size(blas.ref, "n");
    int64_t k = ref_size(blas.ref, "k");
    enum op op = op_of(blas, "trans") == AS_STORED ? AS_STORED : mirror;
    bool is_hermitian = mirror == ADJOINT;
    double complex alpha = is_hermitian && factors == 1 ? creal(alpha_of(blas)) : alpha_of(blas);
    struct operand a = load_op(blas, 0, op, n, k);
    struct operand b = load_op(blas, factors - 1, op, n, k);
    struct operand sum = zeros(blas, n, n);
    add_product(blas, sum, alpha, a, apply(blas, mirror, b));
    if (factors == 2) {
        add_product(blas, sum, is_hermitian ? conj(alpha) : alpha, b, apply(blas, mirror, a));
    }
    store(blas, factors, sum, is_hermitian ? creal(beta_of(blas)) : beta_of(blas),
          is_hermitian ? HERMITIAN_TRIANGLE : TRIANGLE);
}

// a[n, k] -> c[n, n] (inout); alpha, beta, trans, lower
// alpha op(a) op(a)^T + beta c, in one triangle.
REFERENCE(syrk) {
    rank_update(by_param(ref), TRANSPOSED, 1);
}

// a[n, k] -> c[n, n] (inout); alpha, beta, trans, lower
// alpha op(a) op(a)^H + beta c, in one triangle, with alpha and beta real.
REFERENCE(herk) {
    rank_update(always_complex(ref), ADJOINT, 1);
}

// a[n, k], b[n, k] -> c[n, n] (inout); alpha, beta, trans, lower
// alpha op(a) op(b)^T + alpha op(b) op(a)^T + beta c, in one triangle.
REFERENCE(syr2k) {
    rank_update(by_param(ref), TRANSPOSED, 2);
}

// a[n, k], b[n, k] -> c[n, n] (inout); alpha, beta, trans, lower
// alpha op(a) op(b)^H + conj(alpha) op(b) op(a)^H + beta c, in one triangle, with beta real.
REFERENCE(her2k) {
    rank_update(always_complex(ref), ADJOINT, 2);
}

const struct builtin_reference blas_references[] = {
    {"fill", fill},         {"copy", copy}, {"copyc", copyc}, {"scal", scal}, {"axpy", axpy},
    {"hadamard", hadamard}, {"dotu", dotu}, {"dotc", dotc},   {"gemv", gemv}, {"ger", ger},
    {"gerc", gerc},         {"trmv", trmv}, {"symv", symv},   {"hemv", hemv}, {"gemm", gemm},
    {"trmm", trmm},         {"symm", symm}, {"syrk", syrk},   {"herk", herk}, {"syr2k", syr2k},
    {"her2k", her2k},       {NULL, NULL},
};
