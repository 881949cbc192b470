#include "launch/footprint.h"

static uint64_t stride_in_bytes(const struct capture_array *array, int axis) {
    return (uint64_t)array->argument->strides[axis] * format_size(array->type.format);
}

static bool has_steps(const struct capture_array *array, int axis) {
    return array->argument->shape[axis] > 1 && array->argument->strides[axis] > 0;
}

// The array lies within the first so many bytes of every period, counted from its address.
static uint64_t width_in_period(const struct capture_array *array, uint64_t period) {
    uint64_t width = format_size(array->type.format);
    for (int axis = 0; axis < array->argument->rank; axis++) {
        if (has_steps(array, axis) && stride_in_bytes(array, axis) % period != 0) {
            width += (uint64_t)(array->argument->shape[axis] - 1) * stride_in_bytes(array, axis);
        }
    }
    return width;
}

bool footprint_may_hold(const struct capture_array *array, size_t slot) {
    uint64_t offset = slot * format_size(array->type.format);
    for (int axis = 0; axis < array->argument->rank; axis++) {
        uint64_t period = has_steps(array, axis) ? stride_in_bytes(array, axis) : 0;
        if (period && offset % period >= width_in_period(array, period)) {
            return false;
        }
    }
    return true;
}

// Such as the two halves of each row of one matrix. `b` does not start before `a`.
static bool interleave(const struct capture_array *a, const struct capture_array *b,
                       uint64_t period) {
    uint64_t distance = (b->offset - a->offset) % period;
    return width_in_period(a, period) <= distance &&
           distance + width_in_period(b, period) <= period;
}

bool footprint_may_overlap(const struct capture_array *a, const struct capture_array *b) {
    const struct capture_array *first = a->offset <= b->offset ? a : b;
    const struct capture_array *second = first == a ? b : a;
    bool may = a->storage == b->storage && second->offset - first->offset < first->span;
    for (int axis = 0; may && axis < first->argument->rank; axis++) {
        may = !has_steps(first, axis) || !interleave(first, second, stride_in_bytes(first, axis));
    }
    return may;
}
