#include "subject/number.h"

#include "numeric/codec.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct number_text number_real_text(enum format format, double real) {
    struct number_text text;
    if (!isfinite(real)) {
        snprintf(text.text, sizeof text.text, "%s%s", real < 0 ? "-" : "",
                 isnan(real) ? "nan" : "inf");
        return text;
    }
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text.text, sizeof text.text, "%.*g", digits, real);
        if (codec_round(format, strtod(text.text, NULL), ROUND_NEAREST_EVEN) == real) {
            break;
        }
    }
    return text;
}

struct number number_of_whole(element_integer whole) {
    if (whole <= INT64_MAX) {
        return number_of_integer((int64_t)whole);
    }
    return (struct number){
        .is_real = true, .is_wide = true, .integer = (int64_t)whole, .real = (double)whole};
}

bool number_at_most(struct number a, struct number b) {
    if (number_is_integer(a) && number_is_integer(b)) {
        return number_whole(a) <= number_whole(b);
    }
    if (number_real(a) != number_real(b)) {
        return number_real(a) < number_real(b);
    }
    // An integer may have been rounded to the real, which is then whole.
    if (number_is_integer(a)) {
        return number_whole(a) <= (element_integer)b.real;
    }
    return !number_is_integer(b) || (element_integer)a.real <= number_whole(b);
}

struct number_text number_text(struct number number) {
    struct number_text text;
    if (number.is_wide) {
        snprintf(text.text, sizeof text.text, "%" PRIu64, (uint64_t)number.integer);
    } else if (!number.is_real) {
        snprintf(text.text, sizeof text.text, "%" PRId64, number.integer);
    } else if (!isfinite(number.real)) {
        snprintf(text.text, sizeof text.text, "%s%s", number.real < 0 ? "-" : "",
                 isnan(number.real) ? ".nan" : ".inf");
    } else {
        struct number_text digits = number_real_text(FORMAT_F64, number.real);
        snprintf(text.text, sizeof text.text, "%.32s%s", digits.text,
                 strpbrk(digits.text, ".e") ? "" : ".0");
    }
    return text;
}
