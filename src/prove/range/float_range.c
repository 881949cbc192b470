#include "prove/range/float_range.h"

#include <float.h>
#include <math.h>

enum {
    QUANTUM_OF_ZERO = 4000, // zero is a multiple of every power
};

static int significant_bits(double value, int *quantum) {
    int exponent;
    uint64_t bits = (uint64_t)ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    int digits = DBL_MANT_DIG - __builtin_ctzll(bits);
    *quantum = exponent - digits;
    return digits;
}

struct float_range float_range_tidy(struct float_range a) {
    if (a.low > a.high) {
        a.low = INFINITY;
        a.high = -INFINITY;
    }
    a.low += 0.0; // the flags hold a zero's sign
    a.high += 0.0;
    if (a.low > 0 || a.high < 0) {
        a.positive_zero = false;
        a.negative_zero = false;
    }
    bool has_finite = a.low < INFINITY && a.high > -INFINITY;
    a.peak = has_finite ? fmin(a.peak, fmax(fabs(a.low), fabs(a.high))) : 0;
    if (a.peak == 0) {
        a.digits = 0;
        a.quantum = QUANTUM_OF_ZERO;
    } else if (a.low == a.high) {
        int quantum;
        a.digits = (int16_t)significant_bits(a.low, &quantum);
        a.quantum = (int16_t)quantum;
    } else if (isfinite(a.peak)) {
        // The bits of a value lie between the top one of `peak` and 2^quantum.
        a.digits = (int16_t)fmax(0, fmin(a.digits, ilogb(a.peak) + 1 - a.quantum));
    }
    return a;
}

struct float_range float_range_of_value(double value) {
    if (isnan(value)) {
        return float_range_tidy((struct float_range){.low = 1, .high = 0, .nan = true});
    }
    return float_range_tidy((struct float_range){.low = value,
                                                 .high = value,
                                                 .peak = INFINITY,
                                                 .positive_zero = !signbit(value),
                                                 .negative_zero = signbit(value) != 0});
}

int float_range_least_quantum(enum format format) {
    return ilogb(codec_smallest_normal(format)) - format_table[format].fraction_bits;
}

struct float_range float_range_between(enum format format, double low, double high) {
    // Memory may hold a tf32 whose low bits are set.
    format = format == FORMAT_TF32 ? FORMAT_F32 : format;
    double largest = codec_largest(format);
    double end = format_table[format].has_infinity ? INFINITY : largest;
    return float_range_tidy((struct float_range){
        .low = fmax(low, format_table[format].has_sign ? -end : 0),
        .high = fmin(high, end),
        .peak = largest,
        .digits = (int16_t)(format_table[format].fraction_bits + 1),
        .quantum = (int16_t)float_range_least_quantum(format),
        .positive_zero = true,
        .negative_zero = true,
    });
}

struct float_range float_range_of_format(enum format format) {
    struct float_range all = float_range_between(format, -INFINITY, INFINITY);
    all.nan = format_table[format].has_nan;
    return all;
}

static double bound_outwards(wide bound, double away) {
    if (wide_abs(bound) >= WIDE_LIMIT) {
        return away;
    }
    double near = (double)bound;
    return (wide)near == bound ? near : nextafter(near, away);
}

struct float_range float_range_of_interval(struct interval interval) {
    uint64_t ones = (uint64_t)interval.ones;
    return float_range_tidy(
        (struct float_range){.low = bound_outwards(interval.low, -INFINITY),
                             .high = bound_outwards(interval.high, INFINITY),
                             .peak = INFINITY,
                             .digits = 128,
                             .quantum = (int16_t)(ones ? __builtin_ctzll(ones) : 0),
                             .positive_zero = true});
}

struct float_range float_range_hull(struct float_range a, struct float_range b) {
    return (struct float_range){.low = fmin(a.low, b.low),
                                .high = fmax(a.high, b.high),
                                .peak = fmax(a.peak, b.peak),
                                .digits = a.digits > b.digits ? a.digits : b.digits,
                                .quantum = a.quantum < b.quantum ? a.quantum : b.quantum,
                                .nan = a.nan || b.nan,
                                .positive_zero = a.positive_zero || b.positive_zero,
                                .negative_zero = a.negative_zero || b.negative_zero};
}

struct float_range float_range_negate(struct float_range a) {
    struct float_range negated = a;
    negated.low = 0.0 - a.high;
    negated.high = 0.0 - a.low;
    negated.positive_zero = a.negative_zero;
    negated.negative_zero = a.positive_zero;
    return negated;
}

bool float_range_within(struct float_range inner, struct float_range outer) {
    return inner.low >= outer.low && inner.high <= outer.high && inner.peak <= outer.peak &&
           inner.digits <= outer.digits && inner.quantum >= outer.quantum &&
           inner.nan <= outer.nan && inner.positive_zero <= outer.positive_zero &&
           inner.negative_zero <= outer.negative_zero;
}

bool float_range_has_infinity(struct float_range a) {
    return a.low == -INFINITY || a.high == INFINITY;
}

bool float_range_fits(struct float_range a, enum format format) {
    const struct format_info *info = &format_table[format];
    bool keeps_specials = info->bits > 8; // conversions to the smallest formats may saturate
    return info->has_sign && a.digits <= info->fraction_bits + 1 &&
           a.quantum >= float_range_least_quantum(format) && a.peak <= codec_largest(format) &&
           (keeps_specials || !(a.nan || float_range_has_infinity(a)));
}

unsigned float_range_orderings(struct float_range a, struct float_range b) {
    unsigned orderings = a.nan || b.nan ? ORDERING_NONE : 0;
    if (float_range_is_nan(a) || float_range_is_nan(b)) {
        return orderings;
    }
    orderings |= a.low < b.high ? ORDERING_LESS : 0;
    orderings |= a.high > b.low ? ORDERING_GREATER : 0;
    orderings |= a.low <= b.high && b.low <= a.high ? ORDERING_EQUAL : 0;
    return orderings;
}
