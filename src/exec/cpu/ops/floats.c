// The float ops that IEEE 754 defines exactly, and their approximate forms.
#include "exec/cpu/ops/floats.h"

#include <fenv.h>
#include <float.h>
#include <tgmath.h>

static int host_mode(enum rounding rounding) {
    switch (rounding) {
    case ROUND_ZERO:
        return FE_TOWARDZERO;
    case ROUND_NEGATIVE_INF:
        return FE_DOWNWARD;
    case ROUND_POSITIVE_INF:
        return FE_UPWARD;
    default:
        return FE_TONEAREST;
    }
}

// The lane loop is called through a pointer, so the compiler cannot move its work out of the mode.
static void call_rounded(const struct instruction *instruction, size_t count, void *out,
                         const void *const *inputs) {
    int last = instruction->operand_count - 1;
    int mode = host_mode(instruction->attrs[IR_ATTR_ROUNDING]);
    if (mode != FE_TONEAREST) {
        fesetround(mode);
    }
    instruction->loop(count, out, inputs[0], inputs[last > 0], inputs[last]);
    if (mode != FE_TONEAREST) {
        fesetround(FE_TONEAREST);
    }
}

static void run_directed(struct block *block, const struct instruction *instruction) {
    fesetround(host_mode(instruction->attrs[IR_ATTR_ROUNDING]));
    block_run_lanes(block, instruction);
    fesetround(FE_TONEAREST);
}

F32_LOOP(flush, real_flushed(x))

VECTORISED static bool has_least_normal(const float *lanes, size_t count) {
    uint32_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= fabs(lanes[i]) == FLT_MIN;
    }
    return any;
}

// A result is tiny if it would be so with no lower limit on the exponent, even where the coarser
// rounding of subnormals brings it up to the smallest normal. To find out, the op is done again
// at twice the scale.
static void flush_rounded_up(const struct instruction *instruction, size_t count, float *results,
                             const void *const *inputs) {
    enum ir_opcode opcode = instruction->opcode;
    if ((opcode != IR_MULF && opcode != IR_DIVF && opcode != IR_FMA) ||
        !has_least_normal(results, count)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (fabs(results[i]) != FLT_MIN) {
            continue;
        }
        float x = 2 * ((const float *)inputs[0])[i];
        float y = ((const float *)inputs[1])[i];
        float z = opcode == IR_FMA ? 2 * ((const float *)inputs[2])[i] : 0;
        float doubled;
        call_rounded(instruction, 1, &doubled, (const void *[]){&x, &y, &z});
        results[i] = fabs(doubled) < 2 * FLT_MIN ? copysign(0.0F, results[i]) : results[i];
    }
}

// For 16-bit lanes, and for f32 lanes that are flushed. Rounding twice does no harm: not in one
// direction, nor to nearest, where f32 has more than twice the bits.
static void run_staged(struct block *block, const struct instruction *instruction) {
    enum format format = instruction->results->type->format;
    enum rounding rounding = instruction->attrs[IR_ATTR_ROUNDING];
    size_t size = format_size(format);
    size_t lanes = block_lanes(block, instruction);
    float staged[4][LANE_CHUNK];
    const void *inputs[3] = {staged[0], staged[1], staged[2]};
    for (size_t done = 0; done < lanes; done += LANE_CHUNK) {
        size_t count = lanes - done < LANE_CHUNK ? lanes - done : LANE_CHUNK;
        for (int i = 0; i < instruction->operand_count; i++) {
            const uint8_t *input = (uint8_t *)block_operand(block, instruction, i) + done * size;
            if (format == FORMAT_F32) {
                flush(count, staged[i], input, input, input);
            } else {
                real_widen(format, count, staged[i], input);
            }
        }
        call_rounded(instruction, count, staged[3], inputs);
        uint8_t *out = (uint8_t *)block_result(block, instruction, 0) + done * size;
        if (format == FORMAT_F32) {
            flush_rounded_up(instruction, count, staged[3], inputs);
            flush(count, out, staged[3], staged[3], staged[3]);
        } else {
            real_narrow(format, host_mode(rounding) == FE_TONEAREST ? ROUND_NEAREST_EVEN : rounding,
                        count, out, staged[3]);
        }
    }
}

static lane_loop *choose_loop(const struct float_op *op, enum format format,
                              enum rounding rounding) {
    if (format == FORMAT_F64) {
        return op->f64;
    }
    if (rounding == ROUND_APPROX && op->approximate) {
        return op->approximate;
    }
    if (rounding == ROUND_FULL && op->full) {
        return op->full;
    }
    if (format != FORMAT_F32 && rounding == ROUND_NEAREST_EVEN && op->before_narrowing) {
        return op->before_narrowing;
    }
    return op->f32;
}

