// Each distribution is a row of a table that says what it would like: a range, or a list of special
// values. That wish is then clipped to the buffer's type and domain, and given the structure that
// the domain demands, such as a step or sorted rows.
#include "audit/distributions.h"

#include "numeric/codec.h"

#include <math.h>

enum {
    CONSTANTS_AT_ONCE = 3,
};

enum source {
    UNIFORM,
    MAGNITUDE,
    STEPS, // whole numbers, so that values tie
    RISING,
    FALLING,
    SAME,      // `low` in every element
    EXTREMES,  // the domain's ends, among small values
    SIZES,     // around the params, as indices and thresholds are
    CONSTANTS, // around the kernel's constants
    SPECIAL,   // NaN, the infinities and the domain's `also`, among small values
    SPARSE,    // zeros and ones, as weights and masks are
    // A mask is minus infinity, a sentinel, or else a negative end of the domain.
    MASKED,       // about half of the elements
    MASKED_FIRST, // most of each row, from its start
    MASKED_LAST,
    ALL_MASKED,
    ONE_MASKED, // at the index `low`
    ONE_NAN,    // likewise
    ZEROS,      // of both signs
    SUBNORMAL,
};

struct distribution {
    const char *name;
    enum source source;
    double low, high;             // for floats
    double whole_low, whole_high; // for integers; both 0 if it does not suit them
    unsigned pin;
    unsigned traits;
};

enum {
    FAR = DISTRIBUTION_FAR,
    ALONE = DISTRIBUTION_ALONE,
    LONG = DISTRIBUTION_LONG,
};

// The last row stands for several distributions: one for each group of constants.
// clang-format off
static const struct distribution distributions[] = {
    {"unit",           UNIFORM,      0,         1,        0,         0,        0,               0},
    {"sparse",         SPARSE,       0,         0,        0,         1,        0,               0},
    {"mixed-signs",    UNIFORM,      -4,        4,        -100,      100,      0,               0},
    {"wide",           UNIFORM,      -100,      100,      -100000,   100000,   0,               FAR},
    {"full-range",     UNIFORM,      -INFINITY, INFINITY, -INFINITY, INFINITY, 0,               FAR},
    {"positive",       UNIFORM,      0.5,       2,        1,         9,        0,               0},
    {"negative",       UNIFORM,      -2,        -0.5,     -9,        -1,       0,               0},
    {"large",          UNIFORM,      1000,      1016,     1e9,       2e9,      0,               FAR},
    {"large-negative", UNIFORM,      -1016,     -1000,    -2e9,      -1e9,     0,               FAR},
    {"small",          UNIFORM,      -0.002,    0.002,    -2,        2,        0,               0},
    {"tiny",           UNIFORM,      -1e-7,     1e-7,     0,         1,        0,               0},
    {"magnitudes",     MAGNITUDE,    1e-4,      1e4,      1,         1e9,      0,               FAR},
    {"ties",           STEPS,        -2,        2,        0,         3,        0,               LONG},
    {"whole",          STEPS,        -40,       40,       0,         0,        0,               0},
    {"rising",         RISING,       -30,       30,       -1000,     1000,     0,               0},
    {"falling",        FALLING,      -30,       30,       -1000,     1000,     0,               0},
    {"zeros",          SAME,         0,         0,        0,         1,        0,               ALONE},
    {"ones",           SAME,         1,         1,        1,         1,        0,               0},
    {"extremes",       EXTREMES,     0,         0,        0,         1,        0,               FAR},
    {"near-params",    SIZES,        0,         0,        0,         1,        0,               0},
    {"special",        SPECIAL,      0,         0,        0,         1,        0,               ALONE},
    {"signed-zeros",   ZEROS,        0,         0,        0,         0,        PIN_SIGNED_ZERO, 0},
    {"subnormal",      SUBNORMAL,    0,         0,        0,         0,        PIN_SUBNORMAL,   0},
    {"nearly-equal",   UNIFORM,      1,         1.001,    0,         0,        0,               0},
    {"masked",         MASKED,       0,         0,        0,         1,        0,               ALONE},
    {"masked-first",   MASKED_FIRST, 0,         0,        0,         1,        0,               ALONE | LONG},
    {"masked-last",    MASKED_LAST,  0,         0,        0,         1,        0,               0},
    {"all-masked",     ALL_MASKED,   0,         0,        0,         1,        0,               ALONE},
    {"one-masked",     ONE_MASKED,   0,         0,        0,         1,        0,               ALONE},
    {"nan-first",      ONE_NAN,      0,         0,        0,         0,        PIN_NAN,         ALONE},
    {"nan-last",       ONE_NAN,      -1,        0,        0,         0,        PIN_NAN,         ALONE},
    {"near-constants", CONSTANTS,    0,         0,        0,         1,        0,               0},
};
// clang-format on

