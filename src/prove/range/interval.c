// Interval analysis on integers, paired with a known-bits analysis as in LLVM. `ones` has a bit for
// each bit that may be set, so a clear bit is known to be 0. Each function is a transfer function:
// its result holds every value that the operation can give on members of its operands. Bounds
// saturate at WIDE_LIMIT, which stands for no bound, so 128 bits never overflow.
#include "prove/range/interval.h"

__extension__ typedef unsigned __int128 wide_bits;

wide wide_floor_divide(wide a, wide divisor) {
    wide quotient = a / divisor;
    return quotient * divisor > a ? quotient - 1 : quotient;
}

wide wide_gcd(wide a, wide b) {
    a = wide_abs(a);
    b = wide_abs(b);
    while (b > 1) {
        if (wide_is_power_of_two(b)) {
            return (a | b) & -(a | b);
        }
        wide rest = a % b;
        a = b;
        b = rest;
    }
    return b ? 1 : a;
}

// Sets every bit below the highest one of a number that is not negative.
static wide smear(wide a) {
    uint64_t top = (uint64_t)(a >> 64);
    if (top) {
        return (wide)(UINT64_MAX >> __builtin_clzll(top)) << 64 | UINT64_MAX;
    }
    return a ? UINT64_MAX >> __builtin_clzll((uint64_t)a) : 0;
}

// The lowest bit that is set, and all those above it.
static wide_bits from_lowest(wide ones) {
    return (wide_bits)ones | -(wide_bits)ones;
}

struct interval interval_between(wide low, wide high) {
    struct interval result = {wide_saturate(low), wide_saturate(high), -1};
    if (interval_is_single(result)) {
        result.ones = low;
    } else if (low >= 0 && high >= 0 && high < WIDE_LIMIT) {
        result.ones = smear(high);
    }
    return result;
}

struct interval interval_of_reading(enum format format, bool is_signed) {
    wide half = (wide)1 << (format_bits(format) - 1);
    return is_signed ? interval_between(-half, half - 1) : interval_between(0, 2 * half - 1);
}

struct interval interval_of_format(enum format format) {
    return interval_of_reading(format, format != FORMAT_I1);
}

struct interval interval_add(struct interval a, struct interval b) {
    struct interval sum = interval_between(
        a.low <= -WIDE_LIMIT || b.low <= -WIDE_LIMIT ? -WIDE_LIMIT : a.low + b.low,
        a.high >= WIDE_LIMIT || b.high >= WIDE_LIMIT ? WIDE_LIMIT : a.high + b.high);
    // With no bit in common a sum is an OR. Otherwise only the trailing zeros that both share
    // remain.
    bool may_carry = (a.ones & b.ones) != 0;
    sum.ones &= may_carry ? (wide)from_lowest(a.ones | b.ones) : a.ones | b.ones;
    return sum;
}

// A power of two shifts the bits. Otherwise the counts of trailing zeros add up.
static wide product_ones(struct interval a, struct interval b) {
    if (interval_is_single(b) && wide_is_power_of_two(b.low)) {
        return (wide)((wide_bits)a.ones * (wide_bits)b.low);
    }
    return (wide) - (from_lowest(a.ones) * from_lowest(b.ones));
}

// A product is monotonic in each operand, so its extremes lie at the corners.
struct interval interval_multiply(struct interval a, struct interval b) {
    wide corners[] = {wide_multiply(b.low, a.low), wide_multiply(b.low, a.high),
                      wide_multiply(b.high, a.low), wide_multiply(b.high, a.high)};
    struct interval product = interval_between(
        wide_min(wide_min(corners[0], corners[1]), wide_min(corners[2], corners[3])),
        wide_max(wide_max(corners[0], corners[1]), wide_max(corners[2], corners[3])));
    product.ones &= product_ones(a, b);
    return product;
}

struct interval interval_divide(struct interval a, struct interval divisor) {
    wide least = wide_max(divisor.low, 1);
    wide most = wide_max(divisor.high, 1);
    wide low = a.low <= -WIDE_LIMIT ? a.low : wide_floor_divide(a.low, a.low < 0 ? least : most);
    wide high =
        a.high >= WIDE_LIMIT ? a.high : wide_floor_divide(a.high, a.high < 0 ? most : least);
    if (divisor.low < 1 || divisor.high >= WIDE_LIMIT) {
        return interval_between(wide_min(low, 0), wide_max(high, 0));
    }
    struct interval quotient = interval_between(low, high);
    // Dividing by a power of two is an arithmetic shift, of the known bits too.
    if (least == most && wide_is_power_of_two(least) && interval_is_bounded(a)) {
        quotient.ones &= wide_floor_divide(a.ones, least);
    }
    return quotient;
}

struct interval interval_hull(struct interval a, struct interval b) {
    return (struct interval){wide_min(a.low, b.low), wide_max(a.high, b.high), a.ones | b.ones};
}

struct interval interval_meet(struct interval a, struct interval b) {
    struct interval both = interval_between(wide_max(a.low, b.low), wide_min(a.high, b.high));
    both.ones &= a.ones & b.ones;
    // With the sign bit clear, a value lies between 0 and all of its possible bits.
    if (both.ones >= 0 && interval_is_bounded(both)) {
        both.low = wide_max(both.low, 0);
        both.high = wide_min(both.high, both.ones);
    }
    return both;
}

struct interval interval_of_bits(struct interval a, struct interval b) {
    struct interval both = interval_hull(a, b);
    wide high = smear(wide_max(both.high, -both.low - 1));
    return interval_between(both.low < 0 ? -high - 1 : 0, high);
}
