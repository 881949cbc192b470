// Light symbolic reasoning about a subject's expressions, to leave out mutants that could change
// nothing. Two sizes are compared as monomials: a constant times a multiset of unknowns, kept as
// the sum of their hashes so that the order of the factors does not matter. Bounds are intervals
// from the domain. As with flow.h, the answers only choose mutants, and no proof rests on them.
#include "mutate/parameter.h"

#include "mutate/match.h"

#include <math.h>

static bool same_entry(const struct subject_launch *a, const struct subject_launch *b) {
    return a->module == b->module && strcmp(a->entry, b->entry) == 0;
}

const struct subject_launch *parameter_launch(const struct subject *subject, size_t module,
                                              MlirOperation op) {
    MlirOperation entry = ir_is(op, IR_ENTRY) ? op : ir_enclosing(op, IR_ENTRY);
    for (size_t i = 0; entry.ptr && i < subject->launches.count; i++) {
        const struct subject_launch *launch = &subject->launches.items[i];
        if (launch->module == module &&
            strcmp(launch->entry, ir_string(entry, IR_ATTR_NAME).data) == 0) {
            return launch;
        }
    }
    return NULL;
}

MlirOperation parameter_entry(const struct subject *subject, const struct subject_launch *launch) {
    return ir_module_find(subject->modules.items[launch->module], IR_ENTRY, launch->entry);
}

const struct subject_operand *parameter_operand(const struct subject_launch *launch,
                                                MlirValue value) {
    return value.ptr && ir_is(ir_argument_owner(value), IR_ENTRY)
               ? &launch->operands.items[ir_value_index(value)]
               : NULL;
}

bool parameter_is_implicit(const struct subject_operand *operand) {
    return operand && !operand->is_pointer && strchr(operand->name, '[');
}

// The expression that is passed for this scalar parameter, or NULL unless every launch of the entry
// passes the same one.
static const struct expression *passed(const struct subject *subject,
                                       const struct subject_launch *launch, MlirValue value) {
    const struct subject_operand *operand = parameter_operand(launch, value);
    if (!operand || operand->is_pointer) {
        return NULL;
    }
    LIST_EACH (other, subject->launches) {
        if (same_entry(launch, other) &&
            !expression_same(operand->value, parameter_operand(other, value)->value)) {
            return NULL;
        }
    }
    return operand->value;
}

static double literal_or(const struct expression *expression, double otherwise) {
    struct number number;
    struct error ignored = {0};
    return expression_evaluate(expression, &(struct bindings){0}, &number, &ignored)
               ? number_real(number)
               : otherwise;
}

// A function of one argument keeps it in both `left` and `right`.
static bool has_two_operands(const struct expression *expression) {
    return expression->left != expression->right;
}

// What a derived param stands for, or else the expression itself.
static const struct expression *definition(const struct subject *subject,
                                           const struct expression *expression) {
    const struct subject_derived *derived = expression->kind == EXPRESSION_NAME
                                                ? subject_find_derived(subject, expression->name)
                                                : NULL;
    return derived ? derived->value : expression;
}

static struct hash hash_expression(const struct expression *expression) {
    struct hash hash = {0};
    hash_add_word(&hash, expression->kind);
    if (expression->kind == EXPRESSION_NAME) {
        hash_add_string(&hash, expression->name);
    } else if (expression->kind == EXPRESSION_NUMBER) {
        double number = number_real(expression->number);
        hash_add(&hash, hash_bytes(&number, sizeof number));
    } else {
        hash_add(&hash, hash_expression(expression->left));
        if (has_two_operands(expression)) {
            hash_add(&hash, hash_expression(expression->right));
        }
    }
    return hash;
}

static struct product factorise(const struct subject *subject, const struct expression *expression,
                                int depth) {
    expression = definition(subject, expression);
    if (expression->kind == EXPRESSION_MULTIPLY && depth > 0) {
        return product_times(factorise(subject, expression->left, depth - 1),
                             factorise(subject, expression->right, depth - 1));
    }
    const struct subject_range *range =
        expression->kind == EXPRESSION_NAME ? subject_find_range(subject, expression->name) : NULL;
    if (range && expression_same(range->low, range->high)) {
        expression = range->low;
    }
    if (expression->kind == EXPRESSION_NUMBER && !expression->number.is_real) {
        return (struct product){(uint64_t)expression->number.integer, 0};
    }
    double fixed = literal_or(expression, NAN);
    if (!isnan(fixed) && fabs(fixed) < PARAMETER_LARGEST_SIZE && fixed == trunc(fixed)) {
        return (struct product){(uint64_t)(int64_t)fixed, 0};
    }
    return (struct product){1, hash_expression(expression).low};
}

struct product product_of_expression(const struct subject *subject,
                                     const struct expression *expression) {
    return factorise(subject, expression, MATCH_DEPTH);
}

static struct product product_within(const struct subject *subject,
                                     const struct subject_launch *launch, MlirValue value,
                                     int depth) {
    uint64_t bits;
    if (match_bits(value, &bits)) {
        return (struct product){(uint64_t)format_signed(ir_type_of(value)->format, bits), 0};
    }
    value = match_index_source(value);
    MlirOperation op = ir_definer(value);
    if (ir_is(op, IR_MULI) && depth > 0) {
        return product_times(product_within(subject, launch, ir_operand_at(op, 0), depth - 1),
                             product_within(subject, launch, ir_operand_at(op, 1), depth - 1));
    }
    const struct expression *expression = passed(subject, launch, value);
    return expression ? product_of_expression(subject, expression)
                      : (struct product){1, hash_bytes(&value, sizeof value).low};
}

