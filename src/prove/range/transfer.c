// Interval arithmetic on floats, in two steps. First `before_rounding` bounds the exact result, in
// double. Then `rounded` takes the bounds to the result's format: exactly for an op that IEEE 754
// rounds to nearest, and outwards with some slack for the rest. NaN and the two zeros are followed
// apart from the bounds. Where in doubt a function here allows more, which can only lose a proof.
#include "prove/range/transfer.h"

#include <float.h>
#include <math.h>

enum {
    ANY_DIGITS = 8000,
    ANY_QUANTUM = -8000,
};

// Far more than the relative error of any approximation.
#define SLACK 0x1p-8

static int16_t clamp_count(int count) {
    return (int16_t)(count < ANY_QUANTUM ? ANY_QUANTUM : count > ANY_DIGITS ? ANY_DIGITS : count);
}

// The functions from here to `rounded` give a result before rounding. Its bounds have been rounded
// to double, so it must not be tidied.

static struct float_range inexact(double low, double high, bool nan) {
    return (struct float_range){.low = low,
                                .high = high,
                                .peak = fmax(fabs(low), fabs(high)),
                                .digits = ANY_DIGITS,
                                .quantum = ANY_QUANTUM,
                                .nan = nan,
                                .positive_zero = true,
                                .negative_zero = true};
}

static struct float_range sum(struct float_range a, struct float_range b, bool rounds_down) {
    double low = a.low + b.low;
    double high = a.high + b.high;
    bool may_cancel =
        (a.high == INFINITY && b.low == -INFINITY) || (a.low == -INFINITY && b.high == INFINITY);
    // Opposite infinities at an end leave the infinity that one operand is bound to be.
    struct float_range result = inexact(isnan(low) ? INFINITY : low, isnan(high) ? -INFINITY : high,
                                        a.nan || b.nan || may_cancel);
    result.peak = a.peak + b.peak;
    result.quantum = a.quantum < b.quantum ? a.quantum : b.quantum;
    if (a.peak == 0 || b.peak == 0) {
        result.digits = a.digits > b.digits ? a.digits : b.digits;
    } else if (isfinite(result.peak)) {
        result.digits = clamp_count(ilogb(result.peak) + 1 - result.quantum);
    }
    // IEEE 754: a sum is -0 only if both operands are, or if it is rounded down.
    result.negative_zero = rounds_down || (a.negative_zero && b.negative_zero);
    return result;
}

// A zero may stand for a number that underflowed in double, so -0 counts as less than +0.
static double lesser(double a, double b) {
    return a < b || (a == b && signbit(a)) ? a : b;
}

// Bounds a product or a quotient. A corner that is NaN, such as 0 * inf, has zeros beside it. The
// sign of a zero is the product of the signs.
static struct float_range from_corners(const double *corners, struct float_range a,
                                       struct float_range b) {
    struct float_range result = inexact(INFINITY, -INFINITY, a.nan || b.nan);
    for (int i = 0; i < 4; i++) {
        double corner = isnan(corners[i]) ? 0 : corners[i];

        result.low = lesser(result.low, corner);
        result.high = -lesser(-result.high, -corner);
    }
    result.positive_zero = (float_range_may_be_positive(a) && float_range_may_be_positive(b)) ||
                           (float_range_may_be_negative(a) && float_range_may_be_negative(b));
    result.negative_zero = (float_range_may_be_positive(a) && float_range_may_be_negative(b)) ||
                           (float_range_may_be_negative(a) && float_range_may_be_positive(b));
    return result;
}

static struct float_range product(struct float_range a, struct float_range b) {
    double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    struct float_range result = from_corners(corners, a, b);
    result.nan |= (a.low <= 0 && a.high >= 0 && float_range_has_infinity(b)) ||
                  (b.low <= 0 && b.high >= 0 && float_range_has_infinity(a));
    bool is_zero = a.peak == 0 || b.peak == 0;
    result.peak = is_zero ? 0 : a.peak * b.peak;
    result.quantum = clamp_count(a.quantum + b.quantum);
    bool only_scales = a.digits == 1 || b.digits == 1;
    result.digits = clamp_count(is_zero ? 0 : a.digits + b.digits - only_scales);
    return result;
}