static const size_t last_row = COUNT_OF(distributions) - 1;

// One generator, as it is built. A long double holds every 64-bit integer, and every double.
struct draft {
    struct arena *arena;
    const struct bindings *params;
    const struct subject_buffer *buffer;
    struct subject_structure structure;
    bool is_float;
    long double low; // the least legal value
    long double high;
    const struct subject_range *range; // or NULL
    bool allows_nan;
    LIST(struct number) specials; // legal besides: infinities, and sentinels
    struct generator generator;
};

size_t distribution_count(const struct constants *constants) {
    size_t count = constants->integers.count + constants->reals.count;
    return last_row + (count + CONSTANTS_AT_ONCE - 1) / CONSTANTS_AT_ONCE;
}

const char *distribution_name(size_t distribution) {
    return distributions[distribution < last_row ? distribution : last_row].name;
}

unsigned distribution_traits(size_t distribution) {
    return distributions[distribution < last_row ? distribution : last_row].traits;
}

static long double exactly(struct number number) {
    return number_is_integer(number) ? (long double)number_whole(number) : number.real;
}

static void find_bounds(struct draft *d, const struct subject *subject) {
    enum format format = d->buffer->format;
    struct number ends[] = {number_of_real(-INFINITY), number_of_real(INFINITY)};
    case_evaluate_range(subject, d->buffer->name, d->params, ends, &(struct error){0});
    d->low = exactly(element_lowest(subject_element_type(d->buffer)));
    d->high = exactly(element_highest(subject_element_type(d->buffer)));
    if (d->is_float) {
        // Half the largest double, so that the width of a range is finite too.
        d->high /= format == FORMAT_F64 ? 2 : 1;
        d->low = format_table[format].has_sign ? -d->high : codec_smallest_normal(format);
    }
    d->low = fmaxl(d->low, exactly(ends[0]));
    d->high = fminl(d->high, exactly(ends[1]));
    d->range = subject_find_range(subject, d->buffer->name);
    d->allows_nan = d->is_float && subject->pins & PIN_NAN;
    for (int side = 0; side < 2 && d->is_float && format_table[format].has_infinity; side++) {
        double infinity = side ? INFINITY : -INFINITY;
        if (d->allows_nan || (d->range && number_real(ends[side]) == infinity)) {
            LIST_ADD(d->arena, d->specials, number_of_real(infinity));
        }
    }
    for (size_t i = 0; d->range && i < d->range->also.count; i++) {
        LIST_ADD(d->arena, d->specials, d->range->also.items[i]);
    }
}

static void add_number(struct draft *d, struct number number) {
    LIST_ADD(d->arena, d->generator.operands, expression_number(d->arena, number));
}

// A whole value becomes an integer in a float buffer too, since that reads better.
static void add_value(struct draft *d, long double value) {
    bool is_whole = !d->is_float || (value == floorl(value) && fabsl(value) < 1e9);
    bool fits = value >= -0x1p63L && value < 0x1p64L;
    add_number(d, is_whole && fits ? number_of_whole((element_integer)rintl(value))
                                   : number_of_real((double)value));
}

