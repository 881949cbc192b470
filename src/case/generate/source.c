// One function for each kind of generator. Integers and stepped floats are drawn as a whole number
// of steps, never through a double, so that every 64-bit value can occur and none is out of range.
#include "case/generate/source.h"

#include "base/map.h"
#include "case/generate/draw.h"
#include "case/generate/npy.h"

#include <inttypes.h>
#include <math.h>

// Two finite bounds. Where `is_counted`, a value is a whole number of steps, from `first` to
// `last`.
struct interval {
    double low;
    double high;
    bool is_counted;
    element_integer first;
    element_integer last;
};

static bool is_integral(const struct filling *filling) {
    return !format_is_float(filling->type.format);
}

// How many steps lead to the last multiple at or below a bound, or the first at or above it.
static bool count_steps(struct filling *filling, struct number bound, bool is_lower,
                        element_integer *steps) {
    struct number step = filling->generator->step ? filling->step : number_of_integer(1);
    if (number_is_integer(bound) && number_is_integer(step)) {
        element_integer rest = number_whole(bound) % number_whole(step);
        *steps = number_whole(bound) / number_whole(step) + (is_lower ? rest > 0 : -(rest < 0));
        return true;
    }
    double ratio = number_real(bound) / number_real(step);
    if (!(fabs(ratio) <= 0x1p53)) {
        return error_set(filling->error, ERROR_INPUT,
                         "%s is more than 2^53 steps from 0; write it as an integer",
                         number_text(bound).text);
    }
    *steps = (element_integer)(is_lower ? ceil(ratio) : floor(ratio));
    return true;
}

static bool read_interval(struct filling *filling, struct interval *interval) {
    const struct generator *generator = filling->generator;
    struct number low = {0};
    struct number high = {0};
    if (!filling_evaluate(filling, generator->operands.items[0], &low) ||
        !filling_evaluate(filling, generator->operands.items[1], &high)) {
        return false;
    }
    *interval = (struct interval){.low = number_real(low), .high = number_real(high)};
    const char *fault = NULL;
    if (!isfinite(interval->low) || !isfinite(interval->high)) {
        fault = "must be finite";
    } else if (generator->kind == GENERATOR_NORMAL) {
        fault = interval->high < 0 ? "has a negative deviation" : NULL;
    } else if (!number_at_most(low, high)) {
        fault = "is empty";
    } else if (generator->kind != GENERATOR_UNIFORM && generator->kind != GENERATOR_DISTINCT) {
        fault = interval->low <= 0 ? "must start above 0" : NULL;
    } else if (is_integral(filling) && !(number_at_most(element_lowest(filling->type), low) &&
                                         number_at_most(high, element_highest(filling->type)))) {
        fault = "goes beyond the type";
    } else if (is_integral(filling) || filling->generator->step) {
        interval->is_counted = true;
        if (!count_steps(filling, low, true, &interval->first) ||
            !count_steps(filling, high, false, &interval->last)) {
            return false;
        }
        fault = interval->first > interval->last ? "holds no whole step" : NULL;
        fault = interval->last - interval->first > UINT64_MAX ? "has too many steps" : fault;
    }
    return !fault || error_set(filling->error, ERROR_INPUT, "[%s, %s] %s", number_text(low).text,
                               number_text(high).text, fault);
}

static struct number draw_within(struct filling *filling, const struct interval *interval) {
    if (!interval->is_counted) {
        return number_of_real(draw_uniform(&filling->random, interval->low, interval->high));
    }
    element_integer steps = draw_integer(&filling->random, interval->first, interval->last);
    if (!filling->generator->step) {
        return number_of_whole(steps);
    }
    return is_integral(filling) ? number_of_whole(steps * number_whole(filling->step))
                                : number_of_real((double)steps * number_real(filling->step));
}

