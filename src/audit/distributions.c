#include "audit/distributions.h"

#include "audit/parameters.h"
#include "base/buffer.h"
#include "numeric/codec.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CONSTANTS_AT_ONCE = 3,
};

enum source {
    UNIFORM,
    MAGNITUDE,
    STEPS, // whole numbers, so that values tie
    RISING,
    FALLING,
    SAME,     // `low` in every element
    EXTREMES, // the domain's ends, among small values
    SIZES,    // around the params, as indices and thresholds are
    SPECIAL,  // NaN and the infinities
    ZEROS,    // of both signs
    SUBNORMAL,
};

struct distribution {
    const char *name;
    enum source source;
    double low, high;             // for floats
    double whole_low, whole_high; // for integers; both 0 if it does not suit them
    unsigned pin;
};

// clang-format off
static const struct distribution distributions[] = {
    {"unit",           UNIFORM,   0,         1,        0,         0,        0},
    {"mixed-signs",    UNIFORM,   -4,        4,        -100,      100,      0},
    {"wide",           UNIFORM,   -100,      100,      -100000,   100000,   0},
    {"full-range",     UNIFORM,   -INFINITY, INFINITY, -INFINITY, INFINITY, 0},
    {"positive",       UNIFORM,   0.5,       2,        1,         9,        0},
    {"negative",       UNIFORM,   -2,        -0.5,     -9,        -1,       0},
    {"large",          UNIFORM,   1000,      1016,     1e9,       2e9,      0},
    {"large-negative", UNIFORM,   -1016,     -1000,    -2e9,      -1e9,     0},
    {"small",          UNIFORM,   -0.002,    0.002,    -2,        2,        0},
    {"tiny",           UNIFORM,   -1e-7,     1e-7,     0,         1,        0},
    {"magnitudes",     MAGNITUDE, 1e-4,      1e4,      1,         1e9,      0},
    {"ties",           STEPS,     -2,        2,        0,         3,        0},
    {"whole",          STEPS,     -40,       40,       0,         0,        0},
    {"rising",         RISING,    -30,       30,       -1000,     1000,     0},
    {"falling",        FALLING,   -30,       30,       -1000,     1000,     0},
    {"zeros",          SAME,      0,         0,        0,         1,        0},
    {"ones",           SAME,      1,         1,        1,         1,        0},
    {"extremes",       EXTREMES,  0,         0,        0,         1,        0},
    {"near-params",    SIZES,     0,         0,        0,         1,        0},
    {"special",        SPECIAL,   0,         0,        0,         0,        PIN_NAN},
    {"signed-zeros",   ZEROS,     0,         0,        0,         0,        PIN_SIGNED_ZERO},
    {"subnormal",      SUBNORMAL, 0,         0,        0,         0,        PIN_SUBNORMAL},
};
// clang-format on

// A long double holds every 64-bit integer, and every double.
struct filling {
    const struct distribution_context *setting;
    const struct subject_buffer *buffer;
    struct subject_structure structure;
    bool is_float;
    long double low;
    long double high;
    struct buffer text;
};

size_t distribution_count(const struct constants *constants) {
    size_t count = constants->integers.count + constants->reals.count;
    return COUNT_OF(distributions) + (count + CONSTANTS_AT_ONCE - 1) / CONSTANTS_AT_ONCE;
}

const char *distribution_name(size_t distribution) {
    return distribution < COUNT_OF(distributions) ? distributions[distribution].name
                                                  : "near-constants";
}

const char *distribution_number(struct arena *arena, struct number number) {
    if (number.is_wide) {
        return arena_format(arena, "%" PRIu64, (uint64_t)number.integer);
    }
    if (!number.is_real) {
        return arena_format(arena, "%" PRId64, number.integer);
    }
    if (number.real == floor(number.real) && fabs(number.real) < 1e9) {
        return arena_format(arena, "%.1f", number.real);
    }
    char text[32];
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number.real);
        if (strtod(text, NULL) == number.real) {
            break;
        }
    }
    return arena_string(arena, text);
}

