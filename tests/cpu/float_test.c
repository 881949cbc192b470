// Float ops on random bit patterns and on edge values, against MPFR.
#include "tests/cpu/rig.h"

#include "base/heap.h"
#include "numeric/codec.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum {
    LANES = 1024,
    EDGES = 8, // the first EDGES^2 lanes pair each edge value with each
};

typedef int oracle(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

struct check {
    const char *op; // in terms of %a, %b and %c, up to the colon
    oracle *oracle;
    enum format from;
    enum format to;
    mpfr_rnd_t rounding;
    bool flushes;
    const char *data; // a generator; random bits if NULL
    uint64_t ulps;
};

static const struct {
    const char *name;
    mpfr_rnd_t mode;
} roundings[] = {{"nearest_even", MPFR_RNDN},
                 {"zero", MPFR_RNDZ},
                 {"negative_inf", MPFR_RNDD},
                 {"positive_inf", MPFR_RNDU}};

static const enum format formats[] = {FORMAT_F16, FORMAT_BF16, FORMAT_F32, FORMAT_F64};

#define UNARY(name)                                                                                \
    static int by_##name(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z, mpfr_rnd_t m) {  \
        (void)y;                                                                                   \
        (void)z;                                                                                   \
        return mpfr_##name(r, x, m);                                                               \
    }
#define BINARY(name)                                                                               \
    static int by_##name(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z, mpfr_rnd_t m) {  \
        (void)z;                                                                                   \
        return mpfr_##name(r, x, y, m);                                                            \
    }

// clang-format off
UNARY(set) UNARY(abs) UNARY(neg) UNARY(sqrt) UNARY(rec_sqrt) UNARY(rint_ceil) UNARY(rint_floor)
UNARY(exp) UNARY(exp2) UNARY(log) UNARY(log2) UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinh)
UNARY(cosh) UNARY(tanh)
BINARY(add) BINARY(sub) BINARY(mul) BINARY(div) BINARY(fmod) BINARY(max) BINARY(min) BINARY(atan2)
BINARY(pow)

static double flushed(const struct check *check, double value) {
    return check->flushes && fabs(value) < 0x1p-126 ? copysign(0, value) : value;
}
// clang-format on

// MPFR works in the result's own precision and exponent range, so it rounds exactly once.
static double expected(const struct check *check, const double *operands) {
    const struct format_info *info = &format_table[check->to];
    mpfr_t values[4];
    for (int i = 0; i < 3; i++) {
        mpfr_init2(values[i], 64);
        mpfr_set_d(values[i], flushed(check, operands[i]), MPFR_RNDN);
    }
    mpfr_init2(values[3], info->fraction_bits + 1);
    int inexact = check->oracle(values[3], values[0], values[1], values[2], check->rounding);
    bool is_flushed = check->flushes && fabs(mpfr_get_d(values[3], MPFR_RNDZ)) < 0x1p-126;
    mpfr_exp_t top = 1 << (info->exponent_bits - 1);
    mpfr_set_emax(top);
    mpfr_set_emin(3 - top - info->fraction_bits);
    inexact = mpfr_check_range(values[3], inexact, check->rounding);
    mpfr_subnormalize(values[3], inexact, check->rounding);
    mpfr_set_emax(mpfr_get_emax_max());
    mpfr_set_emin(mpfr_get_emin_min());
    double result = mpfr_get_d(values[3], MPFR_RNDN);
    mpfr_clears(values[0], values[1], values[2], values[3], NULL);
    return is_flushed ? copysign(0, result) : result;
}

static char *describe_data(const struct check *check, int operand) {
    if (check->data) {
        return heap_format("{%s}", check->data);
    }
    double tiny = codec_smallest_normal(check->from);
    double edges[EDGES] = {0, -0.0, 1, -1, tiny / 2, -tiny, codec_largest(check->from), 3};
    struct buffer text = {0};
    buffer_text(&text, "{bits: random, set: {");
    for (int i = 0; i < EDGES * EDGES; i++) {
        buffer_format(&text, "%d: %.17e, ", i, edges[operand == 1 ? i / EDGES : i % EDGES]);
    }
    if (format_table[check->from].has_infinity) {
        buffer_format(&text, "%d: .nan, 70: .inf, 71: %s.inf, ", 64 + operand, operand ? "-" : "");
    }
    buffer_text(&text, "72: 2}}");
    return text.data;
}

