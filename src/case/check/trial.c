// Works out what memory must hold after a run: the initial memory with the reference's answers
// written over it, and for each slot a claim that says how strictly it is judged.
#include "case/check/trial.h"

#include "base/heap.h"
#include "case/check/expectation.h"
#include "case/generate/generate.h"
#include "case/reference/answer.h"
#include "numeric/codec.h"

#include <math.h>
#include <stdlib.h>

static enum claim claim_of(enum subject_role role, const struct answer_buffer *answer,
                           int64_t index) {
    if (role == ROLE_IN || role == ROLE_SCRATCH) {
        return role == ROLE_IN ? CLAIM_INPUT : CLAIM_SCRATCH;
    }
    return answer->is_put && answer->is_put[index] ? CLAIM_WRITTEN : CLAIM_KEPT;
}

// Returns the poison, or other bits if the poison would pass for the answer. An element that the
// kernel fails to write must always be rejected.
static uint64_t safe_poison(const struct trial *trial, size_t buffer, uint64_t poison,
                            uint64_t want) {
    enum format format = trial->sample.buffers[buffer].declared->format;
    if (expectation_error(trial, buffer, poison, want) > 1) {
        return poison;
    }
    if (!format_is_float(format)) {
        return poison ^ 1;
    }
    double farthest =
        codec_decode(format, want) > 0 ? -codec_largest(format) : codec_largest(format);
    return codec_encode(format, farthest, ROUND_NEAREST_EVEN);
}

static void expect_buffer(struct trial *trial, size_t index, const struct answer_buffer *answer) {
    const struct subject_buffer *buffer = trial->sample.buffers[index].declared;
    const struct sample_buffer *sized = &trial->sample.buffers[index];
    uint8_t *claims = trial->expectation->claims[buffer->storage];
    uint8_t *before = trial->workload.initial.storages[buffer->storage].bytes;
    uint8_t *after = trial->expectation->memory.storages[buffer->storage].bytes;
    for (int64_t i = 0; i < sized->count && !sample_is_stopped(&trial->sample); i++) {
        int64_t slot = sample_slot(sized, i);
        enum claim claim = claim_of(buffer->role, answer, i);
        if (claim == CLAIM_WRITTEN) {
            uint64_t want = format_load(buffer->format, answer->elements, (size_t)i);
            image_store(buffer->format, after, slot, want);
            if (buffer->role == ROLE_OUT && claims[slot] == CLAIM_GAP) {
                uint64_t poison = image_load(buffer->format, before, slot);
                image_store(buffer->format, before, slot, safe_poison(trial, index, poison, want));
            }
        }
        claims[slot] = claim > claims[slot] ? claim : claims[slot];
    }
}

static double largest_magnitude(const struct sample_buffer *sized) {
    double largest = 0;
    for (int64_t i = 0; sized->elements && i < sized->count; i++) {
        double magnitude = fabs(number_real(sample_value(sized, i)));
        largest = isfinite(magnitude) ? fmax(largest, magnitude) : largest;
    }
    return largest;
}

static bool raise_atol(struct trial *trial, struct error *error) {
    struct sample *sample = &trial->sample;
    if (!trial->tolerance.least_atol) {
        return true;
    }
    struct bindings names = bindings_copy(&sample->arena, &sample->input->params);
    for (size_t i = 0; i < sample->subject->buffers.count; i++) {
        LIST_ADD(&sample->arena, names,
                 (struct binding){sample->buffers[i].declared->name,
                                  number_of_real(largest_magnitude(&sample->buffers[i]))});
    }
    struct number least;
    if (!expression_evaluate(trial->tolerance.least_atol, &names, &least, error)) {
        struct position at = sample->input->place;
        error_prefix(error, "input '%s': in 'least-atol', ", sample->input->name);
        return error_locate(error, sample->subject->path, at.line, at.column);
    }
    trial->tolerance.atol = fmax(trial->tolerance.atol, number_real(least));
    return true;
}

static void expect_memory(struct trial *trial, const struct answer *answer) {
    // Buffers with data come first, so that an element still unclaimed is known to be poison.
    static const enum subject_role order[] = {ROLE_IN, ROLE_INOUT, ROLE_OUT, ROLE_SCRATCH};
    const struct case_file *file = trial->sample.file;
    struct expectation *expectation = trial->expectation;
    struct arena *arena = &trial->sample.arena;
    size_t count = file->subject.buffers.count;
    image_copy(&expectation->memory, &trial->workload.initial);
    expectation->claims = ARENA_NEW(arena, uint8_t *, count);
    expectation->slot_counts = ARENA_NEW(arena, size_t, count);
    expectation->is_judged = ARENA_NEW(arena, bool, count);
    expectation->is_constant = ARENA_NEW(arena, bool, count);
    expectation->tolerances = ARENA_NEW(arena, struct tolerance, count);
    for (size_t i = 0; i < count; i++) {
        const struct tolerance *own = file->own_tolerances[i];
        expectation->tolerances[i] = own && !trial->tolerance.overrides ? *own : trial->tolerance;
        expectation->tolerances[i].atol =
            fmax(expectation->tolerances[i].atol, own ? 0 : answer->buffers[i].drift);
        enum format format = file->subject.buffers.items[i].format;
        size_t size = trial->workload.initial.storages[i].size;
        expectation->slot_counts[i] =
            format_bits(format) == 4 ? size * 2 : size / format_size(format);
        expectation->claims[i] = ARENA_NEW(arena, uint8_t, expectation->slot_counts[i]);
    }
    for (size_t turn = 0; turn < COUNT_OF(order); turn++) {
        for (size_t i = 0; i < count; i++) {
            if (file->subject.buffers.items[i].role == order[turn]) {
                expect_buffer(trial, i, &answer->buffers[i]);
            }
        }
    }

    for (size_t i = 0; i < count; i++) {
        expectation->is_constant[i] =
            !memchr(expectation->claims[i], CLAIM_WRITTEN, expectation->slot_counts[i]);
        for (size_t slot = 0; slot < expectation->slot_counts[i] && !expectation->is_judged[i];
             slot++) {
            expectation->is_judged[i] = expectation->claims[i][slot] != CLAIM_SCRATCH;
        }
    }
}

