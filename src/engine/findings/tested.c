#include "engine/findings/tested.h"

#include "numeric/codec.h"

#include <math.h>

enum {
    MOST_LAUNCHES = 512,
};

void tested_add_launch(struct tested *tested, const struct plan_step *step) {
    struct hash hash = hash_bytes(step->grid, sizeof step->grid);
    hash_add_word(&hash, step->launch);
    for (size_t i = 0; i < step->argument_count; i++) {
        hash_add_word(&hash, step->arguments[i].is_pointer ? 0 : step->arguments[i].bits);
    }
    if (tested->has_too_many || !map_add(&tested->hashes, hash.low)) {
        return;
    }
    tested->has_too_many = tested->launches.count == MOST_LAUNCHES;
    struct plan_step copy = *step;
    copy.arguments =
        arena_copy(&tested->arena, step->arguments, step->argument_count * sizeof *step->arguments);
    LIST_ADD(&tested->arena, tested->launches, copy);
}

void tested_add_value(struct tested *tested, const struct subject *subject,
                      const struct subject_buffer *buffer, uint64_t bits, bool is_sampled) {
    if (!tested->values) {
        tested->values = ARENA_NEW(&tested->arena, struct tested_values, subject->buffers.count);
    }
    struct tested_values *values = &tested->values[buffer - subject->buffers.items];
    double value = codec_decode(buffer->format, bits & format_mask(buffer->format));
    values->is_sampled |= is_sampled;
    if (isfinite(value)) {
        values->low = values->is_known && values->low < value ? values->low : value;
        values->high = values->is_known && values->high > value ? values->high : value;
        values->is_known = true;
    }
}

// The gaps of a strided buffer hold NaN, which is passed over.
static void add_storage(struct tested *tested, const struct workload *workload,
                        const struct subject_buffer *buffer) {
    const struct image_storage *storage = &workload->initial.storages[buffer->storage];
    size_t count = storage->size / format_size(buffer->format);
    for (size_t i = 0; i < count && i < TESTED_ELEMENTS; i++) {
        tested_add_value(tested, workload->subject, buffer,
                         format_load(buffer->format, storage->bytes, i), count > TESTED_ELEMENTS);
    }
}

void tested_add_bench(struct tested *tested, const struct bench *bench) {
    LIST_EACH (input, bench->inputs) {
        const struct workload *workload = input->oracle.workload;
        LIST_EACH (step, workload->plan.steps) {
            if (step->action == PLAN_LAUNCH) {
                tested_add_launch(tested, step);
            }
        }
        LIST_EACH (buffer, workload->subject->buffers) {
            if (subject_has_data(buffer) && format_table[buffer->format].has_nan &&
                !buffer->offset) {
                add_storage(tested, workload, buffer);
            }
        }
    }
}

void tested_free(struct tested *tested) {
    arena_free(&tested->arena);
    map_free(&tested->hashes);
    *tested = (struct tested){0};
}
