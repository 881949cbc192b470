// Boundary-value analysis. A kernel's behaviour changes where a size crosses a tile's extent, or a
// scalar crosses one of the kernel's constants, so those values and their neighbours are offered,
// with the ends of the domain and a few small numbers.
#include "audit/parameters.h"

#include "case/case.h"

#include <math.h>

enum {
    // A scalar may count a loop's trips, in the reference too, which has no fuel.
    LARGEST_TRIP_COUNT = 2048,
};

// The values for one param, as they are collected.
struct gathering {
    struct arena *arena;
    const struct constants *constants;
    struct parameter parameter;
    struct number usual; // the case's own value
    struct number ends[2];
    bool has_fixed_high_end;
};

static bool mentions(const struct subject *subject, const struct expression *expression,
                     const char *name) {
    if (!expression || expression->kind == EXPRESSION_NUMBER) {
        return false;
    }
    if (expression->kind != EXPRESSION_NAME) {
        return mentions(subject, expression->left, name) ||
               (expression->right != expression->left &&
                mentions(subject, expression->right, name));
    }
    const struct subject_derived *derived = subject_find_derived(subject, expression->name);
    return strcmp(expression->name, name) == 0 ||
           (derived && mentions(subject, derived->value, name));
}

bool parameters_is_size(const struct subject *subject, const char *name) {
    bool found = false;
    LIST_EACH (buffer, subject->buffers) {
        for (int axis = 0; axis < buffer->rank; axis++) {
            found |= mentions(subject, buffer->shape[axis], name);
        }
    }
    LIST_EACH (launch, subject->launches) {
        for (int axis = 0; axis < 3; axis++) {
            found |= mentions(subject, launch->grid[axis], name);
        }
    }
    LIST_EACH (repeat, subject->repeats) {
        found |= mentions(subject, repeat->times, name);
    }
    return found;
}

static bool is_passed_to_a_kernel(const struct subject *subject, const char *name) {
    bool found = false;
    LIST_EACH (launch, subject->launches) {
        LIST_EACH (operand, launch->operands) {
            found |= mentions(subject, operand->value, name);
        }
    }
    return found;
}

// Adds a value unless it is out of range or already there. A high end that depends on other params
// is left for parameters_complete to check.
static void offer(struct gathering *g, struct number value) {
    double real = number_real(value);
    bool is_wanted = isfinite(real) && !(real < number_real(g->ends[0])) &&
                     !(g->has_fixed_high_end && real > number_real(g->ends[1]));
    LIST_EACH (earlier, g->parameter.values) {
        is_wanted &= number_real(*earlier) != real;
    }
    if (is_wanted) {
        LIST_ADD(g->arena, g->parameter.values, value);
    }
}

static void offer_integers(struct gathering *g, size_t count, const int64_t *values) {
    bool may_be_huge = g->parameter.is_size || !g->constants->has_loop ||
                       fabs((double)g->usual.integer) > LARGEST_TRIP_COUNT;
    for (size_t i = 0; i < count; i++) {
        if (may_be_huge || fabs((double)values[i]) <= LARGEST_TRIP_COUNT) {
            offer(g, number_of_integer(values[i]));
        }
    }
}

#define OFFER_INTEGERS(g, ...)                                                                     \
    offer_integers(g, COUNT_OF(((int64_t[]){__VA_ARGS__})), (int64_t[]){__VA_ARGS__})

// Wraps around instead of overflowing.
static int64_t nudged(int64_t value, int by) {
    return (int64_t)((uint64_t)value + (uint64_t)by);
}

