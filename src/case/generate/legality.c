#include "case/generate/legality.h"

#include "base/heap.h"
#include "base/map.h"
#include "numeric/codec.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct limits {
    const struct subject_range *range; // or NULL
    struct number low;
    struct number high;
    bool takes_any; // that is not finite
};

static struct number rounded(enum format format, struct number value) {
    double real = number_real(value);
    if (!format_is_float(format) || !isfinite(real)) {
        return value;
    }
    if (real < 0 && !format_table[format].has_sign) {
        return value;
    }
    // An end that overflows the type does not let infinity in.
    double nearest = codec_round(format, real, ROUND_NEAREST_EVEN);
    return isfinite(nearest) ? number_of_real(nearest) : value;
}

static bool find_limits(const struct sample *sample, const char *name, enum format format,
                        struct limits *limits, struct error *error) {
    const struct bindings *params = &sample->input->params;
    *limits = (struct limits){.range = subject_find_range(&sample->file->subject, name),
                              .takes_any = sample->file->subject.pins & PIN_NAN};
    if (limits->range &&
        !(expression_evaluate(limits->range->low, params, &limits->low, error) &&
          expression_evaluate(limits->range->high, params, &limits->high, error))) {
        return error_prefix(error, "in the range of '%s', ", name);
    }
    limits->low = rounded(format, limits->low);
    limits->high = rounded(format, limits->high);
    return true;
}

static bool is_within(const struct limits *limits, struct number value) {
    bool is_finite = isfinite(number_real(value));
    if (!is_finite && limits->takes_any) {
        return true;
    }
    return limits->range ? number_at_most(limits->low, value) && number_at_most(value, limits->high)
                         : is_finite;
}

static struct number_text end_text(struct number end) {
    bool is_whole = end.is_real && fabs(end.real) < 0x1p53 && end.real == floor(end.real);
    return number_text(is_whole ? number_of_integer((int64_t)end.real) : end);
}

static bool refuse_value(const struct limits *limits, const char *name, const char *value,
                         struct error *error) {
    if (!limits->range) {
        return error_set(error, ERROR_INPUT,
                         "%s is %s, which is outside the domain unless the case pins 'nan'", name,
                         value);
    }
    return error_set(error, ERROR_INPUT, "%s is %s, outside the domain [%s, %s] on line %d", name,
                     value, end_text(limits->low).text, end_text(limits->high).text,
                     limits->range->place.line);
}

bool legality_check_params(const struct sample *sample, struct error *error) {
    const struct case_file *file = sample->file;
    const struct bindings *params = &sample->input->params;
    for (size_t i = 0; i < params->count; i++) {
        const struct binding *param = &params->items[i];
        struct number value = sample_param(sample, param);
        struct limits limits;
        if (!find_limits(sample, param->name, sample_param_format(file, param->name), &limits,
                         error)) {
            return false;
        }
        if (!is_within(&limits, value)) {
            return refuse_value(&limits, param->name, number_text(param->value).text, error);
        }
    }
    for (size_t i = 0; i < file->subject.domain.requirements.count; i++) {
        const struct subject_requirement *requirement = &file->subject.domain.requirements.items[i];
        struct number holds;
        if (!expression_evaluate(requirement->condition, params, &holds, error)) {
            return error_prefix(error, "in '%s', ", requirement->text);
        }
        if (number_real(holds) == 0) {
            return error_set(error, ERROR_INPUT,
                             "it is outside the domain, which requires %s on line %d",
                             requirement->text, requirement->place.line);
        }
    }
    return true;
}

// A buffer's data, against the structure that the domain gives it.
struct survey {
    const struct subject_structure *structure;
    struct element_type type;
    const struct sample_buffer *sized;
    int64_t row;
    struct number step;
    struct map seen; // in the current row
};

static uint64_t bits_at(const struct survey *survey, int64_t index) {
    return format_load(survey->type.format, survey->sized->elements, (size_t)index);
}

static struct number value_at(const struct survey *survey, int64_t index) {
    return element_value(survey->type, bits_at(survey, index));
}

