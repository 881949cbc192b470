#include "refs/series.h"

#include <math.h>
#include <stdbool.h>

// The high part ends in 21 zero bits, so its product with an exponent is exact.
static const double LN2_HIGH = 0x1.62e42feep-1;
static const double LN2_LOW = 0x1.a39ef35793c76p-33;

// The first 1248 bits of the fraction of 2 / pi.
static const uint32_t TWO_OVER_PI[] = {
    0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab, 0xf0cfbc20,
};

// exp(x) - 1 for |x| up to 1.
static double exp_series(double x) {
    double sum = 0;
    for (int n = 20; n > 1; n--) {
        sum = (1 + sum) * (x / n);
    }
    return x + x * sum;
}

// exp(x) * 2^shift, which may be finite where exp(x) is not.
static double exp_shifted(double x, int shift) {
    if (!(fabs(x) < 800)) {
        return x < 0 ? 0 : x * INFINITY;
    }
    double k = round(x * M_LOG2E);
    return ldexp(1 + exp_series((x - k * LN2_HIGH) - k * LN2_LOW), (int)k + shift);
}

double ref_exp(double x) {
    return exp_shifted(x, 0);
}

// x + q x^3 / 3 + q^2 x^5 / 5 + ...: atanh for q = 1 and atan for q = -1, up to |x| = 1/2.
static double odd_series(double x, double q) {
    double sum = 0;
    for (int n = 57; n > 1; n -= 2) {
        sum = (1.0 / n + sum) * q * x * x;
    }
    return x + x * sum;
}

double ref_log(double x) {
    if (!(x > 0 && x < INFINITY)) {
        return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    }
    int exponent;
    double m = frexp(x, &exponent);
    if (m < M_SQRT1_2) {
        m *= 2;
        exponent--;
    }
    return exponent * LN2_HIGH + (2 * odd_series((m - 1) / (m + 1), 1) + exponent * LN2_LOW);
}

double ref_sqrt(double x) {
    if (!(x > 0 && x < INFINITY)) {
        return x < 0 ? NAN : x;
    }
    int half = ilogb(x) >> 1;
    double m = ldexp(x, -2 * half);
    double root = 1.5;
    for (int round = 0; round < 6; round++) {
        root = (root + m / root) / 2;
    }
    // Tuckerman's test: m lies between the products of the nearest root and its two neighbours.
    if (fma(root, nextafter(root, 0), -m) >= 0) {
        root = nextafter(root, 0);
    } else if (fma(root, nextafter(root, 4), -m) < 0) {
        root = nextafter(root, 4);
    }
    return ldexp(root, half);
}

double ref_sinh(double x) {
    if (fabs(x) < 1) {
        return copysign((exp_series(x) - exp_series(-x)) / 2, x);
    }
    return exp_shifted(x, -1) - exp_shifted(-x, -1);
}

double ref_cosh(double x) {
    return exp_shifted(x, -1) + exp_shifted(-x, -1);
}

double ref_tanh(double x) {
    if (fabs(x) > 20) {
        return copysign(1, x);
    }
    double twice = 2 * fabs(x);
    double grown = twice < 1 ? exp_series(twice) : ref_exp(twice) - 1;
    return copysign(grown / (grown + 2), x);
}

// Kummer's form of the series, whose terms all have one sign.
double ref_erf(double x) {
    if (!(fabs(x) < 6)) {
        return isnan(x) ? x : copysign(1, x);
    }
    double square = x * x;
    double sum = 1;
    for (int n = 41 + 2 * (int)(3 * square); n > 1; n -= 2) {
        sum = 1 + sum * 2 * square / n;
    }
    return copysign(fmin(1, M_2_SQRTPI * ref_exp(-square) * sum * fabs(x)), x);
}

// The 32 bits of 2 / pi that start `skip` bits after the point.
static uint32_t two_over_pi_at(int skip) {
    int word = skip >> 5;
    uint64_t high = word < 0 ? 0 : TWO_OVER_PI[word];
    uint64_t low = word < -1 ? 0 : TWO_OVER_PI[word + 1];
    return (uint32_t)((high << 32 | low) >> (32 - (skip & 31)));
}

