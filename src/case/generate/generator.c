// A generator runs in stages: its source gives every element a value (source.c), the values are
// rounded to the step, each row is sorted or has its first half repeated, and `set` overrides
// single elements. The random numbers are seeded by the case's name, the input's seed and the
// buffer's name.
#include "case/generate/generator.h"

#include "case/generate/source.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_SORTED_AT_ONCE = 1 << 12,
};

static bool read_step(struct filling *filling) {
    const struct expression *step = filling->generator->step;
    if (!step || !filling_evaluate(filling, step, &filling->step)) {
        return !step;
    }
    double size = number_real(filling->step);
    return (size > 0 && isfinite(size) &&
            (format_is_float(filling->type.format) || number_is_integer(filling->step))) ||
           error_set(filling->error, ERROR_INPUT, "%s cannot be a step of %s",
                     number_text(filling->step).text, element_type_name(filling->type));
}

// `uniform` and `distinct` draw whole steps already. Integers round toward zero, which keeps them
// within their type.
static bool round_to_step(struct filling *filling) {
    const struct generator *generator = filling->generator;
    bool is_needed = generator->step && generator->kind != GENERATOR_UNIFORM &&
                     generator->kind != GENERATOR_DISTINCT;
    for (int64_t i = 0; is_needed && i < filling->sized->count; i++) {
        struct number value = filling_get(filling, i);
        double step = number_real(filling->step);
        if (number_is_integer(value)) {
            element_integer whole = number_whole(value);
            value = number_of_whole(whole - whole % number_whole(filling->step));
        } else {
            value.real = round(value.real / step) * step;
        }
        if (!filling_put(filling, i, value)) {
            return false;
        }
    }
    return true;
}

// Orders elements by value, and by their bits where values are equal or NaN. Since the order is
// total, the result does not depend on the C library's sorting algorithm.
static uint64_t sort_key(const struct filling *filling, const void *element) {
    enum format format = filling->type.format;
    uint64_t sign = format_mask(format) / 2 + 1;
    uint64_t key = format_load(format, element, 0);
    if (format_table[format].has_sign) {
        key ^= key & sign ? format_mask(format) : sign;
    } else if (!format_is_float(format) && !filling->type.is_unsigned) {
        key ^= sign;
    }
    return filling->generator->order == ORDER_DESCENDING ? ~key : key;
}

static int compare_elements(const void *left, const void *right, void *filling) {
    uint64_t a = sort_key(filling, left);
    uint64_t b = sort_key(filling, right);
    return (a > b) - (a < b);
}

// qsort cannot be stopped, so a long row is first split by the high bits of its keys. The keys
// agree above `bit`.
static void sort(struct filling *filling, char *elements, size_t count, uint64_t bit) {
    enum format format = filling->type.format;
    size_t size = format_size(format);
    if (!bit || sample_is_stopped(filling->sample)) {
        return;
    }
    if (count <= MOST_SORTED_AT_ONCE) {
        qsort_r(elements, count, size, compare_elements, filling);
        return;
    }
    size_t low = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(sort_key(filling, elements + i * size) & bit)) {
            uint64_t bits = format_load(format, elements, i);
            format_store(format, elements, i, format_load(format, elements, low));
            format_store(format, elements, low++, bits);
        }
    }
    sort(filling, elements, low, bit >> 1);
    sort(filling, elements + low * size, count - low, bit >> 1);
}

static bool arrange_rows(struct filling *filling) {
    const struct generator *generator = filling->generator;
    size_t size = format_size(filling->type.format);
    size_t row = (size_t)filling->sized->row;
    if (generator->repeats_half && row % 2 != 0) {
        return error_set(filling->error, ERROR_INPUT, "a row of %zu has no halves", row);
    }
    for (size_t start = 0; start < (size_t)filling->sized->count; start += row) {
        char *elements = (char *)filling->elements + start * size;
        if (generator->order != ORDER_UNSORTED) {
            sort(filling, elements, row, UINT64_C(1) << (8 * size - 1));
        }
        if (generator->repeats_half) {
            memcpy(elements + row / 2 * size, elements, row / 2 * size);
        }
    }
    return true;
}

