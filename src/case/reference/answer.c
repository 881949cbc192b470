#include "case/reference/answer.h"

#include "case/generate/draw.h"
#include "case/generate/generator.h"
#include "case/reference/call.h"
#include "case/reference/server.h"
#include "numeric/codec.h"
#include "refs/builtin.h"

#include <math.h>

enum {
    DRIFT_ROUNDS = 4,
    // With few elements, the moves are more likely to cancel by chance, and rounds cost less.
    FEW_ELEMENTS = 1 << 11,
    ROUNDS_FOR_FEW = 16,
};

static struct answer_buffer *allocate(struct answer *answer, const struct sample *sample,
                                      size_t index) {
    size_t count = (size_t)sample->buffers[index].count + 1;
    size_t size = format_size(sample->buffers[index].declared->format);
    answer->buffers[index].elements = arena_alloc(&answer->arena, count, size);
    answer->buffers[index].is_put = ARENA_NEW(&answer->arena, bool, count);
    return &answer->buffers[index];
}

static bool take_expected(struct answer *answer, struct sample *sample, struct error *error) {
    for (size_t i = 0; i < sample->subject->buffers.count; i++) {
        const struct generator *generator = sample->input->expected[i];
        struct answer_buffer *buffer = generator ? allocate(answer, sample, i) : NULL;
        if (buffer &&
            !generator_run(generator, sample, i, buffer->elements, buffer->is_put, error)) {
            return error_prefix(error, "input '%s': expecting ", sample->input->name);
        }
    }
    return true;
}

// A buffer that starts as poison reads as NaN, or as 0.
static void pass_buffer(struct call *call, const struct sample *sample, size_t index) {
    const struct sample_buffer *sized = &sample->buffers[index];
    const struct subject_buffer *buffer = sized->declared;
    struct element_type type = subject_element_type(buffer);
    void *values =
        call_declare(call, index, buffer->name, type, buffer->role, buffer->rank, sized->shape);
    for (int64_t i = 0; i < sized->count && !sample_is_stopped(sample); i++) {
        struct number value =
            subject_has_data(buffer) ? sample_value(sized, i) : number_of_real(NAN);
        if (format_is_float(type.format)) {
            ((double *)values)[i] = value.real;
        } else {
            ((int64_t *)values)[i] = value.integer;
        }
    }
}

static void take_buffer(struct answer *answer, const struct sample *sample, size_t index,
                        const struct tileref_buffer *result) {
    enum format format = sample->buffers[index].declared->format;
    struct answer_buffer *buffer = allocate(answer, sample, index);
    for (size_t i = 0; i < (size_t)result->count && !sample_is_stopped(sample); i++) {
        buffer->is_put[i] = result->is_put[i];
        format_store(format, buffer->elements, i,
                     result->reals ? codec_encode(format, result->new_reals[i], ROUND_NEAREST_EVEN)
                                   : (uint64_t)result->new_integers[i] & format_mask(format));
    }
}

static void open_call(struct call *call, const struct sample *sample) {
    call_create(call, sample->subject->buffers.count);
    call->stop = sample->file->stop;
    LIST_EACH (param, sample->input->params) {
        LIST_ADD(&call->arena, call->params,
                 (struct binding){param->name, sample_param(sample, param)});
    }
    for (size_t i = 0; i < sample->subject->buffers.count; i++) {
        pass_buffer(call, sample, i);
    }
}

static bool make_call(const struct case_reference *reference, struct call *call,
                      enum reference_ending *ending, struct error *error) {
    if (!stop_check(call->stop, error)) {
        return false;
    }
    if (reference->kind == CASE_BUILTIN) {
        // A built-in one fails only on an input that does not suit it, as with an index in the
        // data.
        *ending = REFERENCE_REFUSED;
        return call_run(call, reference->builtin->function) ||
               error_set(error, ERROR_INPUT, "%s", buffer_string(&call->failure));
    }
    bool ok = server_call(reference, call, error);
    *ending = call->ending;
    return ok;
}

// Rounds come in pairs that move each element in opposite ways, so that one of the two crosses any
// step that the answer has close by.
static void move_inputs(struct call *call, double backward, unsigned round) {
    struct random random = {hash_mix(round / 2 + 1)};
    for (int b = 0; b < call->interface.buffer_count; b++) {
        double *reals = (double *)call->buffers[b].reals;
        for (int64_t i = 0; reals && i < call->buffers[b].count; i++) {
            reals[i] *= 1 + (round % 2 ? -backward : backward) * draw_uniform(&random, -1, 1);
        }
    }
}

static void add_drift(struct answer_buffer *answer, const struct tileref_buffer *exact,
                      const struct tileref_buffer *moved) {
    for (int64_t i = 0; exact->new_reals && i < exact->count; i++) {
        double change = fabs(moved->new_reals[i] - exact->new_reals[i]);
        if (exact->is_put[i] && moved->is_put[i] && isfinite(change)) {
            answer->drift = fmax(answer->drift, change);
        }
    }
}

// Statistical condition estimation. Moved inputs that have no answer say nothing.
static bool measure_drift(struct answer *answer, const struct sample *sample,
                          const struct call *exact, double backward, struct error *error) {
    bool ok = true;
    unsigned rounds = sample->element_count <= FEW_ELEMENTS ? ROUNDS_FOR_FEW : DRIFT_ROUNDS;
    for (unsigned round = 0; ok && backward > 0 && round < rounds; round++) {
        struct call call;
        open_call(&call, sample);
        move_inputs(&call, backward, round);
        struct error failure = {0};
        bool has_answer = make_call(&sample->file->reference, &call, &answer->ending, &failure);
        for (size_t i = 0; has_answer && i < sample->subject->buffers.count; i++) {
            add_drift(&answer->buffers[i], &exact->buffers[i], &call.buffers[i]);
        }
        ok = has_answer || answer->ending == REFERENCE_REFUSED;
        if (!ok) {
            *error = failure;
        }
        call_free(&call);
    }
    return ok;
}

static bool ask_reference(struct answer *answer, const struct sample *sample, double backward,
                          struct error *error) {
    const struct subject *subject = sample->subject;
    const struct case_reference *reference = &sample->file->reference;
    struct call call;
    open_call(&call, sample);
    bool ok = make_call(reference, &call, &answer->ending, error) &&
              measure_drift(answer, sample, &call, backward, error);
    for (size_t i = 0; ok && i < subject->buffers.count; i++) {
        if (subject_is_output(&subject->buffers.items[i])) {
            take_buffer(answer, sample, i, &call.buffers[i]);
        }
    }
    if (ok && call.has_text && !answer->text) {
        answer->text = arena_string(&answer->arena, buffer_string(&call.text));
    }
    call_free(&call);
    if (!ok) {
        error_prefix(error, "input '%s': the reference '%s' ", sample->input->name,
                     reference->name);
        error_locate(error, subject->path, reference->place.line, reference->place.column);
    }
    return ok;
}

bool answer_create(struct answer *answer, struct sample *sample, double backward,
                   struct error *error) {
    const struct case_input *input = sample->input;
    *answer = (struct answer){.text = input->expected_text};
    answer->buffers =
        ARENA_NEW(&answer->arena, struct answer_buffer, sample->subject->buffers.count);
    if (input->expected) {
        return take_expected(answer, sample, error);
    }
    return input->expects_assert || sample->file->reference.kind == CASE_NO_REFERENCE ||
           ask_reference(answer, sample, backward, error);
}

void answer_free(struct answer *answer) {
    arena_free(&answer->arena);
    *answer = (struct answer){0};
}