static long double exactly(struct number number) {
    if (number.is_wide) {
        return (long double)(uint64_t)number.integer;
    }
    return number.is_real ? (long double)number.real : (long double)number.integer;
}

static void find_bounds(struct filling *f) {
    enum format format = f->buffer->format;
    long double span = (long double)format_mask(format);
    bool from_zero = f->buffer->is_unsigned || format == FORMAT_I1;
    if (f->is_float) {
        // Half the largest, so that the width of a range is finite too.
        f->high = codec_largest(format) / (format == FORMAT_F64 ? 2 : 1);
        f->low = format_table[format].has_sign ? -f->high : codec_smallest_normal(format);
    } else {
        f->low = from_zero ? 0 : -(span + 1) / 2;
        f->high = f->low + span;
    }
    struct number low = number_of_real(-INFINITY);
    struct number high = number_of_real(INFINITY);
    parameters_range(f->setting->file, f->buffer->name, f->setting->params, &low, &high);
    f->low = fmaxl(f->low, exactly(low));
    f->high = fminl(f->high, exactly(high));
}

static void write_value(struct filling *f, long double value) {
    if (!f->is_float || (value == floorl(value) && fabsl(value) < 1e9)) {
        buffer_format(&f->text, "%.0Lf", value == 0 ? 0 : value);
    } else {
        buffer_text(&f->text,
                    distribution_number(f->setting->arena, number_of_real((double)value)));
    }
}

// A range that lies outside the domain becomes the nearest eighth of it.
static void write_range(struct filling *f, const char *source, long double low, long double high) {
    long double eighth = f->is_float ? (f->high - f->low) / 8 : floorl((f->high - f->low) / 8);
    long double from = low > f->high ? f->high - eighth : fmaxl(low, f->low);
    long double to = high < f->low ? f->low + eighth : fminl(high, f->high);
    buffer_format(&f->text, "%s: [", f->structure.is_distinct ? "distinct" : source);
    write_value(f, from);
    buffer_text(&f->text, ", ");
    write_value(f, to);
    buffer_text(&f->text, "]");
}

// Leaves out values that are outside the domain, and repeats.
static bool write_choice(struct filling *f, const char *always, const long double *values,
                         size_t count) {
    buffer_format(&f->text, "choice: [%s", always);
    bool any = *always;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (first < i && values[first] != values[i]) {
            first++;
        }
        if (first == i && values[i] >= f->low && values[i] <= f->high &&
            (f->is_float || values[i] == floorl(values[i]))) {
            buffer_text(&f->text, any ? ", " : "");
            write_value(f, values[i]);
            any = true;
        }
    }
    buffer_text(&f->text, "]");
    return any;
}

// The value, and the nearest that the buffer can hold on each side of it.
static size_t add_neighbourhood(const struct filling *f, long double value, long double *values) {
    enum format format = f->buffer->format;
    values[0] = value;
    values[1] = value - 1;
    values[2] = value + 1;
    if (f->is_float && value != 0) {
        double held = codec_round(format, (double)value, ROUND_NEAREST_EVEN);
        values[1] = codec_round(format, nextafter(held, -INFINITY), ROUND_NEGATIVE_INF);
        values[2] = codec_round(format, nextafter(held, INFINITY), ROUND_POSITIVE_INF);
    }
    return 3;
}

static bool write_constants(struct filling *f, size_t group) {
    const struct constants *constants = f->setting->constants;
    size_t integers = constants->integers.count;
    long double values[3 * CONSTANTS_AT_ONCE];
    size_t count = 0;
    for (size_t i = group * CONSTANTS_AT_ONCE;
         i < integers + constants->reals.count && count < COUNT_OF(values); i++) {
        long double value = i < integers ? (long double)constants->integers.items[i]
                                         : constants->reals.items[i - integers];
        if (i < integers && value < 0 && f->buffer->is_unsigned) {
            value += (long double)format_mask(f->buffer->format) + 1;
        }
        count += add_neighbourhood(f, value, values + count);
    }
    return write_choice(f, "", values, count);
}

