#include "launch/arrays.h"

#include "base/heap.h"
#include "launch/kernel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A diagnosis has a fixed size, so this evidence is also where it keeps the array's name.
#define STORE_INTO "a store into "

static bool is_read_only(const struct capture_array *array) {
    return array && array->buffer && array->buffer->is_read_only;
}

// How many elements at a time lie side by side, in row-major order.
static int64_t run_length(const struct capture_array *array) {
    const struct tileref_argument *argument = array->argument;
    int64_t length = 1;
    for (int axis = argument->rank - 1;
         axis >= 0 && (argument->shape[axis] == 1 || argument->strides[axis] == length); axis--) {
        length *= argument->shape[axis];
    }
    return length;
}

// Takes back what was stored into the storage's inputs, or into its other arrays. Returns one of
// them that had changed, or NULL: a read-only one if there is any.
static const struct capture_array *undo_stores(const struct capture *capture, size_t storage,
                                               bool inputs, uint8_t *bytes) {
    const uint8_t *before = capture->workload.initial.storages[storage].bytes;
    const struct capture_array *changed = NULL;
    LIST_EACH (array, capture->arrays) {
        int64_t count = array->storage == storage && array->is_input == inputs ? array->count : 0;
        int64_t length = run_length(array);
        size_t run = (size_t)length * format_size(array->type.format);
        for (int64_t i = 0; i < count; i += length) {
            size_t at = capture_locate(array, i);
            bool has_changed = memcmp(bytes + at, before + at, run) != 0;
            changed = has_changed && !is_read_only(changed) ? array : changed;
            memcpy(bytes + at, before + at, run);
        }
    }
    return changed;
}

// Outputs go first: an input may lie in the same memory as one.
void arrays_find_stores(const struct capture *capture, const struct image *after,
                        struct harm_list *harm) {
    for (size_t i = 0; i < after->count; i++) {
        const struct image_storage *storage = &after->storages[i];
        const uint8_t *before = capture->workload.initial.storages[i].bytes;
        if (!storage->guards &&
            (storage->bytes == before || memcmp(storage->bytes, before, storage->size) == 0)) {
            continue;
        }
        uint8_t *bytes =
            memcpy(heap_resize(NULL, storage->size + 1, 1), storage->bytes, storage->size);
        undo_stores(capture, i, false, bytes);
        const struct capture_array *input = undo_stores(capture, i, true, bytes);
        if (is_read_only(input)) {
            harm_add(harm, HARM_STRAY_WRITE, "a store into %s, which the contract makes readonly",
                     input->argument->name);
        } else if (input) {
            harm_add(harm, HARM_INPUT_CHANGED, STORE_INTO "%s", input->argument->name);
        }
        if (storage->guards || memcmp(bytes, before, storage->size) != 0) {
            harm_add(harm, HARM_STRAY_WRITE, "a store outside %s", storage->name);
        }
        free(bytes);
    }
}

const char *arrays_changed_input(const struct harm_instance *harm) {
    return harm->evidence.text + strlen(STORE_INTO);
}

// Every value of a narrow type, by its bits. It is NULL unless the array has more elements.
static double *list_values(const struct capture_array *array) {
    size_t size = format_size(array->type.format);
    size_t count = size <= 2 ? (size_t)1 << 8 * size : SIZE_MAX;
    double *values = (size_t)array->count > count ? heap_alloc(count, sizeof *values) : NULL;
    for (size_t bits = 0; values && bits < count; bits++) {
        values[bits] = number_real(element_value(array->type, bits));
    }
    return values;
}

static double value_at(const struct capture_array *array, const double *values, const uint8_t *at) {
    size_t size = format_size(array->type.format);
    return values ? values[size == 1 ? at[0] : at[0] | at[1] << 8]
                  : number_real(element_value(array->type, format_load(array->type.format, at, 0)));
}

static struct change measure(const struct capture_array *array, const uint8_t *wanted,
                             const uint8_t *got) {
    enum format format = array->type.format;
    bool is_float = format_is_float(format);
    size_t size = format_size(format);
    struct change change = {.precision =
                                is_float ? ldexp(0.5, -format_table[format].fraction_bits) : 0};
    double *values = list_values(array);
    int64_t length = run_length(array);
    size_t at = 0;
    for (int64_t i = 0, left = 0; i < array->count; i++, left--) {
        at = left ? at + size : capture_locate(array, i);
        left = left ? left : length;
        double value = value_at(array, values, wanted + at);
        double other = value_at(array, values, got + at);
        if (isfinite(value) && fabs(value) > change.magnitude) {
            change.magnitude = fabs(value);
        }
        double distance = fabs(value - other);
        if (isnan(distance)) {
            distance = value == other || (isnan(value) && isnan(other)) ? 0 : INFINITY;
        } else if (!is_float && distance < 1) {
            distance = memcmp(wanted + at, got + at, size) != 0; // a double may not tell them apart
        }
        change.largest = distance > change.largest ? distance : change.largest;
    }
    free(values);
    snprintf(change.output, sizeof change.output, "%s", array->argument->name);
    return change;
}

bool arrays_differ(const struct capture_array *array, const struct image *first,
                   const struct image *second) {
    const uint8_t *one = first->storages[array->storage].bytes;
    const uint8_t *other = second->storages[array->storage].bytes;
    return one != other && memcmp(one + array->offset, other + array->offset, array->span) != 0 &&
           measure(array, one, other).largest > 0;
}

struct change arrays_measure(const struct capture *capture, const struct image *original,
                             const struct image *mutated) {
    struct change most = {0};
    LIST_EACH (array, capture->arrays) {
        const uint8_t *wanted = original->storages[array->storage].bytes;
        const uint8_t *got = mutated->storages[array->storage].bytes;
        if (!array->is_input &&
            memcmp(wanted + array->offset, got + array->offset, array->span) != 0) {
            struct change change = measure(array, wanted, got);
            most = change_relative(&change) > change_relative(&most) ? change : most;
        }
    }
    return most;
}

bool arrays_read(const struct capture *capture, const struct capture_array *array, size_t start,
                 size_t most, struct piece *piece, struct error *error) {
    most = most < RESIDENT_WINDOW_BYTES ? most : RESIDENT_WINDOW_BYTES;
    piece->size = array->span - start < most ? array->span - start : most;
    struct tileref_device *device = capture->launch->device;
    if (device) {
        piece->bytes =
            resident_read(&device->gpu, array->argument->value + start, piece->size, error);
    } else {
        piece->bytes =
            capture->workload.initial.storages[array->storage].bytes + array->offset + start;
    }
    return piece->bytes;
}
