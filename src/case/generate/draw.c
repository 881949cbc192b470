#include "case/generate/draw.h"

#include <math.h>

element_integer draw_integer(struct random *random, element_integer low, element_integer high) {
    element_integer shift = low - INT64_MIN;
    return random_between(random, INT64_MIN, (int64_t)(high - shift)) + shift;
}

double draw_uniform(struct random *random, double low, double high) {
    double unit = random_unit(random);
    double value = low * (1 - unit) + high * unit;
    return value < low ? low : value > high ? high : value;
}

// ln x = 2 atanh((x - 1) / (x + 1)), whose series converges fast for x in [1/2, 1).
static double logarithm(double value) {
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    double ratio = (fraction - 1) / (fraction + 1);
    double sum = 0;
    for (int odd = 35; odd >= 1; odd -= 2) {
        sum = sum * ratio * ratio + 1.0 / odd;
    }
    return 2 * ratio * sum + exponent * M_LN2;
}

// Marsaglia's polar method.
double draw_normal(struct random *random) {
    for (;;) {
        double x = 2 * random_unit(random) - 1;
        double y = 2 * random_unit(random) - 1;
        double square = x * x + y * y;
        if (square > 0 && square < 1) {
            return x * sqrt(-2 * logarithm(square) / square);
        }
    }
}

// Log-uniform: a positive double's bits, read as an integer, grow roughly as its logarithm does.
double draw_magnitude(struct random *random, double low, double high) {
    double ends[2] = {fabs(low), fabs(high)};
    int64_t bits[2];
    memcpy(bits, ends, sizeof bits);
    bits[0] = random_between(random, bits[0], bits[1]);
    memcpy(ends, bits, sizeof ends);
    return ends[0];
}