// An approximate division may go through a reciprocal, which overflows or flushes near the ends of
// the format.
static struct float_range quotient(struct float_range a, struct float_range b,
                                   bool is_approximate) {
    bool may_vanish = is_approximate && b.peak > 0x1p100;
    bool may_overflow = is_approximate && fmin(fabs(b.low), fabs(b.high)) < 0x1p-100;
    if (may_overflow ||
        (may_vanish && (float_range_has_infinity(a) || (b.low < 0 && b.high > 0)))) {
        return inexact(-INFINITY, INFINITY, true);
    }
    double corners[] = {a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high};
    struct float_range result = from_corners(corners, a, b);
    bool may_be_zero = b.low <= 0 && b.high >= 0;
    if (may_be_zero || (float_range_has_infinity(a) && float_range_has_infinity(b))) {
        result.low = result.negative_zero ? -INFINITY : 0;
        result.high = result.positive_zero ? INFINITY : 0;
        result.nan = true;
    }
    // A finite number times a reciprocal that was flushed is a zero.
    if (may_vanish) {
        result.low = fmin(result.low, 0);
        result.high = fmax(result.high, 0);
        result.positive_zero = true;
        result.negative_zero = true;
    }
    return result;
}

// Far below the smallest subnormal every approximation gives +0.
static struct float_range exponential(struct float_range a, double (*function)(double),
                                      enum format format) {
    double high = function(a.high);
    if (a.high < -2000 || high < ldexp(1, float_range_least_quantum(format) - 8)) {
        struct float_range zero = float_range_of_value(0);
        zero.nan = a.nan;
        return zero;
    }
    struct float_range result = inexact(function(a.low), fmax(high, DBL_MIN), a.nan);
    result.low = result.low < 0x1p-100 ? 0 : result.low; // a backend may flush
    result.negative_zero = false;
    return result;
}

static struct float_range logarithm(struct float_range a, double (*function)(double)) {
    double low = a.low < 0x1p-100 ? -INFINITY : function(a.low) - SLACK;
    return inexact(low, function(fmax(a.high, DBL_MIN)) + SLACK, a.nan || a.low < 0);
}

static struct float_range root(struct float_range a) {
    struct float_range result =
        inexact(sqrt(fmax(a.low, 0)), sqrt(fmax(a.high, 0)), a.nan || a.low < 0);
    result.negative_zero = a.negative_zero;
    return result;
}

static struct float_range reciprocal_root(struct float_range a) {
    double low = a.high > 0 ? 1 / sqrt(a.high) : 0;
    double high = a.low > 0x1p-100 ? 1 / sqrt(a.low) : INFINITY;
    return inexact(float_range_may_be_negative(a) ? -INFINITY : low, high, a.nan || a.low < 0);
}

static struct float_range whole(struct float_range a, double (*function)(double)) {
    struct float_range result = a;
    result.low = function(a.low);
    result.high = function(a.high);
    result.peak = ceil(a.peak);
    result.quantum = a.quantum > 0 ? a.quantum : 0;
    result.positive_zero = float_range_may_be_positive(a);
    result.negative_zero = float_range_may_be_negative(a);
    return result;
}

static struct float_range magnitude(struct float_range a) {
    struct float_range result = a;
    result.low = fmax(0, fmax(a.low, -a.high));
    result.high = fmax(a.high, -a.low);
    result.positive_zero = true;
    result.negative_zero = false;
    return result;
}

static struct float_range remainder_of(struct float_range a, struct float_range b) {
    double bound = fmax(fabs(b.low), fabs(b.high));
    struct float_range result = float_range_hull(a, b);
    result.low = fmin(0, fmax(a.low, -bound));
    result.high = fmax(0, fmin(a.high, bound));
    result.digits = ANY_DIGITS;
    result.nan |= float_range_has_infinity(a) || (b.low <= 0 && b.high >= 0);
    result.positive_zero = float_range_may_be_positive(a);
    result.negative_zero = float_range_may_be_negative(a);
    return result;
}