// A range that lies outside the domain is replaced by the nearest eighth of the domain.
static void set_range(struct draft *d, enum generator_kind kind, long double low,
                      long double high) {
    long double eighth = d->is_float ? (d->high - d->low) / 8 : floorl((d->high - d->low) / 8);
    d->generator.kind = d->structure.is_distinct ? GENERATOR_DISTINCT : kind;
    add_value(d, low > d->high ? d->high - eighth : fmaxl(low, d->low));
    add_value(d, high < d->low ? d->low + eighth : fminl(high, d->high));
}

// Adds those values that are legal, once each. Returns false if the choice is still empty.
static bool add_choices(struct draft *d, const long double *values, size_t count) {
    d->generator.kind = GENERATOR_CHOICE;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (first < i && values[first] != values[i]) {
            first++;
        }
        if (first == i && values[i] >= d->low && values[i] <= d->high &&
            (d->is_float || values[i] == floorl(values[i]))) {
            add_value(d, values[i]);
        }
    }
    return d->generator.operands.count > 0;
}

// Stores the value and the nearest that the buffer can hold on each side of it, and returns 3.
static size_t add_neighbourhood(const struct draft *d, long double value, long double *values) {
    enum format format = d->buffer->format;
    values[0] = value;
    values[1] = value - 1;
    values[2] = value + 1;
    if (d->is_float && value != 0) {
        double held = codec_round(format, (double)value, ROUND_NEAREST_EVEN);
        values[1] = codec_round(format, nextafter(held, -INFINITY), ROUND_NEGATIVE_INF);
        values[2] = codec_round(format, nextafter(held, INFINITY), ROUND_POSITIVE_INF);
    }
    return 3;
}

static bool choose_near_constants(struct draft *d, const struct constants *constants,
                                  size_t group) {
    size_t integers = constants->integers.count;
    long double values[3 * CONSTANTS_AT_ONCE];
    size_t count = 0;
    for (size_t i = group * CONSTANTS_AT_ONCE;
         i < integers + constants->reals.count && count < COUNT_OF(values); i++) {
        long double value = i < integers ? (long double)constants->integers.items[i]
                                         : constants->reals.items[i - integers];
        if (i < integers && value < 0 && d->buffer->is_unsigned) {
            value += (long double)format_mask(d->buffer->format) + 1;
        }
        count += add_neighbourhood(d, value, values + count);
    }
    return add_choices(d, values, count);
}

static bool choose_near_params(struct draft *d) {
    long double values[24];
    size_t count = add_neighbourhood(d, 0, values);
    for (size_t i = 0; i < d->params->count && count < COUNT_OF(values); i++) {
        count += add_neighbourhood(d, exactly(d->params->items[i].value), values + count);
    }
    return add_choices(d, values, count);
}

// A few small values, or else whatever is nearest to them. Returns how many there are.
static size_t add_ordinary_choices(struct draft *d) {
    static const long double small[] = {1, -1, 2, 0.5, 0};
    if (!add_choices(d, small, COUNT_OF(small))) {
        add_value(d, d->low > 0 ? d->low : d->high);
    }
    return d->generator.operands.count;
}

static bool choose_specials(struct draft *d) {
    add_ordinary_choices(d);
    if (d->allows_nan) {
        add_number(d, number_of_real(NAN));
    }
    LIST_EACH (special, d->specials) {
        add_number(d, *special);
    }
    return d->allows_nan || d->specials.count > 0;
}

static bool find_mask(const struct draft *d, struct number *mask) {
    LIST_EACH (special, d->specials) {
        *mask = *special;
        if (number_real(*special) != INFINITY) {
            return true;
        }
    }
    *mask = d->is_float ? number_of_real((double)d->low) : number_of_whole((element_integer)d->low);
    return d->range && !d->range->is_only_a_limit && d->low < 0;
}

// There are so many masks for each other element.
static void choose_masks(struct draft *d, struct number mask, size_t odds) {
    for (size_t count = odds * add_ordinary_choices(d); count > 0; count--) {
        add_number(d, mask);
    }
}

static void set_one(struct draft *d, double index, struct number value) {
    set_range(d, GENERATOR_UNIFORM, d->is_float ? -1 : 0, d->is_float ? 1 : 100000);
    struct generator_override one = {expression_whole(d->arena, (int64_t)index),
                                     expression_number(d->arena, value)};
    LIST_ADD(d->arena, d->generator.overrides, one);
}