static void run_check(struct rig *rig, const struct check *check) {
    const char *from = format_name(check->from);
    const char *to = format_name(check->to);
    struct buffer body = {0};
    struct buffer parameters = {0};
    struct buffer yaml = {0};
    struct buffer data = {0};
    buffer_text(&yaml, "pins: [nan]\nargs:\n");
    for (int i = 0; i < 4; i++) {
        char name = (char)('a' + i);
        const char *type = i < 3 ? from : to;
        buffer_format(&parameters, "%s%%%c0: tile<ptr<%s>>", i ? ", " : "", name, type);
        buffer_format(&yaml, "  - {name: %c, type: %s, shape: [%d], role: %s}\n", name, type, LANES,
                      i < 3 ? "in" : "out");
        buffer_format(&body,
                      "%%%c1 = make_tensor_view %%%c0, shape = [%d], strides = [1] : "
                      "tensor_view<%dx%s, strides=[1]>\n",
                      name, name, LANES, LANES, type);
        char *view = heap_format("partition_view<tile=(%d), tensor_view<%dx%s, strides=[1]>>",
                                 LANES, LANES, type);
        buffer_format(&body, "%%%c2 = make_partition_view %%%c1 : %s\n", name, name, view);
        buffer_format(&body, "%%%c3 = constant <i32: 0> : !s\n", name);
        if (i < 3) {
            char *generator = describe_data(check, i);
            buffer_format(&data, "%s%c: %s", i ? ", " : "", name, generator);
            buffer_format(&body, "%%%c, %%%c4 = load_view_tko weak %%%c2[%%a3] : %s, !s -> ", name,
                          name, name, view);
            buffer_format(&body, "tile<%dx%s>, token\n", LANES, type);
            free(generator);
        } else {
            buffer_format(&body, "%%d = %s : tile<%dx%s>", check->op, LANES, from);
            if (check->from != check->to) {
                buffer_format(&body, " -> tile<%dx%s>", LANES, to);
            }
            buffer_format(&body,
                          "\nstore_view_tko weak %%d, %%d2[%%a3] : tile<%dx%s>, %s, !s -> token",
                          LANES, to, view);
        }
        free(view);
    }
    buffer_format(&yaml, "inputs: [{name: only, data: {%s}, expect: {d: {constant: 1}}}]\n",
                  data.data);
    rig_run(rig, SETUP(body.data, .parameters = parameters.data, .yaml = yaml.data));
    buffer_free(&body);
    buffer_free(&parameters);
    buffer_free(&yaml);
    buffer_free(&data);
}

// Returns how many lanes are not the correctly rounded result.
static int hold(struct check check) {
    struct rig rig;
    run_check(&rig, &check);
    rig_assert_clean(&rig);
    int inexact = 0;
    for (int64_t lane = 0; lane < LANES; lane++) {
        double operands[3];
        for (int i = 0; i < 3; i++) {
            operands[i] =
                codec_decode(check.from, image_load(check.from, rig.after.storages[i].bytes, lane));
        }
        double want = expected(&check, operands);
        uint64_t want_bits = codec_encode(check.to, want, ROUND_ZERO);
        uint64_t bits = image_load(check.to, rig.after.storages[3].bytes, lane);
        uint64_t distance = bits > want_bits ? bits - want_bits : want_bits - bits;
        if (distance > (isnan(want) ? 0 : check.ulps)) {
            fail_msg("%s from %s to %s of %a, %a, %a: got %a, want %a", check.op,
                     format_name(check.from), format_name(check.to), operands[0], operands[1],
                     operands[2], codec_decode(check.to, bits), want);
        }
        inexact += distance > 0;
    }
    rig_free(&rig);
    return inexact;
}

static const struct {
    const char *op;
    oracle *oracle;
} rounded_ops[] = {{"addf %a, %b", by_add}, {"subf %a, %b", by_sub},      {"mulf %a, %b", by_mul},
                   {"divf %a, %b", by_div}, {"fma %a, %b, %c", mpfr_fma}, {"sqrt %a", by_sqrt}};

static void arithmetic_is_correctly_rounded_in_every_format_and_mode(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rounded_ops); i++) {
        for (size_t r = 0; r < COUNT_OF(roundings); r++) {
            char *op = heap_format("%s rounding<%s>", rounded_ops[i].op, roundings[r].name);
            for (size_t f = 0; f < COUNT_OF(formats); f++) {
                struct check check = {op, rounded_ops[i].oracle, formats[f], formats[f],
                                      .rounding = roundings[r].mode};
                hold(check);
                check.data = "magnitude: [0.01, 100]";
                hold(check);
            }
            free(op);
        }
    }
}

