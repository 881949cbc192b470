#include "numeric/codec.h"

#include <math.h>

enum {
    F64_FRACTION_BITS = 52,
    F64_BIAS = 1023,
};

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

// The exponent of the smallest normal value. With no fraction there are no subnormals and no zero.
static int lowest_exponent(const struct format_info *info) {
    return (info->fraction_bits > 0) - bias(info);
}

static double magnitude_value(const struct format_info *info, uint64_t magnitude) {
    if (info->fraction_bits > 0 && magnitude >> info->fraction_bits == 0) {
        return ldexp((double)magnitude, lowest_exponent(info) - info->fraction_bits);
    }
    uint64_t rebias = (uint64_t)(F64_BIAS - bias(info)) << F64_FRACTION_BITS;
    return codec_double((magnitude << (F64_FRACTION_BITS - info->fraction_bits)) + rebias);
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

// `rest` is the part of one step that rounding drops, in units of 2^-64.
static bool rounds_up(enum rounding rounding, bool negative, bool odd, uint64_t rest) {
    const uint64_t half = UINT64_C(1) << 63;
    switch (rounding) {
    case ROUND_ZERO:
    case ROUND_INT_TO_ZERO:
        return false;
    case ROUND_NEGATIVE_INF:
        return negative && rest > 0;
    case ROUND_POSITIVE_INF:
        return !negative && rest > 0;
    case ROUND_NEAREST_AWAY:
        return rest >= half;
    default:
        return rest > half - odd;
    }
}

// The magnitude for digits * 2^scale.
static uint64_t round_magnitude(const struct format_info *info, bool negative, uint64_t digits,
                                int scale, enum rounding rounding) {
    if (digits == 0) {
        return 0;
    }
    int zeros = __builtin_clzll(digits);
    digits <<= zeros;
    int binade = scale + 63 - zeros - lowest_exponent(info);
    int dropped = 63 - info->fraction_bits + (binade < 0 ? -binade : 0);
    uint64_t steps = dropped < 64 ? digits >> dropped : 0;
    uint64_t rest = dropped <= 64 ? digits << (64 - dropped) : 1;
    steps += rounds_up(rounding, negative, steps & 1, rest);
    uint64_t magnitude = (binade < 0 ? 0 : (uint64_t)binade << info->fraction_bits) + steps;
    if (info->fraction_bits == 0 && magnitude > 0) {
        magnitude--;
    }
    if (magnitude <= largest_magnitude(info)) {
        return magnitude;
    }
    bool overflows = info->has_infinity && rounds_up(rounding, negative, false, UINT64_MAX);
    return largest_magnitude(info) + overflows;
}

static uint64_t assemble(const struct format_info *info, bool negative, uint64_t magnitude) {
    return (uint64_t)negative << (info->bits - 1) | magnitude << padding(info);
}

uint64_t codec_encode(enum format format, double value, enum rounding rounding) {
    const struct format_info *info = &format_table[format];
    if (isnan(value)) {
        return assemble(info, false, all_ones(info));
    }
    bool negative = info->has_sign && signbit(value);
    if (isinf(value)) {
        return assemble(info, negative, largest_magnitude(info) + info->has_infinity);
    }
    uint64_t digits = codec_double_bits(fabs(value));
    int binade = (int)(digits >> F64_FRACTION_BITS);
    binade -= binade > 0;
    digits -= (uint64_t)binade << F64_FRACTION_BITS;
    int scale = binade + 1 - F64_BIAS - F64_FRACTION_BITS;
    return assemble(info, negative, round_magnitude(info, negative, digits, scale, rounding));
}

// Of the formats that conversions saturate, only f8E5M2 could hold an infinity.
static uint64_t saturate(enum format format, uint64_t bits) {
    return bits - (format == FORMAT_E5M2 && isinf(codec_decode(format, bits)));
}

uint64_t codec_convert(enum format format, double value, enum rounding rounding) {
    return saturate(format, codec_encode(format, value, rounding));
}

uint64_t codec_convert_integer(enum format format, uint64_t integer, bool is_signed,
                               enum rounding rounding) {
    const struct format_info *info = &format_table[format];
    bool below_zero = is_signed && integer >> 63;
    bool negative = below_zero && info->has_sign;
    uint64_t magnitude =
        round_magnitude(info, negative, below_zero ? -integer : integer, 0, rounding);
    return saturate(format, assemble(info, negative, magnitude));
}

double codec_largest(enum format format) {
    return magnitude_value(&format_table[format], largest_magnitude(&format_table[format]));
}

double codec_smallest_normal(enum format format) {
    return ldexp(1, lowest_exponent(&format_table[format]));
}
