#include "launch/digest.h"

#include "base/heap.h"

#include <stdlib.h>

// What lies between the elements of a strided view is no part of it.
static void add_elements(struct hash *hash, const struct capture_array *array,
                         const uint8_t *storage) {
    if (array->is_dense) {
        hash_add_bytes(hash, storage + array->offset, array->span);
        return;
    }
    struct tileref_argument once = *array->argument; // with each broadcast axis taken once
    struct capture_array view = *array;
    view.argument = &once;
    view.count = 1;
    for (int axis = 0; axis < once.rank; axis++) {
        once.shape[axis] = once.strides[axis] || !once.shape[axis] ? once.shape[axis] : 1;
        view.count *= once.shape[axis];
    }
    size_t size = format_size(array->type.format);
    if ((size_t)view.count * size == array->span) { // its axes are only in another order
        hash_add_bytes(hash, storage + array->offset, array->span);
        return;
    }
    int64_t length = once.rank ? once.shape[once.rank - 1] : 1;
    size_t step = once.rank ? (size_t)once.strides[once.rank - 1] * size : 0;
    uint8_t *row = heap_resize(NULL, (size_t)length + 1, size);
    for (int64_t first = 0; first < view.count; first += length) {
        const uint8_t *start = storage + capture_locate(&view, first);
        for (size_t i = 0; i < (size_t)length; i++) {
            memcpy(row + i * size, start + i * step, size);
        }
        hash_add_bytes(hash, row, (size_t)length * size);
    }
    free(row);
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
    struct image *memory = &capture.workload.initial;
    bool ok = capture_create(&capture, &kernel->subject, launch, error);
    struct hash hash = ok ? hash_form(launch) : (struct hash){0};
    LIST_EACH (array, capture.arrays) {
        if (ok && (!array->buffer || array->buffer->role != ROLE_OUT)) {
            struct image one = {1, .storages = &memory->storages[array->storage]};
            ok = !launch->device || resident_download(&launch->device->gpu, &one, error);
            if (ok) {
                add_elements(&hash, array, one.storages->bytes);
            }
        }
    }
    *digest = hash.low;
    capture_free(&capture);
    return ok;
}