// An integer buffer takes the nearest value that it has.
static bool put_real(struct filling *filling, int64_t index, double real) {
    struct number value = number_of_real(real);
    if (is_integral(filling) && !number_at_most(element_lowest(filling->type), value)) {
        value = element_lowest(filling->type);
    } else if (is_integral(filling) && !number_at_most(value, element_highest(filling->type))) {
        value = element_highest(filling->type);
    } else if (is_integral(filling)) {
        value = number_of_whole((element_integer)round(real));
    }
    return filling_put(filling, index, value);
}

static bool draw_element(struct filling *filling, const struct interval *interval, int64_t index) {
    struct random *random = &filling->random;
    enum generator_kind kind = filling->generator->kind;
    if (kind == GENERATOR_UNIFORM) {
        return filling_put(filling, index, draw_within(filling, interval));
    }
    if (kind == GENERATOR_NORMAL) {
        return put_real(filling, index, interval->low + interval->high * draw_normal(random));
    }
    double magnitude = draw_magnitude(random, interval->low, interval->high);
    bool is_negative = kind == GENERATOR_MAGNITUDE && random_word(random) % 2;
    return put_real(filling, index, is_negative ? -magnitude : magnitude);
}

static bool fill_drawn(struct filling *filling) {
    struct interval interval;
    bool ok = read_interval(filling, &interval);
    for (int64_t i = 0; ok && i < filling->sized->count; i++) {
        ok = draw_element(filling, &interval, i);
    }
    return ok;
}

static bool draw_unseen(struct filling *filling, const struct interval *interval, int64_t index,
                        struct map *seen) {
    // Rejection sampling. Even with one value left to find, this many draws all miss it only once
    // in e^64 times, so running out of tries means that there is none.
    for (int64_t tries = 64 * ((int64_t)seen->count + 1); tries > 0; tries--) {
        if (!filling_put(filling, index, draw_within(filling, interval))) {
            return false;
        }
        bool is_zero = number_real(filling_get(filling, index)) == 0;
        uint64_t key =
            is_zero ? 0 : format_load(filling->type.format, filling->elements, (size_t)index);
        if (map_add(seen, key)) {
            return true;
        }
    }
    return error_set(filling->error, ERROR_INPUT,
                     "the range has too few values for a row of %" PRId64, filling->sized->row);
}

static bool fill_distinct(struct filling *filling) {
    struct interval interval;
    struct map seen = {0};
    bool ok = read_interval(filling, &interval);
    for (int64_t i = 0; ok && i < filling->sized->count; i++) {
        if (i % filling->sized->row == 0) {
            map_free(&seen);
        }
        ok = draw_unseen(filling, &interval, i, &seen);
    }
    map_free(&seen);
    return ok;
}

static bool fill_formula(struct filling *filling) {
    int rank = filling->sized->declared->rank;
    const struct bindings *params = &filling->sample->input->params;
    struct arena *arena = &filling->sample->arena;
    struct bindings names = {0};
    for (int i = 0; i <= rank; i++) {
        LIST_ADD(arena, names, (struct binding){.name = generator_index_names[i]});
    }
    for (size_t i = 0; i < params->count; i++) {
        LIST_ADD(arena, names, params->items[i]);
    }
    for (int64_t i = 0; i < filling->sized->count; i++) {
        struct number value;
        int64_t rest = i;
        names.items[0].value.integer = i;
        for (int axis = rank - 1; axis >= 0; axis--) {
            names.items[1 + axis].value.integer = rest % filling->sized->shape[axis];
            rest /= filling->sized->shape[axis];
        }
        if (!expression_evaluate(filling->generator->operands.items[0], &names, &value,
                                 filling->error) ||
            !filling_put(filling, i, value)) {
            return error_prefix(filling->error, "at element %" PRId64 ", ", i);
        }
    }
    return true;
}

