// What is known of a float: its bounds, its special values and how many bits it needs. Floats are
// values, so one that is exact in two formats is the same in both.
#pragma once

#include "ir/op.h"
#include "numeric/codec.h"
#include "prove/interval.h"

// Has no padding, since terms are hashed by their bytes.
struct spread {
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
    bool saturates;
};

// How a comparison of two floats may come out.
enum ordering {
    ORDERING_LESS = 1 << 0,
    ORDERING_EQUAL = 1 << 1,
    ORDERING_GREATER = 1 << 2,
    ORDERING_NONE = 1 << 3,
};

struct spread spread_of_value(double value);
struct spread spread_of_format(enum format format);
// The values of a format between two ends, which may be infinite.
struct spread spread_between(enum format format, double low, double high);
// The exact values of these integers.
struct spread spread_of_interval(struct interval interval);
struct spread spread_hull(struct spread a, struct spread b);
struct spread spread_negate(struct spread a);
// Draws the conclusions that each field allows of the others.
struct spread spread_tidy(struct spread a);

bool spread_within(struct spread inner, struct spread outer);
// Whether converting to the format changes no value.
bool spread_fits(struct spread a, enum format format);
unsigned spread_orderings(struct spread a, struct spread b);

// The orderings of the same two floats, taken the other way round.
static inline unsigned spread_mirror(unsigned orderings) {
    return (orderings & (ORDERING_EQUAL | ORDERING_NONE)) |
           (orderings & ORDERING_LESS ? ORDERING_GREATER : 0) |
           (orderings & ORDERING_GREATER ? ORDERING_LESS : 0);
}

static inline bool spread_has_zero(struct spread a) {
    return a.positive_zero || a.negative_zero;
}

static inline bool spread_is_zero(struct spread a) {
    return !a.nan && a.low == 0 && a.high == 0;
}

static inline bool spread_is_nan(struct spread a) {
    return a.low > a.high;
}

static inline bool spread_is_single(struct spread a) {
    return !a.nan && a.low == a.high && !(a.positive_zero && a.negative_zero);
}

static inline bool spread_may_be_negative(struct spread a) {
    return a.low < 0 || a.negative_zero;
}

static inline bool spread_may_be_positive(struct spread a) {
    return a.high > 0 || a.positive_zero;
}

bool spread_has_infinity(struct spread a);
// The exponent of a format's smallest subnormal.
int spread_least_quantum(enum format format);