struct product product_of_value(const struct subject *subject, const struct subject_launch *launch,
                                MlirValue value) {
    return product_within(subject, launch, value, MATCH_DEPTH);
}

// Whether the condition says, among other things, `size % N == 0` for a multiple N of `divisor`.
static bool requires_multiple(const struct expression *condition, const struct expression *size,
                              int64_t divisor) {
    if (condition->kind == EXPRESSION_AND) {
        return requires_multiple(condition->left, size, divisor) ||
               requires_multiple(condition->right, size, divisor);
    }
    return condition->kind == EXPRESSION_EQUAL && literal_or(condition->right, NAN) == 0 &&
           condition->left->kind == EXPRESSION_REMAINDER &&
           expression_same(condition->left->left, size) &&
           fmod(literal_or(condition->left->right, NAN), (double)divisor) == 0;
}

bool parameter_is_multiple(const struct subject *subject, const struct subject_launch *launch,
                           MlirValue value, int64_t divisor) {
    if ((int64_t)product_of_value(subject, launch, value).constant % divisor == 0) {
        return true;
    }
    for (; ir_is(ir_definer(value), IR_ASSUME); value = ir_operand_at(ir_definer(value), 0)) {
        struct ir_assumption assumption = ir_assumption(ir_definer(value));
        if (assumption.kind == IR_DIVISIBLE && assumption.divisor % (uint64_t)divisor == 0) {
            return true;
        }
    }
    const struct expression *size = passed(subject, launch, match_index_source(value));
    for (size_t i = 0; size && i < subject->domain.requirements.count; i++) {
        if (requires_multiple(subject->domain.requirements.items[i].condition, size, divisor)) {
            return true;
        }
    }
    return false;
}

bool parameter_axis_is_one(const struct subject *subject, const struct subject_launch *launch,
                           int axis) {
    LIST_EACH (other, subject->launches) {
        if (same_entry(launch, other) &&
            !product_is_one(product_of_expression(subject, other->grid[axis]))) {
            return false;
        }
    }
    return true;
}

static bool mentions(const struct expression *expression, const char *name) {
    if (expression->kind == EXPRESSION_NAME) {
        return strcmp(expression->name, name) == 0;
    }
    return expression->kind != EXPRESSION_NUMBER &&
           (mentions(expression->left, name) ||
            (has_two_operands(expression) && mentions(expression->right, name)));
}

static bool is_size(const struct subject *subject, const char *name) {
    LIST_EACH (buffer, subject->buffers) {
        for (int axis = 0; axis < buffer->rank; axis++) {
            if (mentions(buffer->shape[axis], name) || mentions(buffer->strides[axis], name)) {
                return true;
            }
        }
    }
    LIST_EACH (repeat, subject->repeats) {
        if (repeat->counter && strcmp(repeat->counter, name) == 0) {
            return true;
        }
    }
    return false;
}

static struct bounds named_bounds(const struct subject *subject, const char *name) {
    const struct subject_range *range = subject_find_range(subject, name);
    if (range) {
        return (struct bounds){literal_or(range->low, -INFINITY),
                               literal_or(range->high, PARAMETER_LARGEST_SIZE)};
    }
    return is_size(subject, name) ? (struct bounds){0, PARAMETER_LARGEST_SIZE}
                                  : (struct bounds){-INFINITY, INFINITY};
}

static struct bounds expression_bounds(const struct subject *subject,
                                       const struct expression *expression, int depth) {
    if (expression->kind == EXPRESSION_NAME) {
        struct bounds bounds = named_bounds(subject, expression->name);
        expression = definition(subject, expression);
        if (bounds.low > -INFINITY || expression->kind == EXPRESSION_NAME) {
            return bounds;
        }
    }
    if (expression->kind == EXPRESSION_NUMBER) {
        return (struct bounds){number_real(expression->number), number_real(expression->number)};
    }
    bool is_natural = depth > 0 && expression->kind != EXPRESSION_SUBTRACT &&
                      expression_bounds(subject, expression->left, depth - 1).low >= 0 &&
                      expression_bounds(subject, expression->right, depth - 1).low >= 0;
    return (struct bounds){is_natural ? 0 : -INFINITY, PARAMETER_LARGEST_SIZE};
}

struct bounds parameter_bounds(const struct subject *subject, const struct subject_launch *launch,
                               MlirValue parameter) {
    struct bounds all = {INFINITY, -INFINITY};
    LIST_EACH (other, subject->launches) {
        if (same_entry(launch, other)) {
            const struct subject_operand *operand = parameter_operand(other, parameter);
            struct bounds one = parameter_is_implicit(operand)
                                    ? (struct bounds){0, PARAMETER_LARGEST_SIZE}
                                    : expression_bounds(subject, operand->value, MATCH_DEPTH);
            all = (struct bounds){fmin(all.low, one.low), fmax(all.high, one.high)};
        }
    }
    return all;
}

struct bounds parameter_element_bounds(const struct subject *subject,
                                       const struct subject_buffer *buffer) {
    if (!buffer || buffer->role != ROLE_IN) {
        return (struct bounds){-INFINITY, INFINITY};
    }
    const struct subject_structure *structure =
        subject_find_structure(subject, (size_t)(buffer - subject->buffers.items));
    return structure && structure->is_permutation ? (struct bounds){0, PARAMETER_LARGEST_SIZE}
                                                  : named_bounds(subject, buffer->name);
}