static void flush_to_zero_flushes_operands_and_results(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rounded_ops); i++) {
        char *op = heap_format("%s rounding<zero> flush_to_zero", rounded_ops[i].op);
        struct check check = {op,        rounded_ops[i].oracle, FORMAT_F32, FORMAT_F32,
                              MPFR_RNDZ, .flushes = true};
        hold(check);
        check.data = "magnitude: [1e-40, 1e-36]";
        hold(check);
        free(op);
    }
    hold((struct check){"maxf %a, %b flush_to_zero", by_max, FORMAT_F32, FORMAT_F32,
                        .flushes = true});
    hold((struct check){"exp2 %a flush_to_zero", by_exp2, FORMAT_F32, FORMAT_F32, .flushes = true,
                        .data = "uniform: [-140, -120]"});
}

// The first product is a float but for its exponent. The second is 2^-172 short of being normal.
static void a_result_is_flushed_if_it_is_tiny_once_rounded_to_full_precision(void **state) {
    (void)state;
    assert_prints("%a = constant <f32: [0x00800000, 0x00800001]> : tile<2xf32>\n"
                  "%b = constant <f32: [0x3F7FFFFF, 0x3F7FFFFE]> : tile<2xf32>\n"
                  "%c = mulf %a, %b : tile<2xf32> %d = mulf %a, %b flush_to_zero : tile<2xf32>\n"
                  "print_tko \"%a %a\", %c, %d : tile<2xf32>, tile<2xf32> -> token",
                  "[0x1p-126, 0x1p-126] [0x0p+0, 0x1p-126]");
}

// 1.0625 * 1.0625 lies halfway between two bf16s, and only the tiny addend breaks the tie.
static void a_narrow_fma_rounds_once(void **state) {
    (void)state;
    assert_prints(
        "%a = constant <bf16: 1.0625> : tile<bf16> %c = constant <bf16: 1.0e-30> : tile<bf16>"
        "%r = fma %a, %a, %c : tile<bf16> print_tko \"%.7f\", %r : tile<bf16> -> token",
        "1.1328125");
}

static void exact_ops_are_exact(void **state) {
    (void)state;
    static const struct check checks[] = {
        {.op = "absf %a", by_abs},       {.op = "negf %a", by_neg},
        {.op = "ceil %a", by_rint_ceil}, {.op = "floor %a", by_rint_floor},
        {.op = "remf %a, %b", by_fmod},  {.op = "maxf %a, %b", by_max},
        {.op = "minf %a, %b", by_min},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        for (size_t f = 0; f < COUNT_OF(formats); f++) {
            hold((struct check){checks[i].op, checks[i].oracle, formats[f], .to = formats[f]});
        }
    }
}

static void elementary_functions_are_within_their_bounds(void **state) {
    (void)state;
    static const struct check checks[] = {
        {.op = "exp %a", by_exp},         {.op = "exp2 %a", by_exp2},
        {.op = "log %a", by_log},         {.op = "log2 %a", by_log2},
        {.op = "sin %a", by_sin},         {.op = "cos %a", by_cos},
        {.op = "tan %a", by_tan},         {.op = "sinh %a", by_sinh},
        {.op = "cosh %a", by_cosh},       {.op = "tanh %a", by_tanh},
        {.op = "atan2 %a, %b", by_atan2}, {.op = "fpowf %a, %b", by_pow},
    };
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        struct check check = {
            .from = formats[f], formats[f], .ulps = 1 + (formats[f] == FORMAT_F64)};
        for (size_t i = 0; i < COUNT_OF(checks); i++) {
            check.op = checks[i].op;
            check.oracle = checks[i].oracle;
            check.data = NULL;
            hold(check);
            check.data = "magnitude: [0.001, 120]";
            int inexact = hold(check);
            assert_true(formats[f] != FORMAT_F32 || inexact <= 1);
        }
        hold((struct check){"rsqrt %a", by_rec_sqrt, formats[f], formats[f],
                            .data = "positive: [0.001, 1000]", .ulps = 1});
    }
}

