// Checks a finished sample, element by element, whatever generated it: ranges first, and then the
// structure that the domain gives a buffer. A float range is first rounded to the buffer's type,
// since that is what happens to a value written at one of its ends.
#include "case/generate/legality.h"

#include "base/heap.h"
#include "base/map.h"
#include "numeric/codec.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct limits {
    const struct subject_range *range; // or NULL
    struct number ends[2];
    bool allows_non_finite;
};

static struct number rounded(enum format format, struct number value) {
    double real = number_real(value);
    if (!format_is_float(format) || !isfinite(real) ||
        (real < 0 && !format_table[format].has_sign)) {
        return value;
    }
    // An end that overflows the type does not let infinity in.
    double nearest = codec_round(format, real, ROUND_NEAREST_EVEN);
    return isfinite(nearest) ? number_of_real(nearest) : value;
}

static bool find_limits(const struct sample *sample, const char *name, enum format format,
                        struct limits *limits, struct error *error) {
    *limits = (struct limits){subject_find_range(sample->subject, name),
                              .allows_non_finite = sample->subject->pins & PIN_NAN};
    if (!case_evaluate_range(sample->subject, name, &sample->input->params, limits->ends, error)) {
        return error_prefix(error, "in the range of '%s', ", name);
    }
    limits->ends[0] = rounded(format, limits->ends[0]);
    limits->ends[1] = rounded(format, limits->ends[1]);
    return true;
}

static struct number_text end_text(struct number end) {
    bool is_whole = end.is_real && fabs(end.real) < 0x1p53 && end.real == floor(end.real);
    return number_text(is_whole ? number_of_integer((int64_t)end.real) : end);
}

// The error's message goes on from "NAME is VALUE, ".
static bool check_value(const struct limits *limits, struct number value, struct error *error) {
    bool is_finite = isfinite(number_real(value));
    if (!is_finite && limits->allows_non_finite) {
        return true;
    }
    if (!limits->range) {
        return is_finite || error_set(error, ERROR_INPUT,
                                      "which is outside the domain unless the case pins 'nan'%s",
                                      isinf(number_real(value)) ? ", or the domain names it" : "");
    }
    LIST_EACH (extra, limits->range->also) {
        if (number_at_most(*extra, value) && number_at_most(value, *extra)) {
            return true;
        }
    }
    return (number_at_most(limits->ends[0], value) && number_at_most(value, limits->ends[1])) ||
           error_set(error, ERROR_INPUT, "outside the domain [%s, %s] on line %d",
                     end_text(limits->ends[0]).text, end_text(limits->ends[1]).text,
                     limits->range->place.line);
}

