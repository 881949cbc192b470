// Private to src/exec/cpu. Lanes of every float format as the host's floats. These are fast forms
// of numeric/codec.h, and give its answers.
#pragma once

#include "exec/cpu/lanes.h"
#include "numeric/codec.h"

INLINED uint32_t real_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINED float real_single(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Hosts differ in the NaN that they compute, so every result goes through one of these.
INLINED float real_canonical_single(float value) {
    return value != value ? real_single(INT32_MAX) : value;
}

INLINED double real_canonical_double(double value) {
    return value != value ? codec_double(INT64_MAX) : value;
}

// A subnormal becomes the zero of its sign.
INLINED float real_flushed(float value) {
    uint32_t bits = real_bits(value);
    return real_single(bits & 0x7f800000 ? bits : bits & 0x80000000);
}

// For any float format but f64. Widening is exact, and narrowing rounds once.
void real_widen(enum format format, size_t count, float *restrict out, const void *lanes);
void real_narrow(enum format format, enum rounding rounding, size_t count, void *restrict out,
                 const float *values);

// One lane of any float format.
double real_load(enum format format, const void *lanes, size_t index);
