#include "numeric/codec.h"

#include <math.h>

#include <mpfr.h>

#include "base/random.h"
#include "tests/support/unit.h"

// From the formats' definitions, not from format_table.
struct model {
    enum format format;
    int precision;
    int lowest; // exponent of a normal value
    double largest;
    bool has_infinity;
    bool has_sign;
};

static const struct model models[] = {
    {FORMAT_E2M1, 2, 0, 6, false, true},
    {FORMAT_E4M3, 4, -6, 448, false, true},
    {FORMAT_E5M2, 3, -14, 57344, true, true},
    {FORMAT_E5M3, 4, -14, 114688, false, false},
    {FORMAT_E8M0, 1, -127, 0x1p127, false, false},
    {FORMAT_F16, 11, -14, 65504, true, true},
    {FORMAT_BF16, 8, -126, 0x1.fep127, true, true},
    {FORMAT_TF32, 11, -126, 0x1.ffcp127, true, true},
    {FORMAT_F32, 24, -126, 0x1.fffffep127, true, true},
    {FORMAT_F64, 53, -1022, 0x1.fffffffffffffp1023, true, true},
};

enum {
    MODELS = sizeof models / sizeof *models
};

// Rounds `exact`, which it spoils, to a whole number of the format's steps.
static double expected(const struct model *model, mpfr_t exact, enum rounding rounding) {
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU,
                                       MPFR_RNDN, MPFR_RNDN, MPFR_RNDZ, MPFR_RNDNA};
    mpfr_rnd_t mode = modes[rounding];
    if (!model->has_sign) {
        mpfr_abs(exact, exact, MPFR_RNDN);
    }
    bool was_infinite = mpfr_inf_p(exact);
    if (mpfr_regular_p(exact)) {
        long exponent = mpfr_get_exp(exact) - 1;
        long step = (exponent < model->lowest ? model->lowest : exponent) - model->precision + 1;
        mpfr_div_2si(exact, exact, step, MPFR_RNDN);
        if (mode == MPFR_RNDNA) {
            mpfr_round(exact, exact);
        } else {
            mpfr_rint(exact, exact, mode);
        }
        mpfr_mul_2si(exact, exact, step, MPFR_RNDN);
    }
    double value = mpfr_get_d(exact, MPFR_RNDN);
    if (fabs(value) > model->largest) {
        bool inward = mode == MPFR_RNDZ || mode == (value < 0 ? MPFR_RNDU : MPFR_RNDD);
        bool saturates = !model->has_infinity || (inward && !was_infinite);
        return copysign(saturates ? model->largest : INFINITY, value);
    }
    return model->format == FORMAT_E8M0 && value == 0 ? 0x1p-127 : value;
}

static void check(const struct model *model, double from, int rounding, uint64_t bits,
                  double want) {
    double got = codec_decode(model->format, bits);
    if (got != want || !signbit(got) != !signbit(want) || bits > format_mask(model->format)) {
        fail_msg("%a to %s in mode %d is %a, not %a", from, format_name(model->format), rounding,
                 got, want);
    }
}

static double saturated(const struct model *model, double value) {
    return model->format == FORMAT_E5M2 && isinf(value) ? copysign(model->largest, value) : value;
}

static void check_value(const struct model *model, double value) {
    MPFR_DECL_INIT(exact, 64);
    for (enum rounding rounding = 0; rounding <= ROUND_NEAREST_AWAY; rounding++) {
        mpfr_set_d(exact, value, MPFR_RNDN);
        double want = expected(model, exact, rounding);
        check(model, value, rounding, codec_encode(model->format, value, rounding), want);
        check(model, value, rounding, codec_convert(model->format, value, rounding),
              saturated(model, want));
    }
}

static double step_above(const struct model *model, double value) {
    int exponent = value == 0 || ilogb(value) < model->lowest ? model->lowest : ilogb(value);
    return ldexp(1, exponent - model->precision + 1);
}

// The value, the tie above it, and the doubles next to both, with either sign.
static void check_around(const struct model *model, double value) {
    double points[] = {value, value + step_above(model, value) / 2};
    for (int i = 0; i < 4; i++) {
        double point = i < 2 ? points[i] : -points[i - 2];
        check_value(model, point);
        check_value(model, nextafter(point, INFINITY));
        check_value(model, nextafter(point, -INFINITY));
    }
}

