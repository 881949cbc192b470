#include "refs/ref.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

struct answer {
    struct tileref_buffer *buffer;
    int64_t count;
    const double *reals; // or, if NULL:
    const int64_t *integers;
    struct answer *next;
};

struct ref {
    struct tileref_call *call;
    struct answer *answers;
    jmp_buf abandon;
};

static void put_answers(const struct answer *answer) {
    for (; answer; answer = answer->next) {
        for (int64_t i = 0; i < answer->count; i++) {
            if (answer->reals) {
                tileref_put(answer->buffer, i, answer->reals[i]);
            } else {
                tileref_put_integer(answer->buffer, i, answer->integers[i]);
            }
        }
    }
}

void ref_run(struct tileref_call *call, void (*body)(struct ref *ref)) {
    struct ref ref = {.call = call};
    if (setjmp(ref.abandon) == 0) {
        body(&ref);
        put_answers(ref.answers);
    }
}

void ref_require(struct ref *ref, bool holds, const char *format, ...) {
    if (holds) {
        return;
    }
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ref->call->fail(ref->call, cause);
    longjmp(ref->abandon, 1);
}

// The caller ends the call from within any question that it is asked.
void ref_heed_stop(struct ref *ref) {
    ref_has(ref, "");
}

bool ref_has(struct ref *ref, const char *name) {
    return ref->call->has(ref->call, name);
}

double ref_real(struct ref *ref, const char *name) {
    ref_require(ref, ref_has(ref, name), "it needs the param '%s'", name);
    return tileref_real(ref->call, name);
}

double ref_real_or(struct ref *ref, const char *name, double otherwise) {
    return ref_has(ref, name) ? tileref_real(ref->call, name) : otherwise;
}

int64_t ref_integer(struct ref *ref, const char *name) {
    ref_require(ref, ref_has(ref, name), "it needs the param '%s'", name);
    return tileref_integer(ref->call, name);
}

int64_t ref_between(struct ref *ref, const char *name, int64_t low, int64_t high) {
    int64_t value = ref_integer(ref, name);
    ref_require(ref, low <= value && value <= high,
                "'%s' is %" PRId64 ", and must be from %" PRId64 " to %" PRId64, name, value, low,
                high);
    return value;
}

int64_t ref_size(struct ref *ref, const char *name) {
    return ref_between(ref, name, 0, REF_MAX_ELEMENTS);
}

int64_t ref_positive(struct ref *ref, const char *name) {
    return ref_between(ref, name, 1, REF_MAX_ELEMENTS);
}

int64_t ref_rounds(struct ref *ref, const char *name) {
    return ref_between(ref, name, 0, REF_MAX_ROUNDS);
}

bool ref_flag(struct ref *ref, const char *name) {
    return ref_has(ref, name) && ref_between(ref, name, 0, 1);
}

int64_t ref_share(struct ref *ref, int64_t whole, const char *name) {
    int64_t parts = ref_positive(ref, name);
    ref_require(ref, whole > 0 && whole % parts == 0,
                "%" PRId64 " is not a positive multiple of '%s', which is %" PRId64, whole, name,
                parts);
    return whole / parts;
}

struct tileref_buffer *ref_buffer(struct ref *ref, int index) {
    ref_require(ref, index < ref->call->buffer_count,
                "it needs at least %d buffers, and the case has %d", index + 1,
                ref->call->buffer_count);
    return tileref_arg(ref->call, index);
}

double ref_round(struct ref *ref, const char *type, double value) {
    return ref->call->round(ref->call, type, value);
}

double ref_round_as(struct ref *ref, int index, double value) {
    const struct tileref_buffer *buffer = ref_buffer(ref, index);
    ref_require(ref, !buffer->integers, "'%s' must hold floats", buffer->name);
    return ref_round(ref, buffer->type, value);
}

void ref_print(struct ref *ref, const char *text) {
    ref->call->print(ref->call, text);
}

// An empty axis counts as 1 against the limit, so that the loops over the others stay short.
int64_t ref_count(struct ref *ref, const int64_t *shape, size_t rank) {
    int64_t count = 1;
    bool is_empty = false;
    for (size_t axis = 0; axis < rank; axis++) {
        ref_require(ref, shape[axis] >= 0, "the params make a size negative");
        ref_require(ref, shape[axis] <= REF_MAX_ELEMENTS / count,
                    "the params ask for an array of more than %d elements", REF_MAX_ELEMENTS);
        is_empty |= shape[axis] == 0;
        count *= shape[axis] == 0 ? 1 : shape[axis];
    }
    return is_empty ? 0 : count;
}

void *ref_allocate(struct ref *ref, int64_t count, size_t size) {
    void *memory = ref->call->scratch(ref->call, count > 0 ? count : 1, size);
    ref_require(ref, memory != NULL, "there is no memory for %" PRId64 " elements", count);
    return memory;
}

static struct tileref_buffer *buffer_holding(struct ref *ref, int index, int64_t count) {
    struct tileref_buffer *buffer = ref_buffer(ref, index);
    ref_require(ref, count <= buffer->count,
                "'%s' has %" PRId64 " elements, and the params ask for %" PRId64, buffer->name,
                buffer->count, count);
    return buffer;
}

static void add_answer(struct ref *ref, struct answer answer) {
    answer.next = ref->answers;
    ref->answers = ref_allocate(ref, 1, sizeof answer);
    *ref->answers = answer;
}

double *ref_reals(struct ref *ref, int index, enum ref_access access, int64_t count) {
    struct tileref_buffer *buffer = buffer_holding(ref, index, count);
    double *array = ref_allocate(ref, count, sizeof *array);
    for (int64_t i = 0; (access & REF_IN) && i < count; i++) {
        array[i] = tileref_get(buffer, i);
    }
    if (access & REF_OUT) {
        add_answer(ref, (struct answer){.buffer = buffer, .count = count, .reals = array});
    }
    return array;
}

int64_t *ref_integers(struct ref *ref, int index, enum ref_access access, int64_t count) {
    struct tileref_buffer *buffer = buffer_holding(ref, index, count);
    ref_require(ref, !(access & REF_IN) || !buffer->reals, "'%s' must hold integers", buffer->name);
    int64_t *array = ref_allocate(ref, count, sizeof *array);
    for (int64_t i = 0; (access & REF_IN) && i < count; i++) {
        array[i] = tileref_get_integer(buffer, i);
    }
    if (access & REF_OUT) {
        add_answer(ref, (struct answer){.buffer = buffer, .count = count, .integers = array});
    }
    return array;
}

void ref_put(struct ref *ref, int index, int64_t element, double value) {
    tileref_put(buffer_holding(ref, index, element + 1), element, value);
}

void ref_put_integer(struct ref *ref, int index, int64_t element, int64_t value) {
    tileref_put_integer(buffer_holding(ref, index, element + 1), element, value);
}