// `constant` is a choice of one.
static bool fill_choice(struct filling *filling) {
    const struct generator *generator = filling->generator;
    for (int64_t i = 0; i < filling->sized->count; i++) {
        int64_t chosen =
            random_between(&filling->random, 0, (int64_t)generator->operands.count - 1);
        struct number value;
        if (!filling_evaluate(filling, generator->operands.items[chosen], &value) ||
            !filling_put(filling, i, value)) {
            return false;
        }
    }
    return true;
}

static bool put_address(struct filling *filling, int64_t index, const struct subject_buffer *target,
                        const struct expression *offset) {
    struct sample *sample = filling->sample;

    struct plan_argument address;
    if (!sample_address(sample, (size_t)(target - sample->subject->buffers.items), offset,
                        &sample->input->params, &address, filling->error)) {
        return false;
    }
    size_t slot = (size_t)sample_slot(filling->sized, index);
    LIST_ADD(&sample->arena, sample->relocations,
             (struct relocation){.storage = filling->sized->declared->storage,
                                 .offset = slot * sizeof(int64_t),
                                 .target = address.storage});
    format_store(FORMAT_I64, filling->elements, (size_t)index, (uint64_t)address.offset);
    return true;
}

static bool put_listed(struct filling *filling, int64_t index, const struct expression *operand) {
    struct sample *sample = filling->sample;
    enum format format = filling->type.format;
    const struct subject_buffer *target =
        generator_address(&sample->arena, sample->file, operand, &operand);
    if (target) {
        return put_address(filling, index, target, operand);
    }
    struct number value;
    if (!filling_evaluate(filling, operand, &value)) {
        return false;
    }
    if (filling->generator->kind != GENERATOR_BITS) {
        return filling_put(filling, index, value);
    }
    if (!number_is_integer(value) || number_whole(value) < 0 ||
        number_whole(value) > format_mask(format)) {
        return error_set(filling->error, ERROR_INPUT, "%s is not a pattern of %d bits",
                         number_text(value).text, format_bits(format));
    }
    format_store(format, filling->elements, (size_t)index, (uint64_t)value.integer);
    return true;
}

static bool fill_listed(struct filling *filling) {
    const struct generator *generator = filling->generator;
    if ((int64_t)generator->operands.count != filling->sized->count) {
        return error_set(filling->error, ERROR_INPUT,
                         "the list has %zu values, but the buffer has %" PRId64 " elements",
                         generator->operands.count, filling->sized->count);
    }
    for (int64_t i = 0; i < filling->sized->count; i++) {
        if (!generator->operands.items[i]) {
            filling->is_given[i] = false;
        } else if (!put_listed(filling, i, generator->operands.items[i])) {
            return false;
        }
    }
    return true;
}

static bool fill_bits(struct filling *filling) {
    if (filling->generator->operands.count > 0) {
        return fill_listed(filling);
    }
    enum format format = filling->type.format;
    uint64_t mask = format == FORMAT_TF32 ? 0xffffe000 : format_mask(format);
    bool takes_any = filling->sample->subject->pins & PIN_NAN;
    for (int64_t i = 0; i < filling->sized->count && !sample_is_stopped(filling->sample); i++) {
        do {
            format_store(format, filling->elements, (size_t)i,
                         random_word(&filling->random) & mask);
        } while (!takes_any && !isfinite(number_real(filling_get(filling, i))));
    }
    return true;
}

