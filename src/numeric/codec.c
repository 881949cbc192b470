#include "numeric/codec.h"

#include <math.h>

static int bias(const struct format_info *info) {
    return (1 << (info->exponent_bits - 1)) - 1;
}

// The unused low bits of tf32.
static int padding(const struct format_info *info) {
    return info->bits - info->has_sign - info->exponent_bits - info->fraction_bits;
}

// Magnitudes are exponent and fraction together, and sort as their values do.
static uint64_t all_ones(const struct format_info *info) {
    return (UINT64_C(1) << (info->exponent_bits + info->fraction_bits)) - 1;
}

static uint64_t largest_magnitude(const struct format_info *info) {
    if (info->has_infinity) {
        return all_ones(info) - (UINT64_C(1) << info->fraction_bits);
    }
    return all_ones(info) - info->has_nan;
}

static double magnitude_value(const struct format_info *info, uint64_t magnitude) {
    int exponent = (int)(magnitude >> info->fraction_bits);
    uint64_t one = UINT64_C(1) << info->fraction_bits;
    uint64_t fraction = magnitude & (one - 1);
    // With no fraction there are no subnormals and no zero.
    if (exponent == 0 && info->fraction_bits > 0) {
        return ldexp((double)fraction, 1 - bias(info) - info->fraction_bits);
    }
    return ldexp((double)(one + fraction), exponent - bias(info) - info->fraction_bits);
}

double codec_decode(enum format format, uint64_t bits) {
    const struct format_info *info = &format_table[format];
    uint64_t magnitude = (bits >> padding(info)) & all_ones(info);
    double value = NAN;
    if (magnitude <= largest_magnitude(info)) {
        value = magnitude_value(info, magnitude);
    } else if (info->has_infinity && magnitude == largest_magnitude(info) + 1) {
        value = INFINITY;
    }
    return info->has_sign && (bits >> (info->bits - 1) & 1) ? -value : value;
}

static bool rounds_up(enum rounding rounding, bool negative, bool odd, double rest) {
    switch (rounding) {
    case ROUND_ZERO:
    case ROUND_INT_TO_ZERO:
        return false;
    case ROUND_NEGATIVE_INF:
        return negative && rest > 0;
    case ROUND_POSITIVE_INF:
        return !negative && rest > 0;
    case ROUND_NEAREST_AWAY:
        return rest >= 0.5;
    default:
        return rest > 0.5 || (rest == 0.5 && odd);
    }
}

static uint64_t round_magnitude(const struct format_info *info, double value,
                                enum rounding rounding) {
    bool negative = signbit(value);
    int lowest = (info->fraction_bits > 0) - bias(info);
    int exponent = value == 0 || ilogb(value) < lowest ? lowest : ilogb(value);
    double scaled = ldexp(fabs(value), info->fraction_bits - exponent);
    uint64_t steps = (uint64_t)scaled;
    steps += rounds_up(rounding, negative, steps & 1, scaled - (double)steps);
    uint64_t magnitude = ((uint64_t)(exponent - lowest) << info->fraction_bits) + steps;
    if (info->fraction_bits == 0 && magnitude > 0) {
        magnitude--;
    }
    if (magnitude <= largest_magnitude(info)) {
        return magnitude;
    }
    return largest_magnitude(info) + (info->has_infinity && rounds_up(rounding, negative, 0, 1));
}

uint64_t codec_encode(enum format format, double value, enum rounding rounding) {
    const struct format_info *info = &format_table[format];
    if (isnan(value)) {
        return all_ones(info) << padding(info);
    }
    uint64_t magnitude = isinf(value) ? largest_magnitude(info) + info->has_infinity
                                      : round_magnitude(info, value, rounding);
    uint64_t sign = info->has_sign && signbit(value);
    return sign << (info->bits - 1) | magnitude << padding(info);
}

double codec_largest(enum format format) {
    return magnitude_value(&format_table[format], largest_magnitude(&format_table[format]));
}

double codec_smallest_normal(enum format format) {
    const struct format_info *info = &format_table[format];
    return ldexp(1, (info->fraction_bits > 0) - bias(info));
}
