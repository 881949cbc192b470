#include "case/generate/generate.h"

#include "base/heap.h"
#include "case/generate/generator.h"
#include "case/generate/legality.h"
#include "case/generate/schedule.h"
#include "case/strides.h"

#include <inttypes.h>
#include <stdlib.h>

static bool too_large(struct error *error) {
    return error_set(error, ERROR_INPUT, "the buffers are past the limit of %d elements",
                     CASE_MAX_ELEMENTS);
}

// Evaluates a buffer's shape, strides and offset, and finds the slots that it spans.
static bool measure(const struct sample *sample, size_t index, struct error *error) {
    struct sample_buffer *sized = &sample->buffers[index];
    const struct bindings *params = &sample->input->params;
    const struct subject_buffer *buffer = sized->declared;
    if (buffer->offset && !expression_integer(buffer->offset, params, &sized->offset, error)) {
        return false;
    }
    if (!sample_is_small(sized->offset)) {
        return too_large(error);
    }
    sized->count = 1;
    sized->is_dense = true;
    sized->first_slot = sized->offset;
    sized->end_slot = sized->offset + 1;
    for (int axis = buffer->rank - 1; axis >= 0; axis--) {
        if (!expression_integer(buffer->shape[axis], params, &sized->shape[axis], error) ||
            !strides_evaluate(sample->file, sample->input, index, axis, &sized->strides[axis],
                              error)) {
            return false;
        }
        int64_t size = sized->shape[axis];
        int64_t stride = sized->strides[axis];
        if (size < 0) {
            return error_set(error, ERROR_INPUT, "one of its sizes is %" PRId64, size);
        }
        if (!sample_is_small(size) || !sample_is_small(stride) ||
            !sample_is_small(sized->count * size)) {
            return too_large(error);
        }
        sized->is_dense &= size == 1 || stride == sized->count;
        sized->count *= size;
        *(stride < 0 ? &sized->first_slot : &sized->end_slot) += (size - 1) * stride;
    }
    sized->row = buffer->rank > 0 ? sized->shape[buffer->rank - 1] : 1;
    if (sized->count == 0) {
        sized->first_slot = sized->end_slot = sized->offset;
    }
    return sized->first_slot >= 0 ||
           error_set(error, ERROR_INPUT, "it starts before the memory that it lies in");
}

static bool measure_buffers(struct sample *sample, struct error *error) {
    for (size_t i = 0; i < sample->subject->buffers.count; i++) {
        const struct subject_buffer *buffer = &sample->subject->buffers.items[i];
        struct sample_buffer *sized = &sample->buffers[i];
        sized->declared = buffer;
        if (!measure(sample, i, error)) {
            return error_prefix(error, "'%s': ", buffer->name);
        }
        sample->element_count += sized->count > sized->end_slot ? sized->count : sized->end_slot;
        if (!sample_is_small(sample->element_count)) {
            return too_large(error);
        }
        size_t slots = (size_t)sized->end_slot;
        size_t size = format_bits(buffer->format) == 4 ? (slots + 1) / 2
                                                       : slots * format_size(buffer->format);
        size_t *storage_size = &sample->buffers[buffer->storage].storage_size;
        *storage_size = size > *storage_size ? size : *storage_size;
    }
    return true;
}

static bool generate(struct sample *sample, size_t index, struct error *error) {
    const struct generator *generator = sample->input->data[index];
    struct sample_buffer *sized = &sample->buffers[index];
    sized->elements =
        arena_alloc(&sample->arena, (size_t)sized->count, format_size(sized->declared->format));
    generator = generator ? generator : generator_default(sample, index, error);
    return generator && generator_run(generator, sample, index, sized->elements, NULL, error);
}

