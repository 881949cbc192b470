// Elementary functions. An f32 result is worked out in f64 and rounded once, so it is all but
// always the correctly rounded one. The exponentials, which kernels lean on, are vector code.
#include "exec/cpu/ops/floats.h"

#include <math.h>

// Adding this to a small double leaves the nearest integer in its low bits.
#define INTEGER_SHIFT 0x1.8p52

// e^r - 1 for |r| <= ln(2) / 2, by its Taylor series, to about 2^-40.
INLINED double series(double r) {
    double square = r * r;
    double low = 1.0 / 2 + r * (1.0 / 6) + square * (1.0 / 24 + r * (1.0 / 120));
    double high = 1.0 / 720 + r * (1.0 / 5040) +
                  square * (1.0 / 40320 + r * (1.0 / 362880) + square * (1.0 / 3628800));
    return r + square * (low + square * square * high);
}

// 2^t less `one`, which is 0 or 1. Past 200 either way, no f32 tells the difference.
INLINED double power_of_two(double t, double one) {
    t = t < -200 ? -200 : t;
    t = t > 200 ? 200 : t;
    double shifted = t + INTEGER_SHIFT;
    double scale = codec_double((codec_double_bits(shifted) + 1023) << 52);
    return (scale - one) + scale * series((t - (shifted - INTEGER_SHIFT)) * M_LN2);
}

INLINED float hyperbolic_tangent(float x) {
    double grown = power_of_two(fabsf(x) * (2 * M_LOG2E), 1);
    return copysignf((float)(grown / (grown + 2)), x);
}

// A device's approximation is good to about 2^-17, and is x itself near zero.
INLINED float coarse_tangent(float x) {
    uint32_t bits = (real_bits(hyperbolic_tangent(x)) + 0x40) & ~0x7fU;
    return fabsf(x) >= 0x1p-12F ? real_single(bits) : x;
}

#define FUNCTION(mnemonic, ...) FLOAT_LOOPS(mnemonic, __VA_ARGS__) FLOAT_OP(mnemonic)

// clang-format off
FUNCTION(rsqrt, 1 / sqrt((double)x));
FUNCTION(log, log((double)x));
FUNCTION(log2, log2((double)x));
FUNCTION(sin, sin((double)x));
FUNCTION(cos, cos((double)x));
FUNCTION(tan, tan((double)x));
FUNCTION(sinh, sinh((double)x));
FUNCTION(cosh, cosh((double)x));
FUNCTION(atan2, atan2((double)x, (double)y));
FUNCTION(fpowf, pow((double)x, (double)y));

F32_LOOP(exp_f32, power_of_two(x * M_LOG2E, 0))
F32_LOOP(exp_approximate, power_of_two(x * (float)M_LOG2E, 0))
F64_LOOP(exp_f64, exp(x))
F32_LOOP(exp2_f32, power_of_two(x, 0))
F64_LOOP(exp2_f64, exp2(x))
F32_LOOP(tanh_f32, hyperbolic_tangent(x))
F32_LOOP(tanh_approximate, coarse_tangent(x))
F64_LOOP(tanh_f64, tanh(x))

FLOAT_OP_WITH(exp, .approximate = exp_approximate);
FLOAT_OP(exp2);
FLOAT_OP_WITH(tanh, .approximate = tanh_approximate);
// clang-format on

// An f64 holds the product or quotient of two f32s closely enough to round it rightly.
static double rounded(double value, bool is_double) {
    return is_double ? value : (float)value;
}

// As a device does it: by squaring, each product rounded, and a reciprocal last.
static double integer_power(double base, int64_t exponent, bool is_double) {
    double power = 1;
    for (uint64_t left = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent; left; left /= 2) {
        power = left & 1 ? rounded(power * base, is_double) : power;
        base = rounded(base * base, is_double);
    }
    return exponent < 0 ? rounded(1 / power, is_double) : power;
}

static void run_fpowi(struct block *block, const struct instruction *instruction) {
    enum format format = instruction->results->type->format;
    enum format exponents = instruction->operands[1].type->format;
    for (size_t i = 0; i < block_lanes(block, instruction); i++) {
        double base = real_load(format, block_operand(block, instruction, 0), i);
        uint64_t exponent = format_load(exponents, block_operand(block, instruction, 1), i);
        double power =
            integer_power(base, format_signed(exponents, exponent), format == FORMAT_F64);
        format_store(format, block_result(block, instruction, 0), i,
                     codec_encode(format, power, ROUND_NEAREST_EVEN));
    }
}

const struct semantics cpu_fpowi = {.run = run_fpowi};