// At least the larger lower bound, unless a NaN is passed over and leaves the other operand.
static struct float_range maximum(struct float_range a, struct float_range b, bool keeps_nan) {
    struct float_range result = float_range_hull(a, b);
    result.low = fmax(a.low, b.low);
    if (!keeps_nan) {
        result.low = fmin(result.low, fmin(a.nan ? b.low : INFINITY, b.nan ? a.low : INFINITY));
        result.nan = a.nan && b.nan;
    }
    return result;
}

// A value of the format below what any rounding, with that relative error, makes of `low`. A result
// that is not negative never becomes so.
static double bound_below(enum format format, double low, double slack) {
    if (low == 0 && !signbit(low)) {
        return 0;
    }
    double lowered = nextafter(isinf(low) ? low : low - fabs(low) * slack, -INFINITY);
    return codec_round(format, lowered, ROUND_NEGATIVE_INF);
}

// Adds the zeros that subnormals become. The subnormals stay, which is safe.
static struct float_range flushed(struct float_range a, enum format format) {
    double normal = codec_smallest_normal(format);
    if (a.low < normal && a.high > -normal) {
        a.positive_zero = float_range_may_be_positive(a);
        a.negative_zero = float_range_may_be_negative(a);
        a.low = fmin(a.low, 0);
        a.high = fmax(a.high, 0);
    }
    return a;
}

// Rounding to nearest is monotonic, and for one basic op rounding through double changes nothing.
static struct float_range rounded(struct float_range exact, enum format format, bool to_nearest,
                                  double slack) {
    const struct format_info *info = &format_table[format];
    bool may_saturate =
        exact.nan || float_range_has_infinity(exact) || exact.peak > codec_largest(format);
    if (!info->has_sign || (info->bits <= 8 && may_saturate)) {
        return float_range_of_format(format);
    }
    struct float_range result = exact;
    if (to_nearest) {
        result.low = codec_round(format, exact.low, ROUND_NEAREST_EVEN);
        result.high = codec_round(format, exact.high, ROUND_NEAREST_EVEN);
        result.peak = codec_round(format, exact.peak, ROUND_NEAREST_EVEN);
    } else if (!float_range_is_nan(exact)) {
        result.low = bound_below(format, exact.low, slack);
        result.high = -bound_below(format, -exact.high, slack);
        result.peak = -bound_below(format, -exact.peak, slack);
    }
    int quantum = float_range_least_quantum(format);
    result.peak = fmin(result.peak, codec_largest(format));
    result.digits =
        clamp_count(exact.digits <= info->fraction_bits ? exact.digits : info->fraction_bits + 1);
    result.quantum = clamp_count(exact.quantum > quantum ? exact.quantum : quantum);
    if (exact.peak > codec_largest(format)) {
        result.digits = clamp_count(info->fraction_bits + 1); // it may round to the largest value
        result.quantum = clamp_count(quantum);
    }
    if (exact.quantum < quantum) {
        result.positive_zero |= exact.high > 0;
        result.negative_zero |= exact.low < 0;
    }
    return float_range_tidy(result);
}

static struct float_range unrounded_product(struct float_range a, struct float_range b) {
    struct float_range exact = product(a, b);
    struct float_range result = rounded(exact, FORMAT_F64, false, 0);
    result.quantum = exact.quantum;
    return result;
}

