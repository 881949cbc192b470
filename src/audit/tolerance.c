#include "audit/tolerance.h"

#include <math.h>

double tolerance_floor(const struct case_result *result, struct tolerance tolerance,
                       double worst_error) {
    double least = TOLERANCE_MARGIN * worst_error;
    // With no rtol, the last place is taken to be that of 1.
    double allowed = tolerance.rtol > 0 ? tolerance.rtol : tolerance.atol;
    return allowed > 0 ? fmax(least, result->last_place / allowed) : least;
}

// Round numbers are at most 2.5 times apart.
double tolerance_threshold(double floor) {
    return 2.5 * floor;
}

double tolerance_pick(double floor, double smallest_error) {
    static const double leading_digits[] = {1, 2, 5};
    double middle = sqrt(floor * smallest_error);
    double best = floor;
    double best_distance = INFINITY;
    for (int exponent = 0; exponent > -300; exponent--) {
        for (size_t i = 0; i < COUNT_OF(leading_digits); i++) {
            double round = leading_digits[i] * pow(10, exponent);
            double distance = fmax(round / middle, middle / round);
            if (round >= floor && round < smallest_error && distance < best_distance) {
                best = round;
                best_distance = distance;
            }
        }
    }
    return best;
}