static bool set_source(struct draft *d, const struct distribution *distribution) {
    long double low = d->is_float ? distribution->low : distribution->whole_low;
    long double high = d->is_float ? distribution->high : distribution->whole_high;
    const long double small[] = {1, -1, 2, -3, 0.5, 0, d->low, d->high};
    double normal = d->is_float ? codec_smallest_normal(d->buffer->format) : 0;
    struct number mask;
    bool has_mask = find_mask(d, &mask);
    switch (distribution->source) {
    case MAGNITUDE:
        set_range(d, d->low <= -fminl(high, d->high) ? GENERATOR_MAGNITUDE : GENERATOR_POSITIVE,
                  low, high);
        return d->high > low;
    case SAME:
        d->generator.kind = GENERATOR_CONSTANT;
        add_value(d, low);
        return low >= d->low && low <= d->high;
    case EXTREMES:
        return add_choices(d, small, COUNT_OF(small));
    case SIZES:
        return choose_near_params(d);
    case SPECIAL:
        return choose_specials(d);
    case SPARSE:
        return add_choices(d, (long double[]){0, 1}, 2);
    case MASKED:
    case MASKED_FIRST:
    case MASKED_LAST:
        choose_masks(d, mask, distribution->source == MASKED ? 1 : 2);
        return has_mask;
    case ALL_MASKED:
        d->generator.kind = GENERATOR_CONSTANT;
        add_number(d, mask);
        return has_mask;
    case ONE_MASKED:
        set_one(d, distribution->low, mask);
        return has_mask;
    case ONE_NAN:
        set_one(d, distribution->low, number_of_real(NAN));
        return true;
    case ZEROS:
        add_number(d, number_of_real(0.0));
        add_number(d, number_of_real(-0.0));
        return add_choices(d, small, 2);
    case SUBNORMAL:
        set_range(d, GENERATOR_MAGNITUDE, normal / 8, normal * 4);
        return true;
    default:
        set_range(d, GENERATOR_UNIFORM, low, high);
        return true;
    }
}

static void set_structure(struct draft *d, enum source source) {
    enum subject_order order =
        source == RISING || source == MASKED_FIRST ? ORDER_ASCENDING : ORDER_UNSORTED;
    order = source == FALLING || source == MASKED_LAST ? ORDER_DESCENDING : order;
    d->generator.order = d->structure.order ? d->structure.order : order;
    d->generator.repeats_half = d->structure.repeats_half;
    struct number step = number_of_integer(source == STEPS && d->is_float);
    if (d->structure.step) {
        expression_evaluate(d->structure.step, d->params, &step, &(struct error){0});
    }
    d->generator.step = number_real(step) != 0 ? expression_number(d->arena, step) : NULL;
}

static bool suits(const struct draft *d, const struct distribution *distribution, unsigned pins) {
    return !d->structure.is_permutation && !d->structure.is_positive_definite &&
           !(distribution->pin & ~pins) &&
           (d->is_float || distribution->whole_low != 0 || distribution->whole_high != 0) &&
           (!d->structure.is_distinct || distribution->source == UNIFORM ||
            distribution->source == ONE_MASKED);
}

const struct generator *distribution_generator(struct arena *arena, const struct subject *subject,
                                               const struct constants *constants,
                                               const struct bindings *params, size_t index,
                                               size_t buffer) {
    const struct distribution *row = &distributions[index < last_row ? index : last_row];
    const struct subject_structure *structure = subject_find_structure(subject, buffer);
    struct draft d = {arena, params, .buffer = &subject->buffers.items[buffer]};
    d.is_float = format_is_float(d.buffer->format);
    d.structure = structure ? *structure : (struct subject_structure){0};
    find_bounds(&d, subject);
    bool ok = suits(&d, row, subject->pins) &&
              (row->source == CONSTANTS ? choose_near_constants(&d, constants, index - last_row)
                                        : set_source(&d, row));
    set_structure(&d, row->source);
    return ok ? arena_copy(arena, &d.generator, sizeof d.generator) : NULL;
}