static struct float_range before_rounding(const struct operation *operation,
                                          const struct float_range *x) {
    bool rounds_down = operation->rounding == ROUND_NEGATIVE_INF;
    switch (operation->opcode) {
    case IR_ADDF:
        return sum(x[0], x[1], rounds_down);
    case IR_MULF:
        return product(x[0], x[1]);
    case IR_DIVF:
        return quotient(x[0], x[1],
                        operation->rounding == ROUND_APPROX || operation->rounding == ROUND_FULL);
    case IR_FMA:
        return sum(unrounded_product(x[0], x[1]), x[2], rounds_down);
    case IR_SQRT:
        return root(x[0]);
    case IR_RSQRT:
        return reciprocal_root(x[0]);
    case IR_EXP:
    case IR_EXP2:
        return exponential(x[0], operation->opcode == IR_EXP ? exp : exp2, operation->format);
    case IR_LOG:
    case IR_LOG2:
        return logarithm(x[0], operation->opcode == IR_LOG ? log : log2);
    case IR_SIN:
    case IR_COS:
        return inexact(-1, 1, x[0].nan || float_range_has_infinity(x[0]));
    case IR_TANH:
        return inexact(-1, 1, x[0].nan);
    case IR_FLOOR:
    case IR_CEIL:
        return whole(x[0], operation->opcode == IR_FLOOR ? floor : ceil);
    case IR_ABSF:
        return magnitude(x[0]);
    case IR_REMF:
        return remainder_of(x[0], x[1]);
    case IR_MAXF:
        return maximum(x[0], x[1], operation->keeps_nan);
    case IR_MINF:
        return float_range_negate(
            maximum(float_range_negate(x[0]), float_range_negate(x[1]), operation->keeps_nan));
    case IR_FTOF:
    case IR_ITOF:
        return x[0];
    default:
        return inexact(-INFINITY, INFINITY, true);
    }
}

// Whether the op is one that IEEE 754 rounds correctly, with bounds that were worked out in one
// step.
static bool is_basic(enum ir_opcode opcode) {
    return opcode == IR_ADDF || opcode == IR_MULF || opcode == IR_DIVF || opcode == IR_SQRT ||
           opcode == IR_FTOF || opcode == IR_ITOF || opcode == IR_REMF;
}

static bool is_always_exact(enum ir_opcode opcode) {
    return opcode == IR_MAXF || opcode == IR_MINF || opcode == IR_ABSF || opcode == IR_FLOOR ||
           opcode == IR_CEIL;
}

// The values that every backend gives at zero and for a NaN.
static bool find_special(enum ir_opcode opcode, int count, const struct float_range *x,
                         struct float_range *result) {
    bool passes_nan = opcode != IR_MAXF && opcode != IR_MINF && opcode != IR_FPOWF &&
                      opcode != IR_FPOWI && opcode != IR_FTOF;
    for (int i = 0; i < count && passes_nan; i++) {
        if (float_range_is_nan(x[i])) {
            *result = x[i];
            return true;
        }
    }
    bool gives_one = opcode == IR_EXP || opcode == IR_EXP2;
    bool is_odd = opcode == IR_TAN || opcode == IR_SINH || opcode == IR_TANH || opcode == IR_SIN;
    *result = gives_one ? float_range_of_value(1) : x[0];
    return float_range_is_zero(x[0]) && (gives_one || is_odd);
}

// The least value of a * b + c, if a double holds that sum exactly at every corner; or else -inf.
static double least_multiply_add(struct float_range a, struct float_range b, double c) {
    double least = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double lhs = corner & 1 ? a.high : a.low;
        double rhs = corner & 2 ? b.high : b.low;
        double product = lhs * rhs;
        double total = product + c;
        bool underflows = fabs(product) < 0x1p-900 && lhs != 0 && rhs != 0;
        if (!isfinite(total) || underflows || fma(lhs, rhs, -product) != 0 ||
            total - product != c || total - c != product) {
            return -INFINITY;
        }
        least = fmin(least, total);
    }
    return least;
}

// `rounded` goes outwards even from a bound that needs no rounding, but no rounding mode passes a
// value of the format. This is what keeps 0.5 * x + 0.5 within [0, 1] for x in [-1, 1]. A function
// that is not rounded correctly keeps its slack, unless it is taken to stay within [-1, 1].
static struct float_range tightened(const struct operation *operation, const struct float_range *x,
                                    struct float_range result) {
    enum ir_opcode opcode = operation->opcode;
    bool is_bounded =
        operation->saturates && (opcode == IR_SIN || opcode == IR_COS || opcode == IR_TANH);
    double low = -1;
    double high = 1;
    if (opcode == IR_FMA) {
        low = least_multiply_add(x[0], x[1], x[2].low);
        high = -least_multiply_add(float_range_negate(x[0]), x[1], -x[2].high);
    } else if (!is_bounded) {
        return result;
    }
    result.low = fmax(result.low, codec_round(operation->format, low, ROUND_NEGATIVE_INF));
    result.high = fmin(result.high, codec_round(operation->format, high, ROUND_POSITIVE_INF));
    return float_range_tidy(result);
}