static bool apply_override(struct filling *filling, const struct generator_override *override) {
    int64_t count = filling->sized->count;
    int64_t index = 0;
    struct number value;
    if (!expression_integer(override->index, &filling->sample->input->params, &index,
                            filling->error) ||
        !filling_evaluate(filling, override->value, &value)) {
        return false;
    }
    if (index < -count || index >= count) {
        return error_set(filling->error, ERROR_INPUT,
                         "'set' names element %" PRId64 ", but there are %" PRId64, index, count);
    }
    index += index < 0 ? count : 0;
    if (filling->is_given) {
        filling->is_given[index] = true;
    }
    return filling_put(filling, index, value);
}

bool generator_run(const struct generator *generator, struct sample *sample, size_t buffer,
                   void *elements, bool *is_given, struct error *error) {
    const struct sample_buffer *sized = &sample->buffers[buffer];
    const struct subject_buffer *declared = sized->declared;
    struct hash seed = {0};
    hash_add_string(&seed, sample->subject->name);
    hash_add_string(&seed, sample->input->seed);
    hash_add_string(&seed, declared->name);
    struct filling filling = {
        .generator = generator,
        .sample = sample,
        .sized = sized,
        .type = subject_element_type(declared),
        .random = {seed.low},
        .elements = elements,
        .is_given = is_given,
        .error = error,
    };
    if (is_given) {
        memset(is_given, true, (size_t)sized->count);
    }
    // An empty buffer draws nothing, so bounds such as [0, n - 1] need not make sense for it.
    bool is_idle = sized->count == 0 && generator->kind != GENERATOR_VALUES;
    bool ok = is_idle || (read_step(&filling) && source_fill(&filling) && round_to_step(&filling) &&
                          arrange_rows(&filling));
    for (size_t i = 0; ok && i < generator->overrides.count; i++) {
        ok = apply_override(&filling, &generator->overrides.items[i]);
    }
    if (!ok) {
        error_prefix(error, "'%s': ", declared->name);
        error_locate(error, sample->subject->path, generator->place.line, generator->place.column);
    }
    return ok;
}

// The buffer's own range, else [-1, 1] for floats and [-100, 100] for integers, clipped to the
// type.
static bool default_bounds(const struct sample *sample, const struct subject_buffer *buffer,
                           struct number bounds[2], struct error *error) {
    const struct subject *subject = sample->subject;
    struct element_type type = subject_element_type(buffer);
    int64_t bound = format_is_float(buffer->format) ? 1 : 100;
    bounds[0] = number_of_integer(-bound);
    bounds[1] = number_of_integer(bound);
    const struct subject_range *range = subject_find_range(subject, buffer->name);
    struct number ends[] = {bounds[0], bounds[1]};
    if (!case_evaluate_range(subject, buffer->name, &sample->input->params, ends, error)) {
        return error_locate(error, subject->path, range->place.line, range->place.column);
    }
    if (!range || !range->is_only_a_limit || number_real(ends[1]) < (double)bound) {
        memcpy(bounds, ends, sizeof ends);
    }
    if (!number_at_most(element_lowest(type), bounds[0])) {
        bounds[0] = element_lowest(type);
    }
    if (!number_at_most(bounds[1], element_highest(type))) {
        bounds[1] = element_highest(type);
    }
    return true;
}

const struct generator *generator_default(struct sample *sample, size_t buffer,
                                          struct error *error) {
    static const struct subject_structure plain;
    const struct subject_structure *structure = subject_find_structure(sample->subject, buffer);
    structure = structure ? structure : &plain;
    if (sample->file->fixed_data[buffer]) {
        return sample->file->fixed_data[buffer];
    }
    struct number bounds[2];
    if (!default_bounds(sample, sample->buffers[buffer].declared, bounds, error)) {
        return NULL;
    }
    struct generator generator = {
        .kind = structure->is_distinct ? GENERATOR_DISTINCT : GENERATOR_UNIFORM,
        .place = sample->input->place,
        .step = structure->step,
        .order = structure->order,
        .repeats_half = structure->repeats_half,
    };
    if (structure->is_permutation) {
        generator.kind = GENERATOR_PERMUTATION;
    } else if (structure->is_positive_definite) {
        generator.kind = GENERATOR_POSITIVE_DEFINITE;
        bounds[0] = number_of_real(number_real(bounds[1]) / 2);
    }
    for (int i = 0; i < 2; i++) {
        LIST_ADD(&sample->arena, generator.operands, expression_number(&sample->arena, bounds[i]));
    }
    return arena_copy(&sample->arena, &generator, sizeof generator);
}