static void an_approximation_is_near_but_not_the_exact_answer(void **state) {
    (void)state;
    static const struct check checks[] = {
        {"divf %a, %b rounding<approx>", by_div, .data = "magnitude: [1e-9, 1e9]", .ulps = 2},
        {"divf %a, %b rounding<full>", by_div, .data = "magnitude: [1e30, 3e38]", .ulps = 2},
        {"sqrt %a rounding<approx>", by_sqrt, .ulps = 1},
        {"exp %a rounding<approx>", by_exp, .data = "uniform: [-10, 10]", .ulps = 14},
        {"tanh %a rounding<approx>", by_tanh, .ulps = 64},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        struct check check = checks[i];
        check.from = check.to = FORMAT_F32;
        assert_in_range(hold(check), 10, LANES);
    }
}

static void conversions_round_once(void **state) {
    (void)state;
    static const enum format all[] = {FORMAT_E4M3, FORMAT_E5M2, FORMAT_F16, FORMAT_BF16,
                                      FORMAT_TF32, FORMAT_F32,  FORMAT_F64};
    for (size_t from = 0; from < COUNT_OF(all); from++) {
        for (size_t to = 2; to < COUNT_OF(all); to++) {
            if (from != to) {
                hold((struct check){"ftof %a", by_set, all[from], .to = all[to]});
                hold((struct check){"ftof %a", by_set, all[from], all[to],
                                    .data = "magnitude: [1e-8, 400]"});
                hold((struct check){"ftof %a rounding<zero>", by_set, all[from], all[to],
                                    .rounding = MPFR_RNDZ});
            }
        }
    }
    hold((struct check){"ftof %a rounding<positive_inf>", by_set, FORMAT_F64, FORMAT_F32, MPFR_RNDU,
                        .data = "magnitude: [1e-50, 1e50]"});
}

static void eight_bit_floats_saturate(void **state) {
    (void)state;
    assert_prints("%a = constant <f32: [1.0e9, -1.0e9, 0.3, 17.0]> : !f\n"
                  "%b = ftof %a : !f -> tile<4xf8E4M3FN> %c = ftof %a : !f -> tile<4xf8E5M2>\n"
                  "%d = ftof %b : tile<4xf8E4M3FN> -> !f %e = ftof %c : tile<4xf8E5M2> -> !f\n"
                  "print_tko \"%g %g\", %d, %e : !f, !f -> token",
                  "[448, -448, 0.3125, 16] [57344, -57344, 0.3125, 16]");
}

static void nan_loses_a_maximum_unless_it_propagates(void **state) {
    (void)state;
    assert_prints("%a = constant <f32: [0x7FC00000, 1.0, -0.0, 0.0]> : !f\n"
                  "%b = constant <f32: [2.0, 0x7FC00000, 0.0, -0.0]> : !f\n"
                  "%c = maxf %a, %b propagate_nan : !f %d = minf %a, %b propagate_nan : !f\n"
                  "%e = cmpf less_than_or_equal ordered %a, %b : !f -> !k\n"
                  "%g = cmpf not_equal unordered %a, %b : !f -> !k\n"
                  "print_tko \"%g %g %d %d\", %c, %d, %e, %g : !f, !f, !k, !k -> token",
                  "[nan, nan, 0, 0] [nan, nan, -0, -0] [0, 0, 1, 1] [1, 1, 0, 0]");
}

static void an_integer_power_is_repeated_squaring_then_a_reciprocal(void **state) {
    (void)state;
    double square = 1.1 * 1.1;
    char *want = heap_format("[%a, %a]", 1 / (1.1 * (square * square)), 1.0);
    assert_prints(
        "%a = constant <f64: 1.1> : tile<2xf64> %n = constant <i8: [-5, 0]> : tile<2xi8>\n"
        "%r = fpowi %a, %n : tile<2xf64>, tile<2xi8>\n"
        "print_tko \"%a\", %r : tile<2xf64> -> token",
        want);
    free(want);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_is_correctly_rounded_in_every_format_and_mode),
        cmocka_unit_test(flush_to_zero_flushes_operands_and_results),
        cmocka_unit_test(a_result_is_flushed_if_it_is_tiny_once_rounded_to_full_precision),
        cmocka_unit_test(a_narrow_fma_rounds_once),
        cmocka_unit_test(exact_ops_are_exact),
        cmocka_unit_test(elementary_functions_are_within_their_bounds),
        cmocka_unit_test(an_approximation_is_near_but_not_the_exact_answer),
        cmocka_unit_test(conversions_round_once),
        cmocka_unit_test(eight_bit_floats_saturate),
        cmocka_unit_test(nan_loses_a_maximum_unless_it_propagates),
        cmocka_unit_test(an_integer_power_is_repeated_squaring_then_a_reciprocal),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
