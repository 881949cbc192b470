#include "case/generate/schedule.h"

#include "case/generate/legality.h"
#include "case/strides.h"

#include <inttypes.h>

static bool make_argument(const struct sample *sample, const struct subject_launch *launch,
                          size_t index, const struct bindings *names,
                          struct plan_argument *argument, struct error *error) {
    const struct subject_operand *operand = &launch->operands.items[index];
    if (operand->is_pointer) {
        return sample_address(sample, operand->buffer, operand->value, names, argument, error);
    }
    struct number value;
    int axis = 0;
    const struct subject_buffer *strided =
        strides_of_operand(sample->subject, launch, index, &axis);
    if (strided) {
        value = number_of_integer(
            sample->buffers[strided - sample->subject->buffers.items].strides[axis]);
    } else if (!expression_evaluate(operand->value, names, &value, error)) {
        return false;
    }
    // Arithmetic on a real would not be that of the integer which the kernel receives.
    if (!format_is_float(operand->format) && !number_is_integer(value)) {
        return error_set(error, ERROR_INPUT, "%s is not an integer", number_text(value).text);
    }
    return element_bits((struct element_type){operand->format, operand->is_unsigned}, value,
                        &argument->bits, error);
}

static bool make_grid(const struct subject_launch *launch, const struct bindings *names,
                      uint32_t grid[3], struct error *error) {
    int64_t blocks = 1;
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = 0;
        if (!expression_integer(launch->grid[axis], names, &size, error)) {
            return error_prefix(error, "the grid: ");
        }
        if (size < 0) {
            return error_set(error, ERROR_INPUT, "a size of the grid is %" PRId64, size);
        }
        if (size > CASE_MAX_BLOCKS || blocks * size > CASE_MAX_BLOCKS) {
            return error_set(error, ERROR_INPUT, "the grid is past the limit of %d blocks",
                             CASE_MAX_BLOCKS);
        }
        blocks *= size;
        grid[axis] = (uint32_t)size;
    }
    return plan_check_grid(grid, error);
}

static bool add_launch(struct sample *sample, size_t index, const struct bindings *names,
                       struct error *error) {
    const struct subject_launch *launch = &sample->subject->launches.items[index];
    struct plan_argument *arguments =
        ARENA_NEW(&sample->arena, struct plan_argument, launch->operands.count);
    struct plan_step step = {.action = PLAN_LAUNCH,
                             .launch = index,
                             .argument_count = launch->operands.count,
                             .arguments = arguments};
    for (size_t i = 0; i < launch->operands.count; i++) {
        if (!make_argument(sample, launch, i, names, &arguments[i], error)) {
            return error_prefix(error, "the argument '%s': ", launch->operands.items[i].name);
        }
    }
    if (!make_grid(launch, names, step.grid, error) ||
        !legality_check_launch(sample, &step, error)) {
        return false;
    }
    LIST_ADD(&sample->arena, sample->plan.steps, step);
    return true;
}

static bool add_repeat(struct sample *sample, const struct subject_repeat *repeat,
                       struct error *error) {
    const struct subject *subject = sample->subject;
    struct bindings names = sample->input->params;
    int64_t times = 1;
    if (repeat->times && !expression_integer(repeat->times, &names, &times, error)) {
        return error_prefix(error, "a repeat: ");
    }
    if (times < 0) {
        return error_set(error, ERROR_INPUT, "a repeat has %" PRId64 " rounds", times);
    }
    if ((size_t)times > (CASE_MAX_STEPS - sample->plan.steps.count) / repeat->count) {
        return error_set(error, ERROR_INPUT, "it is past the limit of %d launches", CASE_MAX_STEPS);
    }
    if (repeat->counter) {
        names.capacity = names.count; // so that the list is copied as it grows
        LIST_ADD(&sample->arena, names, (struct binding){.name = repeat->counter});
    }
    for (int64_t round = 0; round < times; round++) {
        if (repeat->counter) {
            names.items[names.count - 1].value.integer = round;
        }
        for (size_t i = repeat->first; i < repeat->first + repeat->count; i++) {
            if (!add_launch(sample, i, &names, error)) {
                return subject->launches.count > 1 &&
                       error_prefix(
                           error, "the launch on line %d: ", subject->launches.items[i].place.line);
            }
        }
    }
    return true;
}

bool schedule_launches(struct sample *sample, struct error *error) {
    const struct subject *subject = sample->subject;
    size_t next_repeat = 0;
    for (size_t i = 0; i < subject->launches.count;) {
        // A launch outside any repeat is taken as a repeat of one round.
        struct subject_repeat repeat = {.first = i, .count = 1};
        if (next_repeat < subject->repeats.count &&
            subject->repeats.items[next_repeat].first == i) {
            repeat = subject->repeats.items[next_repeat++];
        }
        if (!add_repeat(sample, &repeat, error)) {
            return false;
        }
        i += repeat.count;
    }
    return true;
}