static bool write_params(struct filling *f) {
    const struct bindings *params = f->setting->params;
    long double values[24];
    size_t count = add_neighbourhood(f, 0, values);
    for (size_t i = 0; i < params->count && count < COUNT_OF(values); i++) {
        count += add_neighbourhood(f, exactly(params->items[i].value), values + count);
    }
    return write_choice(f, "", values, count);
}

static bool write_source(struct filling *f, const struct distribution *distribution) {
    long double low = f->is_float ? distribution->low : distribution->whole_low;
    long double high = f->is_float ? distribution->high : distribution->whole_high;
    const long double small[] = {1, -1, 2, -3, 0.5, 0, f->low, f->high};
    double normal = f->is_float ? codec_smallest_normal(f->buffer->format) : 0;
    switch (distribution->source) {
    case MAGNITUDE:
        write_range(f, f->low <= -fminl(high, f->high) ? "magnitude" : "positive", low, high);
        return f->high > low;
    case SAME:
        buffer_format(&f->text, "constant: %.0Lf", low);
        return low >= f->low && low <= f->high;
    case EXTREMES:
        return write_choice(f, "", small, COUNT_OF(small));
    case SIZES:
        return write_params(f);
    case SPECIAL:
        return write_choice(
            f, format_table[f->buffer->format].has_infinity ? ".nan, .inf, -.inf" : ".nan", small,
            6);
    case ZEROS:
        return write_choice(f, "0.0, -0.0", small, 2);
    case SUBNORMAL:
        write_range(f, "magnitude", normal / 8, normal * 4);
        return true;
    default:
        write_range(f, "uniform", low, high);
        return true;
    }
}

static void write_structure(struct filling *f, enum source source) {
    enum subject_order order = source == RISING ? ORDER_ASCENDING : ORDER_UNSORTED;
    order = source == FALLING ? ORDER_DESCENDING : order;
    order = f->structure.order ? f->structure.order : order;
    struct number step = number_of_integer(source == STEPS && f->is_float);
    struct error ignored = {0};
    if (f->structure.step) {
        expression_evaluate(f->structure.step, f->setting->params, &step, &ignored);
    }
    if (number_real(step) != 0) {
        buffer_format(&f->text, ", step: %s", distribution_number(f->setting->arena, step));
    }
    if (order) {
        buffer_format(&f->text, ", sorted: %s",
                      order == ORDER_ASCENDING ? "ascending" : "descending");
    }
    buffer_text(&f->text, f->structure.repeats_half ? ", repeat-half: true" : "");
}

static bool suits(const struct filling *f, const struct distribution *distribution) {
    if (f->setting->file->fixed_data[f->buffer - f->setting->file->subject.buffers.items] ||
        f->structure.is_permutation || f->structure.is_positive_definite) {
        return false;
    }
    if (!distribution) {
        return !f->structure.is_distinct;
    }
    return !(distribution->pin & ~f->setting->file->subject.pins) &&
           (f->is_float || distribution->whole_low != 0 || distribution->whole_high != 0) &&
           (!f->structure.is_distinct || distribution->source == UNIFORM);
}

const char *distribution_generator(const struct distribution_context *setting, size_t index,
                                   size_t buffer) {
    const struct distribution *distribution =
        index < COUNT_OF(distributions) ? &distributions[index] : NULL;
    const struct subject_structure *structure =
        subject_find_structure(&setting->file->subject, buffer);
    struct filling f = {.setting = setting,
                        .buffer = &setting->file->subject.buffers.items[buffer]};
    f.is_float = format_is_float(f.buffer->format);
    if (structure) {
        f.structure = *structure;
    }
    find_bounds(&f);
    const char *generator = NULL;
    if (suits(&f, distribution) &&
        (distribution ? write_source(&f, distribution)
                      : write_constants(&f, index - COUNT_OF(distributions)))) {
        write_structure(&f, distribution ? distribution->source : UNIFORM);
        generator = arena_format(setting->arena, "{%s}", f.text.data);
    }
    buffer_free(&f.text);
    return generator;
}
