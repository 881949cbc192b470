#include "audit/parameters.h"

#include <math.h>

enum {
    // A scalar may count a loop's trips, in the reference too, which has no fuel.
    LARGEST_TRIP_COUNT = 2048,
};

struct gathering {
    struct arena *arena;
    const struct case_file *file;
    const struct constants *constants;
    struct parameter parameter;
    struct number low;
    struct number high;
};

static bool mentions(const struct case_file *file, const struct expression *expression,
                     const char *name) {
    if (!expression || expression->kind == EXPRESSION_NUMBER) {
        return false;
    }
    if (expression->kind != EXPRESSION_NAME) {
        return mentions(file, expression->left, name) ||
               (expression->right != expression->left && mentions(file, expression->right, name));
    }
    const struct subject_derived *derived = subject_find_derived(&file->subject, expression->name);
    return strcmp(expression->name, name) == 0 || (derived && mentions(file, derived->value, name));
}

static bool sizes_something(const struct case_file *file, const char *name) {
    bool found = false;
    for (size_t i = 0; i < file->subject.buffers.count; i++) {
        for (int axis = 0; axis < file->subject.buffers.items[i].rank; axis++) {
            found |= mentions(file, file->subject.buffers.items[i].shape[axis], name);
        }
    }
    for (size_t i = 0; i < file->subject.launches.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            found |= mentions(file, file->subject.launches.items[i].grid[axis], name);
        }
    }
    for (size_t i = 0; i < file->subject.repeats.count; i++) {
        found |= mentions(file, file->subject.repeats.items[i].times, name);
    }
    return found;
}

static bool is_passed_to_a_kernel(const struct case_file *file, const char *name) {
    bool found = false;
    for (size_t i = 0; i < file->subject.launches.count; i++) {
        const struct subject_launch *launch = &file->subject.launches.items[i];
        for (size_t j = 0; j < launch->operands.count; j++) {
            found |= mentions(file, launch->operands.items[j].value, name);
        }
    }
    return found;
}

void parameters_range(const struct case_file *file, const char *name, const struct bindings *params,
                      struct number *low, struct number *high) {
    const struct subject_range *range = subject_find_range(&file->subject, name);
    struct error ignored = {0};
    struct number ends[2];
    if (range && expression_evaluate(range->low, params, &ends[0], &ignored) &&
        expression_evaluate(range->high, params, &ends[1], &ignored)) {
        *low = ends[0];
        *high = ends[1];
    }
}

// A range that depends on other params is checked for each candidate, and not here.
static void offer(struct gathering *d, struct number value) {
    const struct subject_range *range = subject_find_range(
        &d->file->subject, d->file->subject.params.items[d->parameter.param].name);
    double real = number_real(value);
    bool is_fixed = range && range->high->kind == EXPRESSION_NUMBER;
    if (!isfinite(real) || real < number_real(d->low) ||
        (is_fixed && real > number_real(d->high))) {
        return;
    }
    for (size_t i = 0; i < d->parameter.values.count; i++) {
        if (number_real(d->parameter.values.items[i]) == real) {
            return;
        }
    }
    LIST_ADD(d->arena, d->parameter.values, value);
}

static void offer_integers(struct gathering *d, int64_t usual, size_t count,
                           const int64_t *values) {
    bool may_be_huge =
        d->parameter.is_size || !d->constants->has_loop || fabs((double)usual) > LARGEST_TRIP_COUNT;
    for (size_t i = 0; i < count; i++) {
        if (may_be_huge || fabs((double)values[i]) <= LARGEST_TRIP_COUNT) {
            offer(d, number_of_integer(values[i]));
        }
    }
}

#define OFFER_INTEGERS(d, usual, ...)                                                              \
    offer_integers(d, usual, COUNT_OF(((int64_t[]){__VA_ARGS__})), (int64_t[]){__VA_ARGS__})

static int64_t nudged(int64_t value, int by) {
    return (int64_t)((uint64_t)value + (uint64_t)by);
}