static bool is_multiple(enum format format, struct number value, struct number step) {
    if (number_is_integer(value) && number_is_integer(step)) {
        return number_whole(step) != 0 && number_whole(value) % number_whole(step) == 0;
    }
    double real = number_real(value);
    double nearest = round(real / number_real(step)) * number_real(step);
    return !isfinite(real) || number_real(rounded(format, number_of_real(nearest))) == real;
}

static bool is_repeated(struct survey *survey, int64_t index) {
    if (index % survey->row == 0) {
        map_free(&survey->seen);
    }
    uint64_t key = number_real(value_at(survey, index)) == 0 ? 0 : bits_at(survey, index);
    bool is_seen = map_find(&survey->seen, key, NULL);
    map_put(&survey->seen, key, 0);
    return is_seen;
}

// What the element breaks, or NULL.
static const char *find_flaw(struct survey *survey, int64_t index) {
    const struct subject_structure *structure = survey->structure;
    struct number value = value_at(survey, index);
    double real = number_real(value);
    int64_t column = index % survey->row;
    int64_t half = survey->row / 2;
    if (structure->step && !is_multiple(survey->type.format, value, survey->step)) {
        return "whole multiples of its step";
    }
    if (column > 0 && structure->order == ORDER_ASCENDING &&
        !number_at_most(value_at(survey, index - 1), value)) {
        return "ascending rows";
    }
    if (column > 0 && structure->order == ORDER_DESCENDING &&
        !number_at_most(value, value_at(survey, index - 1))) {
        return "descending rows";
    }
    if (structure->is_permutation &&
        (!(real >= 0 && real < (double)survey->row && real == floor(real)) ||
         is_repeated(survey, index))) {
        return "a permutation in each row";
    }
    if (structure->is_distinct && !structure->is_permutation && is_repeated(survey, index)) {
        return "distinct values in each row";
    }
    if (structure->repeats_half &&
        (survey->row % 2 != 0 ||
         (column >= half && bits_at(survey, index) != bits_at(survey, index - half)))) {
        return "rows with two equal halves";
    }
    return NULL;
}

// Cholesky's factorisation goes through if and only if a symmetric matrix is positive definite.
// Gives the element at which it stops, or -1.
static int64_t factorise(const struct survey *survey, int64_t start, double *factor) {
    int64_t size = survey->row;
    for (int64_t row = 0; row < size; row++) {
        for (int64_t column = 0; column <= row; column++) {
            double rest = number_real(value_at(survey, start + row * size + column));
            bool is_symmetric = rest == number_real(value_at(survey, start + column * size + row));
            for (int64_t k = 0; k < column; k++) {
                rest -= factor[row * size + k] * factor[column * size + k];
            }
            if (!is_symmetric || (row == column && !(rest > 0))) {
                return start + row * size + column;
            }
            factor[row * size + column] =
                row == column ? sqrt(rest) : rest / factor[column * size + column];
        }
    }
    return -1;
}

static int64_t find_indefinite(const struct survey *survey, int rank) {
    if (rank < 2 || survey->sized->shape[rank - 2] != survey->row) {
        return 0;
    }
    int64_t area = survey->row * survey->row;
    double *factor = heap_alloc((size_t)area, sizeof *factor);
    int64_t index = -1;
    for (int64_t start = 0; index < 0 && start < survey->sized->count; start += area) {
        index = factorise(survey, start, factor);
    }
    free(factor);
    return index;
}

static bool check_structure(const struct sample *sample, const struct subject_structure *structure,
                            struct error *error) {
    const struct subject_buffer *buffer = &sample->file->subject.buffers.items[structure->buffer];
    const struct sample_buffer *sized = &sample->buffers[structure->buffer];
    struct survey survey = {.structure = structure,
                            .type = subject_element_type(buffer),
                            .sized = sized,
                            .row = buffer->rank > 0 ? sized->shape[buffer->rank - 1] : 1};
    if (structure->step &&
        !expression_evaluate(structure->step, &sample->input->params, &survey.step, error)) {
        return false;
    }
    int64_t index = structure->is_positive_definite ? find_indefinite(&survey, buffer->rank) : -1;
    const char *flaw = index >= 0 ? "symmetric, positive definite matrices" : NULL;
    while (!flaw && ++index < sized->count) {
        flaw = find_flaw(&survey, index);
    }
    map_free(&survey.seen);
    if (flaw) {
        struct buffer name = {0};
        sample_name_element(sample, structure->buffer, index, &name);
        error_set(error, ERROR_INPUT, "%s is %s, outside the domain, which on line %d requires %s",
                  name.data, element_text(survey.type, bits_at(&survey, index)).text,
                  structure->place.line, flaw);
        buffer_free(&name);
    }
    return !flaw;
}

