#include "exec/cpu/real.h"

enum {
    HALF_REBIAS = (127 - 15) << 23,
    SINGLE_INFINITY = 0x7f800000,
};

INLINED float from_half(uint32_t bits) {
    uint32_t magnitude = bits & 0x7fff;
    uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 2 * HALF_REBIAS : HALF_REBIAS);
    uint32_t subnormal = real_bits((float)(int32_t)magnitude * 0x1p-24F);
    return real_single((magnitude < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
}

// An e4m3 is an f16 with another bias, and with numbers where that has infinities.
INLINED float from_e4m3(uint32_t bits) {
    float value = from_half((bits & 0x80) << 8 | (bits & 0x7f) << 7) * 0x1p8F;
    return (bits & 0x7f) == 0x7f ? real_single(INT32_MAX) : value;
}

// Drops low bits, rounding to nearest even.
INLINED uint32_t shortened(uint32_t bits, int dropped) {
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

INLINED uint32_t to_half(float value) {
    uint32_t magnitude = real_bits(value) & INT32_MAX;
    // Adding 0.5 leaves the last bit worth 2^-24, so the host rounds a subnormal for us.
    uint32_t subnormal = real_bits(real_single(magnitude) + 0.5F) - real_bits(0.5F);
    uint32_t normal = shortened(magnitude - HALF_REBIAS, 13);
    normal = normal < 0x7c00 ? normal : 0x7c00;
    uint32_t bits = magnitude < HALF_REBIAS + (1 << 23) ? subnormal : normal;
    return magnitude > SINGLE_INFINITY ? 0x7fff : bits | (real_bits(value) >> 16 & 0x8000);
}

LANE_LOOP(widen_f16, uint16_t, float, from_half(x))
LANE_LOOP(widen_bf16, uint16_t, uint32_t, (uint32_t)x << 16)
LANE_LOOP(widen_tf32, uint32_t, uint32_t, x >> 13 << 13)
LANE_LOOP(widen_e5m2, uint8_t, float, from_half((uint32_t)x << 8))
LANE_LOOP(widen_e4m3, uint8_t, float, from_e4m3(x))
LANE_LOOP(narrow_f16, float, uint16_t, to_half(x))
LANE_LOOP(narrow_bf16, float, uint16_t, x != x ? 0x7fff : shortened(real_bits(x), 16))
LANE_LOOP(narrow_tf32, float, uint32_t, x != x ? 0x7fffe000 : shortened(real_bits(x), 13) << 13)
LANE_LOOP(keep_f32, float, float, real_canonical_single(x))

static const struct {
    lane_loop *widen;
    lane_loop *narrow;
} fast_forms[FORMAT_COUNT] = {
    [FORMAT_E4M3] = {widen_e4m3, NULL},        [FORMAT_E5M2] = {widen_e5m2, NULL},
    [FORMAT_F16] = {widen_f16, narrow_f16},    [FORMAT_BF16] = {widen_bf16, narrow_bf16},
    [FORMAT_TF32] = {widen_tf32, narrow_tf32}, [FORMAT_F32] = {keep_f32, keep_f32},
};

void real_widen(enum format format, size_t count, float *restrict out, const void *lanes) {
    if (fast_forms[format].widen) {
        fast_forms[format].widen(count, out, lanes, lanes, lanes);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        out[i] = (float)codec_decode(format, format_load(format, lanes, i));
    }
}

void real_narrow(enum format format, enum rounding rounding, size_t count, void *restrict out,
                 const float *values) {
    if (format == FORMAT_F32 || (fast_forms[format].narrow && rounding == ROUND_NEAREST_EVEN)) {
        fast_forms[format].narrow(count, out, values, values, values);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        format_store(format, out, i, codec_convert(format, values[i], rounding));
    }
}

double real_load(enum format format, const void *lanes, size_t index) {
    switch (format) {
    case FORMAT_F64:
        return codec_double(lane_load(lanes, 8, index));
    case FORMAT_F32:
        return real_single((uint32_t)lane_load(lanes, 4, index));
    case FORMAT_F16:
        return from_half((uint32_t)lane_load(lanes, 2, index));
    default:
        return codec_decode(format, format_load(format, lanes, index));
    }
}