// Elements that share a slot must hold the same value. So all the data is written into one copy of
// the storage, and read back from there. Default data only fills empty slots; data that the case
// gives overwrites, and the last such buffer wins.
static void share_memory(struct sample *sample, size_t storage) {
    enum {
        FILL_GAPS,
        OVERWRITE,
        READ_BACK,
        PASSES
    };
    enum format format = sample->subject->buffers.items[storage].format;
    size_t slots = sample->buffers[storage].storage_size * 2;
    void *memory = heap_alloc(slots, 1);
    bool *is_set = heap_alloc(slots, sizeof *is_set);
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t index = storage; index < sample->subject->buffers.count; index++) {
            const struct sample_buffer *sized = &sample->buffers[index];
            bool is_given = sample->input->data[index] || sample->file->fixed_data[index];
            if (sized->declared->storage != storage || !subject_has_data(sized->declared) ||
                (pass == OVERWRITE && !is_given)) {
                continue;
            }
            for (size_t i = 0; i < (size_t)sized->count && !sample_is_stopped(sample); i++) {
                size_t slot = (size_t)sample_slot(sized, (int64_t)i);
                if (pass == READ_BACK) {
                    format_store(format, sized->elements, i, format_load(format, memory, slot));
                } else if (pass == OVERWRITE || !is_set[slot]) {
                    format_store(format, memory, slot, format_load(format, sized->elements, i));
                    is_set[slot] = true;
                }
            }
        }
    }
    free(is_set);
    free(memory);
}

static bool may_share_memory(const struct sample *sample, size_t storage) {
    for (size_t i = storage; i < sample->subject->buffers.count; i++) {
        const struct subject_buffer *buffer = &sample->subject->buffers.items[i];
        if (buffer->storage == storage && subject_has_data(buffer) &&
            (i != storage || !sample->buffers[i].is_dense)) {
            return true;
        }
    }
    return false;
}

static bool fill_buffers(struct sample *sample, struct error *error) {
    size_t count = sample->subject->buffers.count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = !subject_has_data(sample->buffers[i].declared) || generate(sample, i, error);
    }
    for (size_t i = 0; ok && i < count; i++) {
        if (may_share_memory(sample, i)) {
            share_memory(sample, i);
        }
        ok = !subject_has_data(sample->buffers[i].declared) ||
             legality_check_buffer(sample, i, error);
    }
    return ok;
}

static bool lay_out(struct sample *sample, const struct case_file *file,
                    const struct case_input *input, struct error *error) {
    *sample = (struct sample){.file = file, .subject = &file->subject, .input = input};
    sample->buffers =
        ARENA_NEW(&sample->arena, struct sample_buffer, sample->subject->buffers.count);
    return legality_check_params(sample, error) && measure_buffers(sample, error) &&
           schedule_launches(sample, error);
}

// Adds the input's name and place to the error.
static bool blame(const struct case_file *file, const struct case_input *input,
                  struct error *error) {
    error_prefix(error, "input '%s': ", input->name);
    return error_locate(error, file->subject.path, input->place.line, input->place.column);
}

bool sample_create(struct sample *sample, const struct case_file *file,
                   const struct case_input *input, struct error *error) {
    return (lay_out(sample, file, input, error) && fill_buffers(sample, error)) ||
           blame(file, input, error);
}

static bool within_total(int64_t total, int limit, const char *what, struct error *error) {
    return total <= limit ||
           error_set(error, ERROR_INPUT, "the inputs together are past the limit of %d %s", limit,
                     what);
}

bool sample_check_inputs(const struct case_file *file, struct error *error) {
    int64_t elements = 0;
    int64_t steps = 0;
    LIST_EACH (input, file->inputs) {
        struct sample sample;
        bool ok = lay_out(&sample, file, input, error);
        elements += sample.element_count;
        steps += (int64_t)sample.plan.steps.count;
        sample_free(&sample);
        if (!ok || !within_total(elements, CASE_MAX_ALL_ELEMENTS, "elements", error) ||
            !within_total(steps, CASE_MAX_ALL_STEPS, "launches", error)) {
            return blame(file, input, error);
        }
    }
    return true;
}