bool legality_check_buffer(const struct sample *sample, size_t buffer, struct error *error) {
    const struct subject_buffer *declared = &sample->file->subject.buffers.items[buffer];
    const struct sample_buffer *sized = &sample->buffers[buffer];
    struct element_type type = subject_element_type(declared);
    struct limits limits;
    if (!find_limits(sample, declared->name, declared->format, &limits, error)) {
        return false;
    }
    for (int64_t i = 0; i < sized->count; i++) {
        uint64_t bits = format_load(type.format, sized->elements, (size_t)i);
        if (!is_within(&limits, element_value(type, bits))) {
            struct buffer name = {0};
            sample_name_element(sample, buffer, i, &name);
            refuse_value(&limits, name.data, element_text(type, bits).text, error);
            buffer_free(&name);
            return false;
        }
    }
    const struct subject_structure *structure =
        subject_find_structure(&sample->file->subject, buffer);
    return !structure || sized->count == 0 || check_structure(sample, structure, error);
}

// Two buffers that are only read may overlap, whatever the compiler was told.
static bool are_apart(const struct sample *sample, const struct subject_operand *a,
                      const struct subject_operand *b) {
    if (!a->is_pointer || !b->is_pointer || a->value || b->value) {
        return true;
    }
    const struct subject_buffer *buffers = sample->file->subject.buffers.items;
    return (buffers[a->buffer].role == ROLE_IN && buffers[b->buffer].role == ROLE_IN) ||
           !sample_buffers_overlap(sample, a->buffer, b->buffer);
}

static bool holds(const struct subject_constraint *constraint, int64_t value) {
    switch (constraint->relation) {
    case RELATION_EQUALS:
        return value == constraint->value;
    case RELATION_MULTIPLE_OF:
        return value % constraint->value == 0;
    case RELATION_AT_LEAST:
        return value >= constraint->value;
    default:
        return value <= constraint->value;
    }
}

bool legality_check_launch(const struct sample *sample, const struct plan_step *step,
                           struct error *error) {
    static const char *const phrases[] = {[RELATION_EQUALS] = "",
                                          [RELATION_MULTIPLE_OF] = "a multiple of ",
                                          [RELATION_AT_LEAST] = "at least ",
                                          [RELATION_AT_MOST] = "at most "};
    const struct subject_launch *launch = &sample->file->subject.launches.items[step->launch];
    for (size_t i = 0; i < launch->constraints.count; i++) {
        const struct subject_constraint *constraint = &launch->constraints.items[i];
        const struct subject_operand *operand = &launch->operands.items[constraint->operand];
        const struct plan_argument *argument = &step->arguments[constraint->operand];
        if (constraint->relation == RELATION_APART_FROM) {
            const struct subject_operand *other = &launch->operands.items[constraint->value];
            if (!are_apart(sample, operand, other)) {
                return error_set(error, ERROR_INPUT,
                                 "%s overlaps %s, but the kernel was specialised, by %s, for "
                                 "arrays that lie apart",
                                 operand->name, other->name, constraint->source);
            }
            continue;
        }
        int64_t value =
            operand->is_pointer ? argument->offset : format_signed(operand->format, argument->bits);
        if (!holds(constraint, value)) {
            return error_set(
                error, ERROR_INPUT,
                "%s%s is %" PRId64 ", but the kernel was specialised, by %s, for %s%" PRId64,
                operand->is_pointer ? "the offset in bytes of " : "", operand->name, value,
                constraint->source, phrases[constraint->relation], constraint->value);
        }
    }
    return true;
}
