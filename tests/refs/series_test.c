#include "refs/series.h"

#include <float.h>
#include <math.h>

#include <mpfr.h>

#include "base/random.h"
#include "tests/support/unit.h"

static const double edges[] = {0,
                               0x1p-1074,
                               DBL_MIN,
                               1e-200,
                               1e-9,
                               0.5,
                               1,
                               2,
                               M_PI_4,
                               M_PI_2,
                               M_PI,
                               6,
                               20,
                               709.7,
                               710.4,
                               745,
                               800,
                               1e22,
                               0x1.6ac5b262ca1ffp849,
                               DBL_MAX,
                               INFINITY,
                               NAN};

enum {
    EDGES = 2 * sizeof edges / sizeof *edges,
    SAMPLES = 12000
};

// The edges with both signs, and then values of every size.
static double sample(struct random *random, int i) {
    if (i < EDGES) {
        return i % 2 ? -edges[i / 2] : edges[i / 2];
    }
    int exponent = (int)(random_word(random) % 2098) - 1074;
    return ldexp((double)(int64_t)random_word(random) * 0x1p-63, i % 4 ? exponent % 11 : exponent);
}

static void check(const char *name, double x, double got, mpfr_t exact, double ulps) {
    double want = mpfr_get_d(exact, MPFR_RNDN);
    double ulp = fmax(ldexp(1, isnormal(want) ? ilogb(want) - 52 : -1074), 0x1p-1074);
    bool is_close = !signbit(got) == !signbit(want) &&
                    (got == want || (isfinite(want) && fabs(got - want) <= ulps * ulp));
    if (isnan(want) ? !isnan(got) : !is_close) {
        fail_msg("%s(%a) is %a, not %a", name, x, got, want);
    }
}

static void unary_functions_keep_their_bounds(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double (*ours)(double);
        int (*theirs)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
        double ulps;
    } functions[] = {
        {"exp", ref_exp, mpfr_exp, 4},    {"log", ref_log, mpfr_log, 4},
        {"sqrt", ref_sqrt, mpfr_sqrt, 0}, {"sinh", ref_sinh, mpfr_sinh, 4},
        {"cosh", ref_cosh, mpfr_cosh, 4}, {"tanh", ref_tanh, mpfr_tanh, 4},
        {"erf", ref_erf, mpfr_erf, 32},   {"sin", ref_sin, mpfr_sin, 4},
        {"cos", ref_cos, mpfr_cos, 4},    {"tan", ref_tan, mpfr_tan, 8},
        {"atan", ref_atan, mpfr_atan, 4},
    };
    MPFR_DECL_INIT(exact, 53);
    struct random random = {1};
    for (size_t f = 0; f < sizeof functions / sizeof *functions; f++) {
        for (int i = 0; i < SAMPLES; i++) {
            double x = sample(&random, i);
            mpfr_set_d(exact, x, MPFR_RNDN);
            functions[f].theirs(exact, exact, MPFR_RNDN);
            check(functions[f].name, x, functions[f].ours(x), exact, functions[f].ulps);
        }
    }
    mpfr_free_cache();
}

static void atan2_is_close_and_the_remainder_exact(void **state) {
    (void)state;
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    MPFR_DECL_INIT(exact, 53);
    struct random random = {2};
    for (int i = 0; i < SAMPLES; i++) {
        double x = sample(&random, i / EDGES);
        double y = sample(&random, i % 2 && i > EDGES * EDGES ? i / 2 : i % EDGES);
        mpfr_set_d(a, x, MPFR_RNDN);
        mpfr_set_d(b, y, MPFR_RNDN);
        mpfr_atan2(exact, a, b, MPFR_RNDN);
        check("atan2", x, ref_atan2(x, y), exact, 4);
        mpfr_fmod(exact, a, b, MPFR_RNDN);
        check("remf", x, ref_remf(x, y), exact, 0);
    }
    mpfr_free_cache();
}

static void fpowi_squares_from_the_low_bit_and_divides_last(void **state) {
    (void)state;
    double x = 1.1;
    assert_true(ref_fpowi(x, -7) == 1 / (x * (x * x) * ((x * x) * (x * x))));
    assert_true(ref_fpowi(NAN, 0) == 1);
    assert_true(ref_fpowi(-0.0, -1) == -INFINITY);
    assert_true(ref_fpowi(-0.0, -2) == INFINITY);
    assert_true(ref_fpowi(2, -1030) == 0);
    assert_true(ref_fpowi(-1, INT64_MIN) == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unary_functions_keep_their_bounds),
        cmocka_unit_test(atan2_is_close_and_the_remainder_exact),
        cmocka_unit_test(fpowi_squares_from_the_low_bit_and_divides_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
