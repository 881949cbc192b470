#include "case/generate/sample.h"

#include "base/heap.h"
#include "exec/memory/poison.h"
#include "numeric/codec.h"

#include <inttypes.h>
#include <stdlib.h>

void sample_free(struct sample *sample) {
    arena_free(&sample->arena);
    *sample = (struct sample){0};
}

void sample_name_element(const struct sample_buffer *buffer, int64_t index, struct buffer *text) {
    int64_t span = buffer->count;
    buffer_format(text, "%s[", buffer->declared->name);
    for (int axis = 0; axis < buffer->declared->rank; axis++) {
        span /= buffer->shape[axis];
        buffer_format(text, "%s%" PRId64, axis ? ", " : "", index / span % buffer->shape[axis]);
    }
    buffer_text(text, "]");
}

bool sample_overlaps_itself(const struct sample_buffer *buffer) {
    for (int axis = 0; buffer->count > 0 && axis < buffer->declared->rank; axis++) {
        int64_t stride = llabs(buffer->strides[axis]);
        int64_t span = 1; // of the axes with strides that are no larger
        for (int other = 0; other < buffer->declared->rank; other++) {
            int64_t step = llabs(buffer->strides[other]);
            span += other != axis && step <= stride ? (buffer->shape[other] - 1) * step : 0;
        }
        if (buffer->shape[axis] > 1 && stride < span) {
            return true;
        }
    }
    return false;
}

bool sample_buffers_overlap(const struct sample_buffer *a, const struct sample_buffer *b) {
    if (a->declared->storage != b->declared->storage || a->end_slot <= b->first_slot ||
        b->end_slot <= a->first_slot) {
        return false;
    }
    // Strided buffers may interleave without touching, so the slots are compared one by one.
    bool *is_taken = heap_alloc((size_t)a->end_slot, sizeof *is_taken);
    for (int64_t i = 0; i < a->count; i++) {
        is_taken[sample_slot(a, i)] = true;
    }
    bool overlaps = false;
    for (int64_t i = 0; !overlaps && i < b->count; i++) {
        overlaps = sample_slot(b, i) < a->end_slot && is_taken[sample_slot(b, i)];
    }
    free(is_taken);
    return overlaps;
}

bool sample_address(const struct sample *sample, size_t buffer, const struct expression *offset,
                    const struct bindings *bindings, struct plan_argument *address,
                    struct error *error) {
    const struct subject_buffer *declared = sample->buffers[buffer].declared;
    int64_t slot = 0;
    if (offset && !expression_integer(offset, bindings, &slot, error)) {
        return false;
    }
    bool is_packed = format_bits(declared->format) == 4;
    int64_t size = (int64_t)sample->buffers[declared->storage].storage_size;
    int64_t bytes = -1;
    if (sample_is_small(slot)) {
        slot += sample->buffers[buffer].offset;
        bytes = is_packed ? slot / 2 : slot * (int64_t)format_size(declared->format);
    }
    if (bytes < 0 || bytes > size) {
        return error_set(error, ERROR_INPUT, "it points outside the memory of '%s'",
                         declared->name);
    }
    if (is_packed && slot % 2 != 0) {
        return error_set(error, ERROR_INPUT, "it points into the middle of a byte");
    }
    *address =
        (struct plan_argument){.is_pointer = true, .storage = declared->storage, .offset = bytes};
    return true;
}

enum format sample_param_format(const struct subject *subject, const char *name) {
    const struct subject_scalar *scalar = subject_find_scalar(subject, name);
    if (scalar) {
        return format_is_float(scalar->format) ? scalar->format : FORMAT_I64;
    }
    // An undeclared param is rounded only if every launch takes it as the same float.
    enum format format = FORMAT_COUNT;
    LIST_EACH (launch, subject->launches) {
        LIST_EACH (operand, launch->operands) {
            if (strcmp(operand->name, name) == 0) {
                bool agrees = format == FORMAT_COUNT || format == operand->format;
                format = agrees && format_is_float(operand->format) ? operand->format : FORMAT_I64;
            }
        }
    }
    return format == FORMAT_COUNT ? FORMAT_I64 : format;
}

struct number sample_param(const struct sample *sample, const struct binding *param) {
    enum format format = sample_param_format(sample->subject, param->name);
    if (!format_is_float(format)) {
        return param->value;
    }
    return number_of_real(codec_round(format, number_real(param->value), ROUND_NEAREST_EVEN));
}

static void place_data(struct image *image, const struct sample_buffer *sized) {
    const struct subject_buffer *buffer = sized->declared;
    uint8_t *bytes = image->storages[buffer->storage].bytes;
    size_t size = format_size(buffer->format);
    if (sized->count > 0 && sized->is_dense && format_bits(buffer->format) != 4) {
        memcpy(bytes + (size_t)sized->offset * size, sized->elements, (size_t)sized->count * size);
        return;
    }
    for (int64_t i = 0; i < sized->count; i++) {
        image_store(buffer->format, bytes, sample_slot(sized, i), sample_bits(sized, i));
    }
}

void sample_make_image(struct image *image, const struct sample *sample) {
    *image = (struct image){.count = sample->subject->buffers.count};
    image->storages = heap_alloc(image->count, sizeof *image->storages);
    for (size_t i = 0; i < image->count; i++) {
        const struct subject_buffer *buffer = sample->buffers[i].declared;
        struct image_storage *storage = &image->storages[i];
        *storage = (struct image_storage){
            .name = buffer->name, .format = buffer->format, .is_input = true};
        image->storages[buffer->storage].is_input &= buffer->role == ROLE_IN;
        image->storages[buffer->storage].is_output |= subject_is_output(buffer);
        if (buffer->storage == i) {
            storage->size = sample->buffers[i].storage_size;
            storage->bytes = heap_alloc(storage->size, 1);
            poison_fill(buffer->format, i, 0, storage->bytes, storage->size);
        }
        if (subject_has_data(buffer)) {
            place_data(image, &sample->buffers[i]);
        }
    }
}

void sample_read_buffer(const struct image *image, const struct sample *sample, size_t buffer,
                        void *elements) {
    const struct subject_buffer *declared = sample->buffers[buffer].declared;
    const struct sample_buffer *sized = &sample->buffers[buffer];
    const uint8_t *bytes = image->storages[declared->storage].bytes;
    for (int64_t i = 0; i < sized->count; i++) {
        uint64_t bits = image_load(declared->format, bytes, sample_slot(sized, i));
        format_store(declared->format, elements, (size_t)i,
                     declared->format == FORMAT_I1 ? bits != 0 : bits);
    }
}
