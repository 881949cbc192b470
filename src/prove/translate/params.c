#include "prove/translate/params.h"

bool params_is_name(const struct expression *expression, const char *name) {
    return expression && expression->kind == EXPRESSION_NAME && strcmp(expression->name, name) == 0;
}

static bool is_integer_name(const struct params *params, const char *name) {
    for (size_t i = 0; i < params->integers.count; i++) {
        if (strcmp(params->integers.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

// The expression must give an integer. These operators give one only from integers.
static void note_integers(struct params *params, const struct expression *expression) {
    if (!expression) {
        return;
    }
    if (expression->kind == EXPRESSION_NAME && !is_integer_name(params, expression->name)) {
        LIST_ADD(params->arena, params->integers, expression->name);
        const struct subject_derived *derived =
            subject_find_derived(params->subject, expression->name);
        note_integers(params, derived ? derived->value : NULL);
    } else if (expression->kind >= EXPRESSION_ADD && expression->kind <= EXPRESSION_MAX) {
        note_integers(params, expression->left);
        note_integers(params, expression->right);
    }
}

void params_open(struct params *params, struct arena *arena, const struct subject *subject) {
    *params = (struct params){.arena = arena, .subject = subject};
    for (size_t i = 0; i < subject->buffers.count; i++) {
        for (int axis = 0; axis < subject->buffers.items[i].rank; axis++) {
            note_integers(params, subject->buffers.items[i].shape[axis]);
            note_integers(params, subject->buffers.items[i].strides[axis]);
        }
        note_integers(params, subject->buffers.items[i].offset);
    }
    for (size_t i = 0; i < subject->repeats.count; i++) {
        note_integers(params, subject->repeats.items[i].times);
        if (subject->repeats.items[i].counter) {
            LIST_ADD(arena, params->integers, subject->repeats.items[i].counter);
        }
    }
    LIST_EACH (launch, subject->launches) {
        for (int axis = 0; axis < 3; axis++) {
            note_integers(params, launch->grid[axis]);
        }
        LIST_EACH (operand, launch->operands) {
            if (operand->is_pointer) {
                note_integers(params, operand->value);
            }
        }
    }
}

bool params_is_whole(const struct params *params, const char *name) {
    const struct subject *subject = params->subject;
    for (size_t i = 0; i < subject->launches.count; i++) {
        LIST_EACH (operand, subject->launches.items[i].operands) {
            if (!format_is_float(operand->format) && params_is_name(operand->value, name)) {
                return true;
            }
        }
    }
    return is_integer_name(params, name);
}

bool params_may_be_real(const struct params *params, const struct expression *expression) {
    if (expression->kind == EXPRESSION_NAME) {
        const struct subject_derived *derived =
            subject_find_derived(params->subject, expression->name);
        return !is_integer_name(params, expression->name) &&
               (!derived || params_may_be_real(params, derived->value));
    }
    return expression->kind != EXPRESSION_NUMBER && (params_may_be_real(params, expression->left) ||
                                                     params_may_be_real(params, expression->right));
}

struct interval params_span(const struct params *params, const char *name) {
    const struct subject *subject = params->subject;
    struct interval span = interval_between(INT64_MIN, UINT64_MAX);
    const struct subject_scalar *scalar = subject_find_scalar(subject, name);
    if (scalar && scalar->format > FORMAT_I1 && !format_is_float(scalar->format)) {
        span = interval_of_reading(scalar->format, !scalar->is_unsigned);
    }
    for (size_t i = 0; i < subject->buffers.count; i++) {
        for (int axis = 0; axis < subject->buffers.items[i].rank; axis++) {
            if (params_is_name(subject->buffers.items[i].shape[axis], name)) {
                span = interval_meet(span, interval_between(0, INT64_MAX));
            }
        }
    }
    return span;
}
