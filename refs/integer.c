// Arithmetic on i32, which wraps. In the comments >> shifts in the sign and >>> shifts in zeros.
#include <string.h>

#include "refs/ref.h"

static uint32_t shift_signed(uint32_t x, int count) {
    return (uint32_t)(ref_wrap(x, 32) >> count);
}

static uint32_t rainbow_round(uint32_t h, uint32_t k1, uint32_t k2, uint32_t k3) {
    h *= k1;
    h ^= h >> 15;
    h += k2;
    h ^= shift_signed(h, 13);
    h *= k3;
    return h ^ h >> 16;
}

// x[n] -> out[n]; rounds, k1, k2, k3
// Each round does h *= k1; h ^= h >>> 15; h += k2; h ^= h >> 13; h *= k3; h ^= h >>> 16.
REFERENCE(rainbow) {
    int64_t n = ref_size(ref, "n");
    int64_t rounds = ref_rounds(ref, "rounds");
    uint32_t k1 = (uint32_t)ref_integer(ref, "k1");
    uint32_t k2 = (uint32_t)ref_integer(ref, "k2");
    uint32_t k3 = (uint32_t)ref_integer(ref, "k3");
    const int64_t *x = ref_int_in(ref, 0, n);
    int64_t *out = ref_int_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        ref_heed_stop(ref);
        uint32_t h = (uint32_t)x[i];
        for (int64_t round = 0; round < rounds; round++) {
            h = rainbow_round(h, k1, k2, k3);
        }
        out[i] = ref_wrap(h, 32);
    }
}

static uint32_t bits_as_f32(int64_t value) {
    float real = (float)value;
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static int64_t fold_integer_ops(int64_t a, int64_t b) {
    int64_t d = b | 1;
    uint64_t ua = (uint32_t)a;
    uint64_t ub = (uint32_t)b;
    uint64_t terms[] = {
        a + b,                        // addi
        a - b,                        // subi
        a * b,                        // muli
        ua * ub >> 32,                // mulhii
        a / d,                        // divi signed
        a % d,                        // remi signed
        ua / (ub | 1),                // divi unsigned
        ua % (ub | 1),                // remi unsigned
        a > b ? a : b,                // maxi signed
        ua < ub ? ua : ub,            // mini unsigned
        a < 0 ? -a : a,               // absi
        -b,                           // negi
        ua & ub,                      // andi
        ua | ub,                      // ori
        ua ^ ub,                      // xori
        ua << 3,                      // shli
        a >> 5,                       // shri signed
        ua >> 7,                      // shri unsigned
        a < b,                        // cmpi signed, exti unsigned
        ua <= ub ? a : 7,             // cmpi unsigned, select
        ref_wrap(a, 8),               // trunci to i8, exti signed
        ub & 0xffff,                  // trunci to i16, exti unsigned
        bits_as_f32(a),               // itof signed to f32, bitcast
        (int64_t)((double)b * 0.375), // itof signed to f64, mulf, ftoi signed
    };
    uint64_t h = 0;
    for (size_t t = 0; t < sizeof terms / sizeof *terms; t++) {
        h = 31 * h + terms[t];
    }
    return ref_wrap(h, 32);
}

// a[n], b[n] -> out[n]
// h = 31 h + term from h = 0, over the 24 terms of fold_integer_ops, which divide by b | 1.
REFERENCE(int_ops) {
    int64_t n = ref_size(ref, "n");
    const int64_t *a = ref_int_in(ref, 0, n);
    const int64_t *b = ref_int_in(ref, 1, n);
    int64_t *out = ref_int_out(ref, 2, n);
    for (int64_t i = 0; i < n; i++) {
        ref_require(ref, a[i] != INT32_MIN || (b[i] | 1) != -1, "-2^31 / -1 overflows");
        out[i] = fold_integer_ops(ref_wrap(a[i], 32), ref_wrap(b[i], 32));
    }
}

const struct builtin_reference integer_references[] = {
    {"rainbow", rainbow},
    {"int_ops", int_ops},
    {NULL, NULL},
};