static void offer_whole_values(struct gathering *g) {
    int64_t usual = g->usual.integer;
    LIST_EACH (tile, g->constants->extents) {
        OFFER_INTEGERS(g, *tile / 2 + 3, *tile - 1, *tile, *tile + 1, 2 * *tile, 5 * *tile / 2 + 1);
    }
    OFFER_INTEGERS(g, 1, 2, 3, 5, 16, 48, 0, nudged(usual, -1), nudged(usual, 1), usual);
    if (!g->parameter.is_size) {
        OFFER_INTEGERS(g, -1, -7, nudged(~usual, 1));
    }
    LIST_EACH (constant, g->constants->integers) {
        OFFER_INTEGERS(g, *constant, nudged(*constant, -1), nudged(*constant, 1));
    }
    if (!g->ends[0].is_real) {
        OFFER_INTEGERS(g, g->ends[0].integer);
    }
    if (!g->ends[1].is_real) {
        OFFER_INTEGERS(g, nudged(g->ends[1].integer, -1), g->ends[1].integer);
    }
}

static void offer_real_values(struct gathering *g, double usual) {
    double low = number_real(g->ends[0]);
    double high = number_real(g->ends[1]);
    const double values[] = {usual, 1.5 * usual, -usual,     0,   1,    -1,
                             0.3,   16 * usual,  usual / 16, low, high, low / 2 + high / 2};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        offer(g, number_of_real(values[i]));
    }
    LIST_EACH (constant, g->constants->reals) {
        offer(g, number_of_real(*constant));
    }
}

parameter_list parameters_find(struct arena *arena, const struct subject *subject,
                               const struct constants *constants) {
    parameter_list parameters = {0};
    for (size_t i = 0; i < subject->params.count; i++) {
        const struct binding *param = &subject->params.items[i];
        bool is_size = parameters_is_size(subject, param->name);
        if (subject_find_derived(subject, param->name) ||
            !(is_size || is_passed_to_a_kernel(subject, param->name))) {
            continue;
        }
        const struct subject_range *range = subject_find_range(subject, param->name);
        struct gathering g = {arena,
                              constants,
                              {.index = i, .is_size = is_size},
                              param->value,
                              .has_fixed_high_end =
                                  range && range->high->kind == EXPRESSION_NUMBER};
        g.ends[0] = is_size ? number_of_integer(0) : number_of_real(-INFINITY);
        g.ends[1] = number_of_real(INFINITY);
        case_evaluate_range(subject, param->name, &subject->params, g.ends, &(struct error){0});
        const struct subject_scalar *scalar = subject_find_scalar(subject, param->name);
        if (scalar ? format_is_float(scalar->format) : param->value.is_real) {
            offer_real_values(&g, number_real(param->value));
        } else {
            offer_whole_values(&g);
        }
        if (g.parameter.values.count > 1) {
            LIST_ADD(arena, parameters, g.parameter);
        }
    }
    return parameters;
}

static double value_of(const struct expression *expression, const struct bindings *params,
                       double otherwise) {
    struct number value;
    struct error ignored = {0};
    return expression_evaluate(expression, params, &value, &ignored) ? number_real(value)
                                                                     : otherwise;
}

bool parameters_complete(const struct subject *subject, struct bindings *params) {
    struct error ignored = {0};
    bool ok = case_derive_params(subject, params, &ignored);
    LIST_EACH (param, *params) {
        struct number ends[] = {param->value, param->value};
        case_evaluate_range(subject, param->name, params, ends, &ignored);
        double value = number_real(param->value);
        ok = ok && !(value < number_real(ends[0]) || value > number_real(ends[1]));
    }
    LIST_EACH (requirement, subject->domain.requirements) {
        ok = ok && value_of(requirement->condition, params, 0) != 0;
    }
    return ok;
}

double parameters_weigh(const struct subject *subject, const struct bindings *params) {
    double weight = 0;
    LIST_EACH (buffer, subject->buffers) {
        double elements = 1;
        for (int axis = 0; axis < buffer->rank; axis++) {
            elements *= fabs(value_of(buffer->shape[axis], params, INFINITY));
        }
        weight += elements;
    }
    LIST_EACH (launch, subject->launches) {
        double blocks = 1;
        // A grid that uses a repeat's counter has no value here.
        for (int axis = 0; axis < 3; axis++) {
            blocks *= fabs(value_of(launch->grid[axis], params, 1));
        }
        weight += blocks;
    }
    return isnan(weight) ? INFINITY : weight;
}