void float_prepare(struct lowering *lowering, struct instruction *instruction) {
    (void)lowering;
    const struct float_op *forms = instruction->detail;
    enum format format = instruction->results->type->format;
    enum rounding rounding = instruction->attrs[IR_ATTR_ROUNDING];
    forms = instruction->attrs[IR_ATTR_PROPAGATE_NAN] ? forms->propagating : forms;
    instruction->loop = choose_loop(forms, format, rounding);
    if (format != FORMAT_F64 && (format != FORMAT_F32 || instruction->attrs[IR_ATTR_FLUSH])) {
        instruction->run = run_staged;
    } else {
        instruction->run = host_mode(rounding) == FE_TONEAREST ? block_run_lanes : run_directed;
    }
}

// x * y + z, rounded to the neighbour whose last bit is set unless it is exact. Such a float
// rounds to any narrower format as the exact sum would. The product of two floats is exact.
INLINED float fma_to_odd(float x, float y, float z) {
    double product = (double)x * y;
    double sum = product + z;
    double z_part = sum - product;
    double lost = (product - (sum - z_part)) + (z - z_part);
    float rounded = (float)sum;
    double rest = (sum - rounded) + lost;
    uint32_t bits = real_bits(rounded);
    uint32_t is_inexact = (fabs(rounded) < INFINITY) & (rest != 0);
    uint32_t is_too_far = is_inexact & ((rest < 0) ^ (bits >> 31));
    return real_single((bits - is_too_far) | is_inexact);
}

// A device multiplies by a reciprocal. Its full-range form first scales both operands so that the
// reciprocal is a normal number.
INLINED float divide_fully(float x, float y) {
    float scale = fabs(y) > 0x1p126F ? 0.25F : fabs(y) < 0x1p-126F ? 0x1p24F : 1;
    return x * scale * (1 / (y * scale));
}

INLINED float root_toward_zero(float x) {
    float root = sqrt(x);
    return real_single(real_bits(root) - ((double)root * root > x));
}

// Of two zeros the positive is the greater. These give y if x is a NaN, and x if y is.
#define IS_NEGATIVE(x) (copysign((lane)1, x) < 0)
#define GREATER_OF(x, y) ((y) > (x) || (x) != (x) || ((x) == (y) && IS_NEGATIVE(x)) ? (y) : (x))
#define LESSER_OF(x, y) ((y) < (x) || (x) != (x) || ((x) == (y) && IS_NEGATIVE(y)) ? (y) : (x))

// clang-format off
FLOAT_LOOPS(absf, fabs(x))
FLOAT_LOOPS(negf, -x)
FLOAT_LOOPS(ceil, ceil(x))
FLOAT_LOOPS(floor, floor(x))
FLOAT_LOOPS(addf, x + y)
FLOAT_LOOPS(subf, x - y)
FLOAT_LOOPS(mulf, x * y)
FLOAT_LOOPS(divf, x / y)
FLOAT_LOOPS(fma, fma(x, y, z))
FLOAT_LOOPS(remf, fmod(x, y))
FLOAT_LOOPS(sqrt, sqrt(x))
FLOAT_LOOPS(maxf, GREATER_OF(x, y))
FLOAT_LOOPS(minf, LESSER_OF(x, y))
FLOAT_LOOPS(maximum, x != x || y != y ? x + y : GREATER_OF(x, y))
FLOAT_LOOPS(minimum, x != x || y != y ? x + y : LESSER_OF(x, y))
F32_LOOP(fma_odd, fma_to_odd(x, y, z))
F32_LOOP(divide_approximate, fabs(y) > 0x1p126F ? x * copysign(0.0F, y) : divide_fully(x, y))
F32_LOOP(divide_full, divide_fully(x, y))
F32_LOOP(root_approximate, root_toward_zero(x))

static const struct float_op maximum = {.f32 = maximum_f32, .f64 = maximum_f64};
static const struct float_op minimum = {.f32 = minimum_f32, .f64 = minimum_f64};

FLOAT_OP(absf);
FLOAT_OP(negf);
FLOAT_OP(ceil);
FLOAT_OP(floor);
FLOAT_OP(addf);
FLOAT_OP(subf);
FLOAT_OP(mulf);
FLOAT_OP(remf);
FLOAT_OP_WITH(divf, .approximate = divide_approximate, .full = divide_full);
FLOAT_OP_WITH(fma, .before_narrowing = fma_odd);
FLOAT_OP_WITH(sqrt, .approximate = root_approximate);
FLOAT_OP_WITH(maxf, .propagating = &maximum);
FLOAT_OP_WITH(minf, .propagating = &minimum);
// clang-format on
