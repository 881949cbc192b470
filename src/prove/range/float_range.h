// A float range is the abstract value of interval analysis on floats: bounds, which special values
// may occur, and how many bits the finite values need. The last shows that an op or a conversion is
// exact. Floats are values here, so one that is exact in two formats is the same in both.
#pragma once

#include "ir/op.h"
#include "numeric/codec.h"
#include "prove/range/interval.h"

// Has no padding, since terms are hashed by their bytes.
struct float_range {
    double low; // of the values that are not NaN; above `high` if there are none
    double high;
    double peak;     // no finite value is larger in magnitude
    int16_t digits;  // nor has more significant bits
    int16_t quantum; // and each is a whole multiple of 2 to this power
    bool nan;
    bool positive_zero;
    bool negative_zero;
    bool spare;
};

// What a lanewise op does. Has no padding either.
struct operation {
    uint8_t opcode;
    uint8_t format; // of the result
    uint8_t source; // the format of the first operand, where the result depends on it
    uint8_t rounding;
    bool is_signed;
    bool flushes;
    bool keeps_nan;
    bool saturates; // a conversion does; or `sin`, `cos` or `tanh` is taken to stay within [-1, 1]
};

// How a comparison of two floats may come out.
enum ordering {
    ORDERING_LESS = 1 << 0,
    ORDERING_EQUAL = 1 << 1,
    ORDERING_GREATER = 1 << 2,
    ORDERING_NONE = 1 << 3,
};

struct float_range float_range_of_value(double value);
struct float_range float_range_of_format(enum format format);
// The values of a format between two ends, which may be infinite.
struct float_range float_range_between(enum format format, double low, double high);
// The exact values of these integers.
struct float_range float_range_of_interval(struct interval interval);
struct float_range float_range_hull(struct float_range a, struct float_range b);
struct float_range float_range_negate(struct float_range a);
// Draws the conclusions that each field allows of the others.
struct float_range float_range_tidy(struct float_range a);

bool float_range_within(struct float_range inner, struct float_range outer);
// Whether converting to the format changes no value.
bool float_range_fits(struct float_range a, enum format format);
unsigned float_range_orderings(struct float_range a, struct float_range b);

// The orderings of the same two floats, taken the other way round.
static inline unsigned float_range_mirror(unsigned orderings) {
    return (orderings & (ORDERING_EQUAL | ORDERING_NONE)) |
           (orderings & ORDERING_LESS ? ORDERING_GREATER : 0) |
           (orderings & ORDERING_GREATER ? ORDERING_LESS : 0);
}

static inline bool float_range_has_zero(struct float_range a) {
    return a.positive_zero || a.negative_zero;
}

static inline bool float_range_is_zero(struct float_range a) {
    return !a.nan && a.low == 0 && a.high == 0;
}

static inline bool float_range_is_nan(struct float_range a) {
    return a.low > a.high;
}

static inline bool float_range_is_single(struct float_range a) {
    return !a.nan && a.low == a.high && !(a.positive_zero && a.negative_zero);
}

static inline bool float_range_may_be_negative(struct float_range a) {
    return a.low < 0 || a.negative_zero;
}

static inline bool float_range_may_be_positive(struct float_range a) {
    return a.high > 0 || a.positive_zero;
}

bool float_range_has_infinity(struct float_range a);
// The exponent of a format's smallest subnormal.
int float_range_least_quantum(enum format format);
