#include "launch/digest.h"

#include "base/heap.h"
#include "ir/walk.h"
#include "launch/arrays.h"

#include <stdlib.h>

static bool add_span(struct hash *hash, const struct capture *capture,
                     const struct capture_array *array, struct error *error) {
    struct piece piece;
    for (size_t start = 0; start < array->span; start += piece.size) {
        if (!arrays_read(capture, array, start, SIZE_MAX, &piece, error)) {
            return false;
        }
        hash_add_bytes(hash, piece.bytes, piece.size);
    }
    return true;
}

static void add_rows(struct hash *hash, const struct capture_array *array, const uint8_t *storage) {
    const struct tileref_argument *argument = array->argument;
    size_t size = format_size(array->type.format);
    int64_t length = argument->shape[argument->rank - 1];
    size_t step = (size_t)argument->strides[argument->rank - 1] * size;
    uint8_t *row = heap_resize(NULL, (size_t)length + 1, size);
    for (int64_t first = 0; first < array->count; first += length) {
        const uint8_t *start = storage + capture_locate(array, first);
        for (size_t i = 0; step != size && i < (size_t)length; i++) {
            memcpy(row + i * size, start + i * step, size);
        }
        hash_add_bytes(hash, step == size ? start : row, (size_t)length * size);
    }
    free(row);
}

// What lies between the elements of a strided view is no part of it.
static bool add_elements(struct hash *hash, struct capture *capture,
                         const struct capture_array *array, struct error *error) {
    struct tileref_argument once = *array->argument; // with each broadcast axis taken once
    struct capture_array view = *array;
    view.argument = &once;
    view.count = 1;
    for (int axis = 0; axis < once.rank; axis++) {
        once.shape[axis] = once.strides[axis] || !once.shape[axis] ? once.shape[axis] : 1;
        view.count *= once.shape[axis];
    }
    if (array->is_dense || (size_t)view.count * format_size(array->type.format) == array->span) {
        return add_span(hash, capture, array, error);
    }
    struct tileref_device *device = capture->launch->device;
    struct image one = {1, .storages = &capture->workload.initial.storages[array->storage]};
    if (device && !resident_download(&device->gpu, &one, error)) {
        return false;
    }
    add_rows(hash, &view, one.storages->bytes);
    return true;
}

static struct hash hash_form(const struct tileref_launch *launch) {
    struct hash hash = hash_bytes(launch->grid, sizeof launch->grid);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct tileref_argument *argument = &launch->arguments[i];
        hash_add_string(&hash, argument->type ? argument->type : "");
        if (argument->kind == TILEREF_ARRAY) {
            hash_add_bytes(&hash, argument->shape, (size_t)argument->rank * sizeof(int64_t));
            hash_add_bytes(&hash, argument->strides, (size_t)argument->rank * sizeof(int64_t));
        } else {
            hash_add_word(&hash, argument->value);
        }
    }
    return hash;
}

bool digest_launch(const struct tileref_kernel *kernel, const struct tileref_launch *launch,
                   uint64_t *digest, struct error *error) {
    struct capture capture;
    bool ok = capture_create(&capture, &kernel->subject, launch, error);
    struct hash hash = ok ? hash_form(launch) : (struct hash){0};
    LIST_EACH (array, capture.arrays) {
        if (ok && (!array->buffer || array->buffer->role != ROLE_OUT)) {
            ok = add_elements(&hash, &capture, array, error);
        }
    }
    *digest = hash.low;
    capture_free(&capture);
    return ok;
}

static bool is_written(const struct capture *capture, size_t storage) {
    bool is = false;
    LIST_EACH (array, capture->arrays) {
        is |= array->storage == storage && !array->is_input;
    }
    return is;
}

bool digest_memory(const struct tileref_kernel *kernel, const struct tileref_launch *launch,
                   uint64_t *digest, struct error *error) {
    *digest = 0;
    if (kernel_reaches_past_arrays(kernel) ||
        ir_holds(kernel->subject.modules.items[0]->op, IR_LOOP)) {
        return true;
    }
    struct capture capture;
    bool ok = capture_create(&capture, &kernel->subject, launch, error);
    bool has_gaps = ok && capture_has_gaps(&capture);
    struct hash hash = {0};
    for (size_t i = 0; ok && i < capture.storages.count; i++) {
        const struct capture_storage *storage = &capture.storages.items[i];
        if (!storage->table && (has_gaps || is_written(&capture, i))) {
            struct capture_array whole = {&(struct tileref_argument){.value = storage->address},
                                          .storage = i, .span = storage->size};
            ok = add_span(&hash, &capture, &whole, error);
        }
    }
    *digest = hash.low | 1;
    capture_free(&capture);
    return ok;
}
