// The ranges of float ops, against the host's own f32 arithmetic.
#include "base/list.h"
#include "base/random.h"
#include "prove/range/transfer.h"
#include "tests/prove/differential.h"
#include "tests/support/unit.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

enum {
    ROUNDS = 60000,
    SAMPLES = 3,
};

static const float edges[] = {0,       0x1p-149F,       0x1p-127F, FLT_MIN,  0x1p-70F, 0.1F, 0.5F,
                              1,       1 + FLT_EPSILON, 1.5F,      3,        88,       110,  255,
                              0x1p24F, 0x1p70F,         FLT_MAX,   INFINITY, NAN};
static const enum ir_opcode opcodes[] = {
    IR_ADDF,  IR_MULF, IR_DIVF, IR_FMA,  IR_SQRT, IR_RSQRT, IR_REMF, IR_MAXF, IR_MINF, IR_ABSF,
    IR_FLOOR, IR_CEIL, IR_EXP,  IR_EXP2, IR_LOG,  IR_LOG2,  IR_SIN,  IR_COS,  IR_TANH};
static const int host_roundings[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

static float flushed(struct operation operation, float value) {
    return operation.flushes && fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static float larger(struct operation operation, float a, float b) {
    if (isnan(a) || isnan(b)) {
        return operation.keeps_nan ? NAN : fmaxf(a, b);
    }
    return a > b || (a == b && signbit(b)) ? a : b;
}

static float evaluate(struct operation operation, const volatile float *x) {
    static float (*const functions[IR_OPCODE_COUNT])(float) = {
        [IR_SQRT] = sqrtf, [IR_ABSF] = fabsf, [IR_FLOOR] = floorf, [IR_CEIL] = ceilf,
        [IR_EXP] = expf,   [IR_EXP2] = exp2f, [IR_LOG] = logf,     [IR_LOG2] = log2f,
        [IR_SIN] = sinf,   [IR_COS] = cosf,   [IR_TANH] = tanhf};
    switch (operation.opcode) {
    case IR_ADDF:
        return x[0] + x[1];
    case IR_MULF:
        return x[0] * x[1];
    case IR_DIVF:
        // An approximate division multiplies by a reciprocal, which is flushed.
        return operation.rounding == ROUND_APPROX
                   ? x[0] * flushed((struct operation){.flushes = true}, 1 / x[1])
                   : x[0] / x[1];
    case IR_FMA:
        return fmaf(x[0], x[1], x[2]);
    case IR_RSQRT:
        return 1 / sqrtf(x[0]);
    case IR_REMF:
        return fmodf(x[0], x[1]);
    case IR_MAXF:
        return larger(operation, x[0], x[1]);
    case IR_MINF:
        return -larger(operation, -x[0], -x[1]);
    default:
        return functions[operation.opcode](x[0]);
    }
}

static float on_host(struct operation operation, const float *operands) {
    volatile float x[3];
    for (int i = 0; i < 3; i++) {
        x[i] = flushed(operation, operands[i]);
    }
    fesetround(operation.rounding == ROUND_APPROX ? FE_TONEAREST
                                                  : host_roundings[operation.rounding]);
    volatile float result = evaluate(operation, x);
    fesetround(FE_TONEAREST);
    return flushed(operation, result);
}

static float draw_edge(struct random *random) {
    float edge = edges[random_between(random, 0, COUNT_OF(edges) - 1)];
    return random_between(random, 0, 2) ? edge : -edge;
}

static struct operation draw_operation(struct random *random) {
    enum ir_opcode opcode = opcodes[random_between(random, 0, COUNT_OF(opcodes) - 1)];
    struct operation operation = {.opcode = (uint8_t)opcode, .format = FORMAT_F32};
    bool rounds =
        ir_find_attr_use(opcode, IR_ATTR_FLUSH) && ir_find_attr_use(opcode, IR_ATTR_ROUNDING);
    operation.rounding = rounds ? (uint8_t)random_between(random, 0, 3) : ROUND_NEAREST_EVEN;
    operation.flushes = ir_find_attr_use(opcode, IR_ATTR_FLUSH) && !random_between(random, 0, 3);
    operation.keeps_nan = random_between(random, 0, 1);
    operation.saturates =
        (opcode == IR_SIN || opcode == IR_COS || opcode == IR_TANH) && random_between(random, 0, 1);
    if (opcode == IR_DIVF && random_between(random, 0, 1)) {
        operation.rounding = ROUND_APPROX;
    }
    return operation;
}

static void a_result_lies_within_its_range_and_needs_no_attribute_that_was_taken_off(void **state) {
    (void)state;
    struct random random = {1};
    for (unsigned round = 0; round < ROUNDS * differential_effort(); round++) {
        struct operation operation = draw_operation(&random);
        float samples[3][SAMPLES];
        struct float_range ranges[3];
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < SAMPLES; j++) {
                samples[i][j] =
                    j && random_between(&random, 0, 1) ? samples[i][0] : draw_edge(&random);
                struct float_range own = float_range_of_value(samples[i][j]);
                ranges[i] = j ? float_range_hull(ranges[i], own) : own;
            }
        }
        struct operation simpler = operation;
        struct float_range range = transfer_op(&simpler, ranges);
        for (int pick = 0; pick < SAMPLES * SAMPLES * SAMPLES; pick++) {
            float x[] = {samples[0][pick % SAMPLES], samples[1][pick / SAMPLES % SAMPLES],
                         samples[2][pick / SAMPLES / SAMPLES]};
            struct float_range result = float_range_of_value(on_host(operation, x));
            if (!float_range_within(result, range) ||
                !float_range_within(float_range_of_value(on_host(simpler, x)), result)) {
                fail_msg("round %u: %s(%a, %a, %a), rounding %d, flush %d gives %a", round,
                         ir_op_table[operation.opcode].mnemonic, x[0], x[1], x[2],
                         operation.rounding, operation.flushes, on_host(operation, x));
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_lies_within_its_range_and_needs_no_attribute_that_was_taken_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