struct float_range transfer_op(struct operation *operation, const struct float_range *operands) {
    enum ir_opcode opcode = operation->opcode;
    enum format format = operation->format;
    int normal = ilogb(codec_smallest_normal(format));
    struct float_range x[3] = {operands[0]};
    int count = 0;
    bool meets_subnormal = false;
    for (; ir_op_table[opcode].roles[count]; count++) {
        x[count] = operation->flushes ? flushed(operands[count], format) : operands[count];
        meets_subnormal |= x[count].quantum < normal;
    }
    struct float_range special;
    if (find_special(opcode, count, x, &special)) {
        return special;
    }
    struct float_range exact = before_rounding(operation, x);
    // If all nonzero operands and results are normal, there is nothing to flush.
    operation->flushes &= meets_subnormal || exact.quantum < normal;
    bool is_exact =
        is_always_exact(opcode) || (opcode != IR_FMA && float_range_fits(exact, format));
    bool signs_zero = opcode == IR_ADDF && operation->rounding == ROUND_NEGATIVE_INF;
    // An exact result is the same in every rounding mode, except that x + -x rounded down is -0.
    if (is_exact && is_basic(opcode) && !signs_zero) {
        operation->rounding = ROUND_NEAREST_EVEN;
    }
    bool to_nearest = is_basic(opcode) && operation->rounding == ROUND_NEAREST_EVEN;
    double slack = opcode == IR_FMA ? 0 : SLACK;
    struct float_range result =
        is_exact ? float_range_tidy(exact) : rounded(exact, format, to_nearest, slack);
    result = tightened(operation, x, result);
    if (operation->flushes) {
        result.positive_zero |= result.high > 0;
        result.negative_zero |= result.low < 0;
        result = float_range_tidy(flushed(result, format));
    }
    return result;
}

struct float_range transfer_sum(struct operation operation, struct float_range each,
                                int64_t count) {
    enum format format = operation.format;
    if (float_range_is_nan(each)) {
        return each;
    }
    if (operation.flushes || operation.rounding != ROUND_NEAREST_EVEN) {
        return float_range_of_format(format);
    }
    // Each addition grows a sum by at most this fraction, in whatever order they are made.
    double error = ldexp(1, -format_table[format].fraction_bits);
    double growth = (double)count * pow(1 + error, (double)count + 1);
    struct float_range total = inexact(each.low < 0 ? each.low * growth : each.low,
                                       each.high > 0 ? each.high * growth : each.high, each.nan);
    total.peak = each.peak == 0 ? 0 : each.peak * growth;
    total.quantum = each.quantum;
    total.negative_zero = each.negative_zero;
    total = rounded(total, format, true, 0);
    total.nan |= total.low == -INFINITY && total.high == INFINITY;
    return total;
}

struct float_range transfer_products(struct operation operation, struct float_range accumulator,
                                     struct float_range each, int64_t count) {
    if (float_range_is_nan(each) || float_range_is_nan(accumulator)) {
        return float_range_of_value(NAN);
    }
    // The matrix unit may cut each step short at the accumulator's last place, which costs no more
    // than the products and a part of the accumulator. One that dwarfs them stays as it is.
    double reach = 4 * (double)count * fmax(fabs(each.low), fabs(each.high));
    double loss = fmin(accumulator.peak, reach * 0x1p24) * SLACK;
    struct float_range change = inexact(each.low < 0 || accumulator.low < 0 ? -reach - loss : 0,
                                        reach + loss, each.nan || float_range_has_infinity(each));
    change.quantum = each.quantum;
    struct float_range total = sum(accumulator, change, false);
    total.low = fmin(total.low, 0);
    total.high = fmax(total.high, 0);
    total.nan |= reach > codec_largest(operation.format);
    // `fast_acc` cuts a small negative sum to -0. A bound that holds zero holds any other cut.
    total.negative_zero |= operation.rounding == ROUND_ZERO && total.low < 0;
    return rounded(total, operation.format, true, 0);
}