// Payne and Hanek's reduction: x is `quadrant` right angles and the result, within pi / 4.
static double reduce(double x, unsigned *quadrant) {
    enum {
        LIMBS = 7
    };
    *quadrant = 0;
    if (x <= M_PI_4) {
        return x;
    }
    int exponent = ilogb(x) - 52;
    uint64_t whole = (uint64_t)ldexp(x, -exponent);
    // whole * 2^exponent * 2 / pi in fixed point: limb 0 is the integer part, modulo 2^32.
    uint32_t limbs[LIMBS] = {0};
    for (int half = 0; half < 2; half++) {
        uint64_t carry = 0;
        for (int i = LIMBS - 1; i >= half; i--) {
            carry += (whole >> 32 * half & UINT32_MAX) * two_over_pi_at(exponent + 32 * (i - 1));
            carry += limbs[i - half];
            limbs[i - half] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    bool rounds_up = limbs[1] >> 31;
    *quadrant = limbs[0] + rounds_up;
    double fraction = 0;
    for (int i = LIMBS - 1; i > 0; i--) {
        fraction = (fraction + (rounds_up ? ~limbs[i] : limbs[i])) * 0x1p-32;
    }
    return (rounds_up ? -fraction : fraction) * M_PI_2;
}

// The sine of x >= 0 plus some right angles.
static double turned_sine(double x, unsigned right_angles) {
    if (!isfinite(x)) {
        return NAN;
    }
    unsigned quadrant;
    double rest = reduce(x, &quadrant);
    quadrant += right_angles;
    bool is_cosine = quadrant & 1;
    double sum = 0;
    for (int n = 21 - is_cosine; n > 1; n -= 2) {
        sum = -(1 + sum) * rest * rest / (n * (n - 1));
    }
    double value = is_cosine ? 1 + sum : rest + rest * sum;
    return quadrant & 2 ? -value : value;
}

double ref_sin(double x) {
    return signbit(x) ? -turned_sine(-x, 0) : turned_sine(x, 0);
}

double ref_cos(double x) {
    return turned_sine(fabs(x), 1);
}

double ref_tan(double x) {
    return ref_sin(x) / ref_cos(x);
}

double ref_atan(double x) {
    double size = fabs(x);
    if (size > 2) {
        return copysign(M_PI_2 - odd_series(1 / size, -1), x);
    }
    if (size > 0.5) {
        return copysign(M_PI_4 + odd_series((size - 1) / (size + 1), -1), x);
    }
    return copysign(odd_series(size, -1), x);
}

double ref_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    double slope = y == 0 ? 0 : isinf(x) && isinf(y) ? 1 : fabs(y / x);
    return copysign(signbit(x) ? M_PI - ref_atan(slope) : ref_atan(slope), y);
}

double ref_remf(double a, double b) {
    if (!isfinite(a) || isnan(b) || b == 0) {
        return NAN;
    }
    double rest = fabs(a);
    while (rest >= fabs(b)) {
        int shift = ilogb(rest) - ilogb(b);
        double multiple = ldexp(fabs(b), shift);
        rest -= multiple <= rest ? multiple : ldexp(fabs(b), shift - 1);
    }
    return copysign(rest, a);
}

double ref_fpowi(double x, int64_t n) {
    double power = 1;
    for (uint64_t bits = n < 0 ? -(uint64_t)n : (uint64_t)n; bits; bits >>= 1) {
        power *= bits & 1 ? x : 1;
        x *= x;
    }
    return n < 0 ? 1 / power : power;
}

double ref_sigmoid(double x) {
    return 1 / (1 + ref_exp(-x));
}

double ref_silu(double x) {
    return x / (1 + ref_exp(-x));
}

// 0.5 (1 + tanh u) is sigmoid(2 u), which does not cancel for negative u.
double ref_gelu_tanh(double x, double scale, double cubic) {
    return x * ref_sigmoid(2 * scale * (x + cubic * x * x * x));
}
