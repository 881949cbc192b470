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

void sample_name_element(const struct sample *sample, size_t buffer, int64_t index,
                         struct buffer *text) {
    const struct subject_buffer *declared = &sample->file->subject.buffers.items[buffer];
    const struct sample_buffer *sized = &sample->buffers[buffer];
    int64_t span = sized->count;
    buffer_format(text, "%s[", declared->name);
    for (int axis = 0; axis < declared->rank; axis++) {
        span /= sized->shape[axis];
        buffer_format(text, "%s%" PRId64, axis ? ", " : "", index / span % sized->shape[axis]);
    }
    buffer_text(text, "]");
}

bool sample_buffers_overlap(const struct sample *sample, size_t a, size_t b) {
    const struct subject_buffer *buffers = sample->file->subject.buffers.items;
    const struct sample_buffer *first = &sample->buffers[a];
    const struct sample_buffer *second = &sample->buffers[b];
    if (buffers[a].storage != buffers[b].storage || first->end_slot <= second->first_slot ||
        second->end_slot <= first->first_slot) {
        return false;
    }
    bool *is_taken = heap_alloc((size_t)first->end_slot, sizeof *is_taken);
    for (int64_t i = 0; i < first->count; i++) {
        is_taken[sample_slot(first, buffers[a].rank, i)] = true;
    }
    bool overlaps = false;
    for (int64_t i = 0; !overlaps && i < second->count; i++) {
        int64_t slot = sample_slot(second, buffers[b].rank, i);
        overlaps = slot < first->end_slot && is_taken[slot];
    }
    free(is_taken);
    return overlaps;
}

bool sample_address(const struct sample *sample, size_t buffer, const struct expression *offset,
                    const struct bindings *bindings, struct plan_argument *address,
                    struct error *error) {
    const struct subject_buffer *declared = &sample->file->subject.buffers.items[buffer];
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

enum format sample_param_format(const struct case_file *file, const char *name) {
    const struct subject_scalar *scalar = subject_find_scalar(&file->subject, name);
    if (scalar) {
        return format_is_float(scalar->format) ? scalar->format : FORMAT_I64;
    }
    // An undeclared param is rounded only if every launch takes it as the same float.
    enum format format = FORMAT_COUNT;
    for (size_t i = 0; i < file->subject.launches.count; i++) {
        const struct subject_launch *launch = &file->subject.launches.items[i];
        for (size_t k = 0; k < launch->operands.count; k++) {
            const struct subject_operand *operand = &launch->operands.items[k];
            if (strcmp(operand->name, name) == 0) {
                bool agrees = format == FORMAT_COUNT || format == operand->format;
                format = agrees && format_is_float(operand->format) ? operand->format : FORMAT_I64;
            }
        }
    }
    return format == FORMAT_COUNT ? FORMAT_I64 : format;
}

struct number sample_param(const struct sample *sample, const struct binding *param) {
    enum format format = sample_param_format(sample->file, param->name);
    if (!format_is_float(format)) {
        return param->value;
    }
    return number_of_real(codec_round(format, number_real(param->value), ROUND_NEAREST_EVEN));
}

static void place_data(struct image *image, const struct sample *sample, size_t index) {
    const struct subject_buffer *buffer = &sample->file->subject.buffers.items[index];
    const struct sample_buffer *sized = &sample->buffers[index];
    uint8_t *bytes = image->storages[buffer->storage].bytes;
    size_t size = format_size(buffer->format);
    if (sized->count > 0 && sized->is_dense && format_bits(buffer->format) != 4) {
        memcpy(bytes + (size_t)sized->offset * size, sized->elements, (size_t)sized->count * size);
        return;
    }
    for (int64_t i = 0; i < sized->count; i++) {
        image_store(buffer->format, bytes, sample_slot(sized, buffer->rank, i),
                    format_load(buffer->format, sized->elements, (size_t)i));
    }
}

void sample_make_image(struct image *image, const struct sample *sample) {
    const struct case_file *file = sample->file;
    *image = (struct image){.count = file->subject.buffers.count};
    image->storages = heap_alloc(image->count, sizeof *image->storages);
    for (size_t i = 0; i < image->count; i++) {
        const struct subject_buffer *buffer = &file->subject.buffers.items[i];
        struct image_storage *storage = &image->storages[i];
        *storage = (struct image_storage){
            .name = buffer->name, .format = buffer->format, .is_input = true};
        image->storages[buffer->storage].is_input &= buffer->role == ROLE_IN;
        if (buffer->storage == i) {
            storage->size = sample->buffers[i].storage_size;
            storage->bytes = heap_alloc(storage->size, 1);
            poison_fill(buffer->format, i, 0, storage->bytes, storage->size);
        }
        if (subject_has_data(buffer)) {
            place_data(image, sample, i);
        }
    }
}

void sample_read_buffer(const struct image *image, const struct sample *sample, size_t buffer,
                        void *elements) {
    const struct subject_buffer *declared = &sample->file->subject.buffers.items[buffer];
    const struct sample_buffer *sized = &sample->buffers[buffer];
    const uint8_t *bytes = image->storages[declared->storage].bytes;
    for (int64_t i = 0; i < sized->count; i++) {
        uint64_t bits = image_load(declared->format, bytes, sample_slot(sized, declared->rank, i));
        format_store(declared->format, elements, (size_t)i,
                     declared->format == FORMAT_I1 ? bits != 0 : bits);
    }
}