// The blocks of one launch print in no set order.
static bool has_one_block_at_a_time(const struct plan *plan) {
    LIST_EACH (step, plan->steps) {
        const uint32_t *grid = step->grid;
        if ((uint64_t)grid[0] * grid[1] * grid[2] > 1) {
            return false;
        }
    }
    return true;
}

struct trial *trial_create(const struct case_file *file, const struct case_input *input,
                           struct tolerance tolerance, struct error *error) {
    enum reference_ending ending;
    return trial_attempt(file, input, tolerance, &ending, error);
}

struct trial *trial_attempt(const struct case_file *file, const struct case_input *input,
                            struct tolerance tolerance, enum reference_ending *ending,
                            struct error *error) {
    struct trial *trial = heap_alloc(1, sizeof *trial);
    struct expectation *expectation = heap_alloc(1, sizeof *expectation);
    trial->expectation = expectation;
    trial->tolerance = tolerance;
    trial->oracle = (struct oracle){&trial->workload, expectation_check, trial};
    struct answer answer = {.ending = REFERENCE_REFUSED};
    bool ok = !stop_is_set(file->stop) && sample_create(&trial->sample, file, input, error) &&
              raise_atol(trial, error) &&
              answer_create(&answer, &trial->sample, tolerance.backward, error) &&
              !stop_is_set(file->stop);
    if (ok) {
        trial->workload = (struct workload){&file->subject, .plan = trial->sample.plan,
                                            .relocations = trial->sample.relocations,
                                            .expects_assert = input->expects_assert};
        sample_make_image(&trial->workload.initial, &trial->sample);

        expect_memory(trial, &answer);
        expectation->text = arena_string(&trial->sample.arena, answer.text);
        expectation->is_text_ordered = has_one_block_at_a_time(&trial->sample.plan);
    }
    *ending = answer.ending;
    answer_free(&answer);
    if (!stop_check(file->stop, error) || !ok) {
        trial_destroy(trial);
        return NULL;
    }
    return trial;
}

void trial_destroy(struct trial *trial) {
    if (trial) {
        image_free(&trial->expectation->memory);
        free(trial->expectation);
        image_free(&trial->workload.initial);
        sample_free(&trial->sample);
        free(trial);
    }
}

bool trial_accepts_idleness(const struct trial *trial) {
    struct outcome outcome = {0};
    expectation_check(trial, &trial->workload.initial, &outcome);
    return outcome.finding == FINDING_ACCEPTED;
}

static void hash_step(struct hash *hash, const struct plan_step *step) {
    hash_add_word(hash, step->launch);
    hash_add_bytes(hash, step->grid, sizeof step->grid);
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct plan_argument *argument = &step->arguments[i];
        uint64_t fields[] = {argument->is_pointer, argument->storage, (uint64_t)argument->offset,
                             argument->bits};
        hash_add_bytes(hash, fields, sizeof fields);
    }
}

struct hash trial_input_hash(const struct trial *trial) {
    const struct sample *sample = &trial->sample;
    struct hash hash = {0};
    for (size_t i = 0; i < trial->workload.initial.count; i++) {
        const struct image_storage *storage = &trial->workload.initial.storages[i];
        hash_add_word(&hash, sample->subject->buffers.items[i].format);
        hash_add_bytes(&hash, storage->bytes, storage->size);
    }
    LIST_EACH (relocation, sample->relocations) {
        uint64_t fields[] = {relocation->storage, relocation->offset, relocation->target};
        hash_add_bytes(&hash, fields, sizeof fields);
    }
    LIST_EACH (step, sample->plan.steps) {
        hash_step(&hash, step);
    }
    return hash;
}

struct hash trial_expected_hash(const struct trial *trial) {
    const struct expectation *expectation = trial->expectation;
    struct hash hash = {0};
    for (size_t i = 0; i < expectation->memory.count; i++) {
        const struct image_storage *storage = &expectation->memory.storages[i];
        const struct tolerance *tolerance = &expectation->tolerances[i];
        double allowance[] = {tolerance->exact, tolerance->rtol, tolerance->atol};
        hash_add_bytes(&hash, storage->bytes, storage->size);
        hash_add_bytes(&hash, expectation->claims[i], expectation->slot_counts[i]);
        hash_add_bytes(&hash, allowance, sizeof allowance);
    }
    hash_add_word(&hash, trial->sample.subject->pins & PIN_SIGNED_ZERO);
    hash_add_word(&hash, trial->workload.expects_assert);
    if (expectation->text) {
        hash_add_string(&hash, expectation->text);
    }
    return hash;
}