static void every_narrow_value_decodes_in_order_and_rounds_as_mpfr_does(void **state) {
    (void)state;
    for (const struct model *model = models; format_bits(model->format) <= 16; model++) {
        uint64_t sign = (uint64_t)model->has_sign << (format_bits(model->format) - 1);
        double value = model->format == FORMAT_E8M0 ? 0x1p-127 : 0;
        uint64_t bits = 0;
        for (; value <= model->largest; bits++) {
            check(model, value, 0, bits, value);
            check(model, value, 0, bits | sign, sign ? -value : value);
            check_around(model, value);
            value += step_above(model, value);
        }
        if (model->has_infinity) {
            check(model, value, 0, bits++, INFINITY);
        }
        for (; bits <= (format_mask(model->format) & ~sign); bits++) {
            assert_true(isnan(codec_decode(model->format, bits)));
            assert_true(isnan(codec_decode(model->format, bits | sign)));
        }
    }
}

static void edges_and_random_values_round_as_mpfr_does(void **state) {
    (void)state;
    struct random random = {1};
    for (const struct model *model = models; model < models + MODELS; model++) {
        assert_true(codec_largest(model->format) == model->largest);
        assert_true(codec_smallest_normal(model->format) == ldexp(1, model->lowest));
        check_around(model, 0);
        check_around(model, model->largest);
        check_value(model, INFINITY);
        check_value(model, -INFINITY);
        for (int exponent = -1074; exponent < 1024; exponent++) {
            check_around(model, ldexp(1, exponent));
        }
        for (int i = 0; i < 4000; i++) {
            double value = fabs(codec_decode(model->format, random_word(&random)));
            if (isfinite(value)) {
                check_around(model, value);
                check_value(model, value * (1 + (double)random_word(&random) * 0x1p-64));
            }
        }
    }
}

static void wide_formats_have_the_bits_of_the_host(void **state) {
    (void)state;
    struct random random = {2};
    for (int i = 0; i < 100000; i++) {
        union {
            uint64_t bits;
            double f64;
            float f32;
        } host = {random_word(&random)};
        assert_true(isnan(host.f64) || codec_decode(FORMAT_F64, host.bits) == host.f64);
        assert_true(isnan(host.f32) || codec_decode(FORMAT_F32, host.bits) == host.f32);
        double tf32 = codec_decode(FORMAT_TF32, host.bits);
        host.bits &= 0xffffe000;
        assert_true(isnan(host.f32) ||
                    codec_encode(FORMAT_TF32, tf32, ROUND_NEAREST_EVEN) == host.bits);
    }
}

static void check_integer(const struct model *model, uint64_t integer) {
    MPFR_DECL_INIT(exact, 64);
    for (int i = 0; i < 16; i++) {
        bool is_signed = i & 1;
        if (is_signed) {
            mpfr_set_si(exact, (long)integer, MPFR_RNDN);
        } else {
            mpfr_set_ui(exact, integer, MPFR_RNDN);
        }
        check(model, (double)integer, i / 2,
              codec_convert_integer(model->format, integer, is_signed, i / 2),
              saturated(model, expected(model, exact, i / 2)));
    }
}

static void integers_round_once(void **state) {
    (void)state;
    struct random random = {3};
    for (const struct model *model = models; model < models + MODELS; model++) {
        for (int high = 0; high < 64; high++) {
            for (int low = 0; low <= high; low++) {
                uint64_t tie = UINT64_C(1) << high | UINT64_C(1) << low;
                check_integer(model, tie - 1);
                check_integer(model, tie);
                check_integer(model, tie + 1);
                check_integer(model, -tie);
                check_integer(model, random_word(&random) >> high);
            }
        }
    }
}

static void a_nan_stays_one_where_the_format_has_one(void **state) {
    (void)state;
    assert_int_equal(codec_convert(FORMAT_E2M1, -NAN, ROUND_NEAREST_EVEN), 0x7);
    for (const struct model *model = models + 1; model < models + MODELS; model++) {
        assert_true(isnan(codec_decode(model->format, codec_convert(model->format, NAN, 0))));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_narrow_value_decodes_in_order_and_rounds_as_mpfr_does),
        cmocka_unit_test(edges_and_random_values_round_as_mpfr_does),
        cmocka_unit_test(wide_formats_have_the_bits_of_the_host),
        cmocka_unit_test(integers_round_once),
        cmocka_unit_test(a_nan_stays_one_where_the_format_has_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