bool legality_check_params(const struct sample *sample, struct error *error) {
    const struct bindings *params = &sample->input->params;
    LIST_EACH (param, *params) {
        enum format format = sample_param_format(sample->subject, param->name);
        struct limits limits;
        if (!find_limits(sample, param->name, format, &limits, error)) {
            return false;
        }
        if (!check_value(&limits, sample_param(sample, param), error)) {
            return error_prefix(error, "%s is %s, ", param->name, number_text(param->value).text);
        }
    }
    LIST_EACH (requirement, sample->subject->domain.requirements) {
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

static bool is_multiple(enum format format, struct number value, struct number step) {
    if (number_is_integer(value) && number_is_integer(step)) {
        return number_whole(step) != 0 && number_whole(value) % number_whole(step) == 0;
    }
    double real = number_real(value);
    double nearest = round(real / number_real(step)) * number_real(step);
    return !isfinite(real) || number_real(rounded(format, number_of_real(nearest))) == real;
}

// `seen` holds the earlier values of the row. Both zeros count as one value.
static bool is_repeated(const struct sample_buffer *sized, int64_t index, struct map *seen) {
    if (index % sized->row == 0) {
        map_free(seen);
    }
    bool is_zero = number_real(sample_value(sized, index)) == 0;
    return !map_add(seen, is_zero ? 0 : sample_bits(sized, index));
}

// The demand of the structure that this element does not meet, or NULL.
static const char *find_flaw(const struct sample_buffer *sized,
                             const struct subject_structure *structure, struct number step,
                             int64_t index, struct map *seen) {
    struct number value = sample_value(sized, index);
    double real = number_real(value);
    int64_t column = index % sized->row;
    int64_t half = sized->row / 2;
    if (structure->step && !is_multiple(sized->declared->format, value, step)) {
        return "whole multiples of its step";
    }
    if (column > 0 && structure->order == ORDER_ASCENDING &&
        !number_at_most(sample_value(sized, index - 1), value)) {
        return "ascending rows";
    }
    if (column > 0 && structure->order == ORDER_DESCENDING &&
        !number_at_most(value, sample_value(sized, index - 1))) {
        return "descending rows";
    }
    if (structure->is_permutation &&
        (!(real >= 0 && real < (double)sized->row && real == floor(real)) ||
         is_repeated(sized, index, seen))) {
        return "a permutation in each row";
    }
    if (structure->is_distinct && !structure->is_permutation && is_repeated(sized, index, seen)) {
        return "distinct values in each row";
    }
    if (structure->repeats_half &&
        (sized->row % 2 != 0 ||
         (column >= half && sample_bits(sized, index) != sample_bits(sized, index - half)))) {
        return "rows with two equal halves";
    }
    return NULL;
}

// Cholesky factorisation succeeds if and only if a symmetric matrix is positive definite. Returns
// the element at which it fails, or -1.
static int64_t factorise(const struct sample *sample, const struct sample_buffer *sized,
                         int64_t start, double *factor) {
    int64_t size = sized->row;
    for (int64_t row = 0; row < size && !sample_is_stopped(sample); row++) {
        for (int64_t column = 0; column <= row; column++) {
            double rest = number_real(sample_value(sized, start + row * size + column));
            bool is_symmetric =
                rest == number_real(sample_value(sized, start + column * size + row));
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

static int64_t find_indefinite(const struct sample *sample, const struct sample_buffer *sized) {
    if (!sample_is_square(sized)) {
        return 0;
    }
    int64_t area = sized->row * sized->row;
    double *factor = heap_alloc((size_t)area, sizeof *factor);
    int64_t index = -1;
    for (int64_t start = 0; index < 0 && start < sized->count; start += area) {
        index = factorise(sample, sized, start, factor);
    }
    free(factor);
    return index;
}

// Puts "x[3] is 0.5, " before the error's message.
static bool blame_element(const struct sample_buffer *sized, int64_t index, struct error *error) {
    struct element_type type = subject_element_type(sized->declared);
    struct buffer name = {0};
    sample_name_element(sized, index, &name);
    error_prefix(error, "%s is %s, ", name.data,
                 element_text(type, sample_bits(sized, index)).text);
    buffer_free(&name);
    return false;
}

static bool check_structure(const struct sample *sample, const struct subject_structure *structure,
                            struct error *error) {
    const struct sample_buffer *sized = &sample->buffers[structure->buffer];
    struct number step = {0};
    if (structure->step &&
        !expression_evaluate(structure->step, &sample->input->params, &step, error)) {
        return false;
    }
    int64_t index = structure->is_positive_definite ? find_indefinite(sample, sized) : -1;
    const char *flaw = index >= 0 ? "symmetric, positive definite matrices" : NULL;
    struct map seen = {0};
    while (!flaw && ++index < sized->count && !sample_is_stopped(sample)) {
        flaw = find_flaw(sized, structure, step, index, &seen);
    }
    map_free(&seen);
    if (flaw) {
        error_set(error, ERROR_INPUT, "outside the domain, which on line %d requires %s",
                  structure->place.line, flaw);
    }
    return !flaw || blame_element(sized, index, error);
}

bool legality_check_buffer(const struct sample *sample, size_t buffer, struct error *error) {
    const struct sample_buffer *sized = &sample->buffers[buffer];
    struct limits limits;
    if (!find_limits(sample, sized->declared->name, sized->declared->format, &limits, error)) {
        return false;
    }
    for (int64_t i = 0; i < sized->count && !sample_is_stopped(sample); i++) {
        if (!check_value(&limits, sample_value(sized, i), error)) {
            return blame_element(sized, i, error);
        }
    }
    const struct subject_structure *structure = subject_find_structure(sample->subject, buffer);
    return !structure || sized->count == 0 || check_structure(sample, structure, error);
}

// Two buffers that are only read may overlap, whatever the compiler was told.
static bool are_apart(const struct sample *sample, const struct subject_operand *a,
                      const struct subject_operand *b) {
    if (!a->is_pointer || !b->is_pointer || a->value || b->value) {
        return true;
    }
    const struct subject_buffer *buffers = sample->subject->buffers.items;
    return (buffers[a->buffer].role == ROLE_IN && buffers[b->buffer].role == ROLE_IN) ||
           !sample_buffers_overlap(&sample->buffers[a->buffer], &sample->buffers[b->buffer]);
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
    const struct subject_launch *launch = &sample->subject->launches.items[step->launch];
    LIST_EACH (constraint, launch->constraints) {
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
