// References that show the width and the encoding of one element type. A packed i32 word holds
// eight 4-bit lanes, with lane 0 in its low bits.
#include <math.h>
#include <string.h>

#include "refs/ref.h"

// a[n], b[n] -> out[n]
// (a + b) a - b, rounded to out's type after each step.
REFERENCE(f16_ops) {
    int64_t n = ref_size(ref, "n");
    const double *a = ref_in(ref, 0, n);
    const double *b = ref_in(ref, 1, n);
    double *out = ref_out(ref, 2, n);
    for (int64_t i = 0; i < n; i++) {
        double sum = ref_round_as(ref, 2, a[i] + b[i]);
        out[i] = ref_round_as(ref, 2, sum * a[i]) - b[i];
    }
}

static void integer_segments(struct ref *ref, int bits, int64_t (*fourth)(uint64_t a)) {
    int64_t n = ref_size(ref, "n");
    const int64_t *a = ref_int_in(ref, 0, n);
    const int64_t *b = ref_int_in(ref, 1, n);
    int64_t *out = ref_int_out(ref, 2, 5, n);
    for (int64_t i = 0; i < n; i++) {
        double real = (double)a[i];
        ref_require(ref, real < 0x1p63, "an element of a rounds to 2^63, which is not an i64");
        out[i] = ref_wrap((uint64_t)a[i] + (uint64_t)b[i], bits);
        out[n + i] = ref_wrap((uint64_t)a[i] - (uint64_t)b[i], bits);
        out[2 * n + i] = ref_wrap((uint64_t)a[i] * (uint64_t)b[i], bits);
        out[3 * n + i] = fourth(a[i]);
        out[4 * n + i] = (int64_t)real;
    }
}

static int64_t shift_both_ways(uint64_t a) {
    return ref_wrap(a << 3, 16) >> 2;
}

// a[n], b[n] -> out[5, n]
// a + b, a - b, a b, (a << 3) >> 2 with the sign shifted in, and a through f64. All wrap as i16.
REFERENCE(dtype_i16) {
    integer_segments(ref, 16, shift_both_ways);
}

static int64_t add_past_i32(uint64_t a) {
    return ref_wrap(a + (UINT64_C(1) << 32), 64);
}

// a[n], b[n] -> out[5, n]
// a + b, a - b, a b and a + 2^32, wrapping as i64; then a through f64, which rounds beyond 2^53.
REFERENCE(dtype_i64) {
    integer_segments(ref, 64, add_past_i32);
}

static int64_t nibble_at(const int64_t *words, int64_t lane) {
    return words[lane / 8] >> 4 * (lane % 8) & 15;
}

// a[n], b[n] -> out[5, n]
// n counts i32 words. By nibble: a + b, a >> 1 signed, a >> 1 unsigned, a b, and a in the even
// lanes with b in the odd ones.
REFERENCE(dtype_i4) {
    int64_t n = ref_size(ref, "n");
    const int64_t *a = ref_int_in(ref, 0, n);
    const int64_t *b = ref_int_in(ref, 1, n);
    int64_t *out = ref_int_out(ref, 2, 5, n);
    for (int64_t lane = 0; lane < 8 * n; lane++) {
        int64_t x = nibble_at(a, lane);
        int64_t y = nibble_at(b, lane);
        int64_t results[] = {x + y, ref_wrap(x, 4) >> 1, x >> 1, x * y, lane % 2 ? y : x};
        for (int segment = 0; segment < 5; segment++) {
            int64_t *word = &out[segment * n + lane / 8];
            *word = ref_wrap(*word | (results[segment] & 15) << 4 * (lane % 8), 32);
        }
    }
}

// a[n] -> out[2, n]
// The i32 words of a, twice.
REFERENCE(pack_roundtrip) {
    int64_t n = ref_size(ref, "n");
    const int64_t *a = ref_int_in(ref, 0, n);
    int64_t *out = ref_int_out(ref, 1, 2, n);
    for (int64_t i = 0; i < 2 * n; i++) {
        out[i] = a[i % n];
    }
}

static double leading_bit(double x) {
    return isfinite(x) && x != 0 ? copysign(ldexp(1, ilogb(x)), x) : x;
}

// x[n], y[n] -> out[2, n]
// x widened, then y rounded to x's type, to nearest even. For f8E8M0FNU, y is rounded to f32 and
// then toward zero, as ftof allows no nearest mode there. The 8-bit types saturate.
REFERENCE(dtype_convert) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n);
    const double *y = ref_in(ref, 1, n);
    double *out = ref_out(ref, 2, 2, n);
    bool is_scale = strcmp(ref_buffer(ref, 0)->type, "f8E8M0FNU") == 0;
    bool is_e5m2 = strcmp(ref_buffer(ref, 0)->type, "f8E5M2") == 0;
    for (int64_t i = 0; i < n; i++) {
        double value = is_scale ? leading_bit(ref_round(ref, "f32", y[i])) : y[i];
        if (is_e5m2 && fabs(value) > 57344) {
            value = copysign(57344, value);
        }
        out[i] = x[i];
        out[n + i] = ref_round_as(ref, 0, value);
    }
}

// x[cdiv(n, 8)], y[n] -> out[2, n]
// The nibbles of the i32 words x read as f4E2M1FN, then y rounded to that type, to nearest even.
REFERENCE(dtype_e2m1) {
    static const double magnitudes[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
    int64_t n = ref_size(ref, "n");
    const int64_t *x = ref_int_in(ref, 0, ref_cdiv(n, 8));
    const double *y = ref_in(ref, 1, n);
    double *out = ref_out(ref, 2, 2, n);
    for (int64_t i = 0; i < n; i++) {
        int64_t nibble = nibble_at(x, i);
        out[i] = nibble & 8 ? -magnitudes[nibble & 7] : magnitudes[nibble];
        out[n + i] = ref_round(ref, "f4E2M1FN", y[i]);
    }
}

const struct builtin_reference dtype_references[] = {
    {"f16_ops", f16_ops},
    {"dtype_i16", dtype_i16},
    {"dtype_i64", dtype_i64},
    {"dtype_i4", dtype_i4},
    {"pack_roundtrip", pack_roundtrip},
    {"dtype_convert", dtype_convert},
    {"dtype_e2m1", dtype_e2m1},
    {NULL, NULL},
};