static void offer_whole_values(struct gathering *d, int64_t usual) {
    for (size_t i = 0; i < d->constants->extents.count; i++) {
        int64_t tile = d->constants->extents.items[i];
        OFFER_INTEGERS(d, usual, tile / 2 + 3, tile - 1, tile, tile + 1, 2 * tile,
                       2 * tile + tile / 2 + 1);
    }
    OFFER_INTEGERS(d, usual, 1, 2, 3, 5, 16, 48, 0, nudged(usual, -1), nudged(usual, 1), usual);
    if (!d->parameter.is_size) {
        OFFER_INTEGERS(d, usual, -1, -7, nudged(~usual, 1));
    }
    for (size_t i = 0; i < d->constants->integers.count; i++) {
        int64_t constant = d->constants->integers.items[i];
        OFFER_INTEGERS(d, usual, constant, nudged(constant, -1), nudged(constant, 1));
    }
    if (!d->low.is_real) {
        OFFER_INTEGERS(d, usual, d->low.integer);
    }
    if (!d->high.is_real) {
        OFFER_INTEGERS(d, usual, nudged(d->high.integer, -1), d->high.integer);
    }
}

static void offer_real_values(struct gathering *d, double usual) {
    double low = number_real(d->low);
    double high = number_real(d->high);
    const double values[] = {usual, 1.5 * usual, -usual,     0,   1,    -1,
                             0.3,   16 * usual,  usual / 16, low, high, low / 2 + high / 2};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        offer(d, number_of_real(values[i]));
    }
    for (size_t i = 0; i < d->constants->reals.count; i++) {
        offer(d, number_of_real(d->constants->reals.items[i]));
    }
}

parameter_list parameters_find(struct arena *arena, const struct case_file *file,
                               const struct constants *constants) {
    parameter_list parameters = {0};
    for (size_t i = 0; i < file->subject.params.count; i++) {
        const struct binding *param = &file->subject.params.items[i];
        struct gathering d = {
            arena, file, constants,
            .parameter = {.param = i, .is_size = sizes_something(file, param->name)}};
        if (subject_find_derived(&file->subject, param->name) ||
            !(d.parameter.is_size || is_passed_to_a_kernel(file, param->name))) {
            continue;
        }
        d.low = d.parameter.is_size ? number_of_integer(0) : number_of_real(-INFINITY);
        d.high = number_of_real(INFINITY);
        parameters_range(file, param->name, &file->subject.params, &d.low, &d.high);
        const struct subject_scalar *scalar = subject_find_scalar(&file->subject, param->name);
        if (scalar ? format_is_float(scalar->format) : param->value.is_real) {
            offer_real_values(&d, number_real(param->value));
        } else {
            offer_whole_values(&d, param->value.integer);
        }
        if (d.parameter.values.count > 1) {
            LIST_ADD(arena, parameters, d.parameter);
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

bool parameters_settle(const struct case_file *file, struct bindings *params) {
    struct error ignored = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < params->count; i++) {
        const struct subject_derived *derived =
            subject_find_derived(&file->subject, params->items[i].name);
        ok = !derived ||
             expression_evaluate(derived->value, params, &params->items[i].value, &ignored);
    }
    for (size_t i = 0; ok && i < params->count; i++) {
        struct number low = params->items[i].value;
        struct number high = low;
        parameters_range(file, params->items[i].name, params, &low, &high);
        double value = number_real(params->items[i].value);
        ok = !(value < number_real(low) || value > number_real(high));
    }
    for (size_t i = 0; ok && i < file->subject.domain.requirements.count; i++) {
        ok = value_of(file->subject.domain.requirements.items[i].condition, params, 0) != 0;
    }
    return ok;
}

double parameters_weigh(const struct case_file *file, const struct bindings *params) {
    double weight = 0;
    for (size_t i = 0; i < file->subject.buffers.count; i++) {
        double elements = 1;
        for (int axis = 0; axis < file->subject.buffers.items[i].rank; axis++) {
            elements *=
                fabs(value_of(file->subject.buffers.items[i].shape[axis], params, INFINITY));
        }
        weight += elements;
    }
    for (size_t i = 0; i < file->subject.launches.count; i++) {
        double blocks = 1;
        // A grid that uses a repeat's counter has no value here.
        for (int axis = 0; axis < 3; axis++) {
            blocks *= fabs(value_of(file->subject.launches.items[i].grid[axis], params, 1));
        }
        weight += blocks;
    }
    return isnan(weight) ? INFINITY : weight;
}
