// What is known of an integer: its bounds, and which of its bits may be set. Integers are
// mathematical ones, so nothing here wraps.
#pragma once

#include "numeric/format.h"

__extension__ typedef __int128 wide;

// A bound that reaches this stands for no bound.
#define WIDE_LIMIT ((wide)1 << 120)

struct interval {
    wide low;
    wide high;
    wide ones; // in two's complement
};

struct interval interval_between(wide low, wide high);
// The values of an integer format, which are signed; those of i1 are 0 and 1.
struct interval interval_of_format(enum format format);
// The numbers that the bits of a format stand for, read one way.
struct interval interval_of_reading(enum format format, bool is_signed);
struct interval interval_add(struct interval a, struct interval b);
struct interval interval_multiply(struct interval a, struct interval b);
// Rounds down. A divisor below 1 gives 0.
struct interval interval_divide(struct interval a, struct interval divisor);
struct interval interval_hull(struct interval a, struct interval b);
// Of two things known of one integer.
struct interval interval_meet(struct interval a, struct interval b);
// Every integer that needs no more bits than those of `a` and `b` do.
struct interval interval_of_bits(struct interval a, struct interval b);

static inline struct interval interval_any(void) {
    return (struct interval){-WIDE_LIMIT, WIDE_LIMIT, -1};
}

static inline bool interval_within(struct interval inner, struct interval outer) {
    return inner.low >= outer.low && inner.high <= outer.high;
}

static inline bool interval_is_bounded(struct interval a) {
    return a.low > -WIDE_LIMIT && a.high < WIDE_LIMIT;
}

static inline bool interval_is_single(struct interval a) {
    return a.low == a.high && interval_is_bounded(a);
}

static inline wide wide_min(wide a, wide b) {
    return a < b ? a : b;
}

static inline wide wide_max(wide a, wide b) {
    return a > b ? a : b;
}

static inline wide wide_abs(wide a) {
    return a < 0 ? -a : a;
}

static inline bool wide_is_power_of_two(wide a) {
    return a > 0 && (a & (a - 1)) == 0;
}

static inline wide wide_saturate(wide a) {
    return wide_max(-WIDE_LIMIT, wide_min(a, WIDE_LIMIT));
}

// Saturates at WIDE_LIMIT.
static inline wide wide_multiply(wide a, wide b) {
    if (a == (int32_t)a && b == (int64_t)b) {
        return (wide)(int64_t)a * (int64_t)b;
    }
    wide product;
    if (__builtin_mul_overflow(a, b, &product)) {
        return (a < 0) != (b < 0) ? -WIDE_LIMIT : WIDE_LIMIT;
    }
    return wide_saturate(product);
}

// The divisor is positive.
wide wide_floor_divide(wide a, wide divisor);
wide wide_gcd(wide a, wide b);
