#include "case/reference/answer.h"

#include "case/generate/generator.h"
#include "case/reference/call.h"
#include "case/reference/server.h"
#include "numeric/codec.h"
#include "refs/builtin.h"

#include <math.h>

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

static bool ask_reference(struct answer *answer, const struct sample *sample, struct error *error) {
    const struct subject *subject = sample->subject;
    const struct case_reference *reference = &sample->file->reference;
    struct call call;
    call_create(&call, subject->buffers.count);
    call.stop = sample->file->stop;
    LIST_EACH (param, sample->input->params) {
        LIST_ADD(&call.arena, call.params,
                 (struct binding){param->name, sample_param(sample, param)});
    }
    for (size_t i = 0; i < subject->buffers.count; i++) {
        pass_buffer(&call, sample, i);
    }
    bool ok = stop_check(call.stop, error);
    if (ok && reference->kind == CASE_BUILTIN) {
        ok = call_run(&call, reference->builtin->function) ||
             error_set(error, ERROR_INPUT, "%s", buffer_string(&call.failure));
        // A built-in one fails only on an input that does not suit it, as with an index in the
        // data.
        answer->ending = REFERENCE_REFUSED;
    } else if (ok) {
        ok = server_call(reference, &call, error);
        answer->ending = call.ending;
    }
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

bool answer_create(struct answer *answer, struct sample *sample, struct error *error) {
    const struct case_input *input = sample->input;
    *answer = (struct answer){.text = input->expected_text};
    answer->buffers =
        ARENA_NEW(&answer->arena, struct answer_buffer, sample->subject->buffers.count);
    if (input->expected) {
        return take_expected(answer, sample, error);
    }
    return input->expects_assert || sample->file->reference.kind == CASE_NO_REFERENCE ||
           ask_reference(answer, sample, error);
}

void answer_free(struct answer *answer) {
    arena_free(&answer->arena);
    *answer = (struct answer){0};
}