static bool copy_array(struct filling *filling, const struct npy_array *array) {
    const struct sample_buffer *sized = filling->sized;
    int rank = sized->declared->rank;
    enum format format = filling->type.format;
    bool same_shape = array->rank == rank && memcmp(array->shape, sized->shape,
                                                    (size_t)array->rank * sizeof(int64_t)) == 0;
    if (array->count != sized->count || (array->rank > 1 && rank > 1 && !same_shape)) {
        struct buffer shapes = {0};
        npy_describe_shape(array->rank, array->shape, &shapes);
        buffer_text(&shapes, ", but the buffer's is ");
        npy_describe_shape(rank, sized->shape, &shapes);
        error_set(filling->error, ERROR_INPUT, "the shape of %s is %s", filling->generator->path,
                  shapes.data);
        buffer_free(&shapes);
        return false;
    }
    if (array->is_raw && format_size(array->format) != format_size(format)) {
        return error_set(filling->error, ERROR_INPUT, "the raw elements of %s are not of %s's size",
                         filling->generator->path, format_name(format));
    }
    struct element_type type = {array->format, array->is_unsigned};
    for (int64_t i = 0; i < sized->count; i++) {
        uint64_t bits = format_load(array->format, array->elements, (size_t)i);
        if (array->is_raw || (array->format == format && format_is_float(format))) {
            format_store(format, filling->elements, (size_t)i, bits & format_mask(format));
        } else if (!filling_put(filling, i, element_value(type, bits))) {
            return false;
        }
    }
    return true;
}

static bool fill_npy(struct filling *filling) {
    struct arena arena = {0};
    struct npy_array array;
    const char *path = filling->generator->path;
    bool ok = npy_read(&arena, path, &array, filling->error)
                  ? copy_array(filling, &array)
                  : error_set(filling->error, ERROR_INPUT, "%s: %s", path, filling->error->message);

    arena_free(&arena);
    return ok;
}

// Fisher and Yates's shuffle, inside out.
static bool fill_permutation(struct filling *filling) {
    enum format format = filling->type.format;
    for (int64_t i = 0; i < filling->sized->count; i++) {
        int64_t other = i - random_between(&filling->random, 0, i % filling->sized->row);
        format_store(format, filling->elements, (size_t)i,
                     format_load(format, filling->elements, (size_t)other));
        if (!filling_put(filling, other, number_of_integer(i % filling->sized->row))) {
            return false;
        }
    }
    return true;
}

// Builds diagonally dominant matrices: a symmetric matrix is positive definite if each element of
// its diagonal exceeds the sum of the magnitudes of the rest of that row.
static bool fill_positive_definite(struct filling *filling) {
    int64_t size = filling->sized->row;
    struct interval interval;
    if (!sample_is_square(filling->sized)) {
        return error_set(filling->error, ERROR_INPUT, "its last two sizes must be equal");
    }
    bool ok = read_interval(filling, &interval);
    for (int64_t i = 0; ok && i < filling->sized->count; i++) {
        int64_t row = i / size % size;
        int64_t column = i % size;
        double bound = 0.75 * interval.low / (double)size;
        if (column < row) {
            ok = filling_put(filling, i, filling_get(filling, i - (row - column) * (size - 1)));
        } else if (column == row) {
            ok = put_real(filling, i, draw_uniform(&filling->random, interval.low, interval.high));
        } else {
            double value = draw_uniform(&filling->random, -bound, bound);
            ok = put_real(filling, i, is_integral(filling) ? trunc(value) : value);
        }
    }
    return ok;
}

bool source_fill(struct filling *filling) {
    static bool (*const sources[GENERATOR_KIND_COUNT])(struct filling *) = {
        [GENERATOR_UNIFORM] = fill_drawn,
        [GENERATOR_NORMAL] = fill_drawn,
        [GENERATOR_MAGNITUDE] = fill_drawn,
        [GENERATOR_POSITIVE] = fill_drawn,
        [GENERATOR_DISTINCT] = fill_distinct,
        [GENERATOR_CONSTANT] = fill_choice,
        [GENERATOR_FORMULA] = fill_formula,
        [GENERATOR_VALUES] = fill_listed,
        [GENERATOR_CHOICE] = fill_choice,
        [GENERATOR_BITS] = fill_bits,
        [GENERATOR_NPY] = fill_npy,
        [GENERATOR_PERMUTATION] = fill_permutation,
        [GENERATOR_POSITIVE_DEFINITE] = fill_positive_definite,
        [GENERATOR_ADDRESSES] = fill_listed,
    };
    return sources[filling->generator->kind](filling);
}
