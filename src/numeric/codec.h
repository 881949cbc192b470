// Float formats to and from double, which holds every value of each of them exactly.
#pragma once

#include "numeric/format.h"

// Numbered as in bytecode. The codec treats APPROX and FULL as NEAREST_EVEN, and INT_TO_ZERO as
// ZERO.
enum rounding {
    ROUND_NEAREST_EVEN,
    ROUND_ZERO,
    ROUND_NEGATIVE_INF,
    ROUND_POSITIVE_INF,
    ROUND_APPROX,
    ROUND_FULL,
    ROUND_INT_TO_ZERO,
    ROUND_NEAREST_AWAY,
};

// The host's double and its bits. They are always inlined, for the sake of vectorised loops.
__attribute__((always_inline)) static inline double codec_double(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

__attribute__((always_inline)) static inline uint64_t codec_double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

double codec_decode(enum format format, uint64_t bits);

// Rounds once. A format with no infinity saturates, and one with no NaN gives its largest value
// for a NaN. A format with no sign takes the absolute value, and f8E8M0FNU, which has no zero,
// gives 2^-127 for anything smaller. Every NaN becomes the positive one whose other bits are all
// set.
uint64_t codec_encode(enum format format, double value, enum rounding rounding);

// What ftof gives: as codec_encode, except that f8E5M2 saturates too, even an infinity.
uint64_t codec_convert(enum format format, double value, enum rounding rounding);
// What itof gives, with one rounding. A signed integer must be extended to 64 bits.
uint64_t codec_convert_integer(enum format format, uint64_t integer, bool is_signed,
                               enum rounding rounding);

// The largest finite value, and the smallest normal one.
double codec_largest(enum format format);
double codec_smallest_normal(enum format format);

static inline double codec_round(enum format format, double value, enum rounding rounding) {
    return codec_decode(format, codec_encode(format, value, rounding));
}
