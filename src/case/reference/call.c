#include "case/reference/call.h"

#include "base/suggest.h"
#include "numeric/codec.h"

#include <inttypes.h>
#include <math.h>

static const size_t max_scratch_bytes = (size_t)1 << 31;

// Records the failure and jumps out of the reference, back to call_run. If it went on, it might
// divide by a size of 0 or write through NULL.
__attribute__((format(printf, 2, 3))) static _Noreturn void abandon(struct tileref_call *interface,
                                                                    const char *format, ...) {
    struct call *call = (struct call *)interface;
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&call->failure, format, arguments);
    va_end(arguments);
    longjmp(call->escape, 1);
}

// A built-in reference runs in this process, and calls back now and then so that it can be ended.
static void heed_stop(struct tileref_call *interface) {
    if (stop_is_set(((struct call *)interface)->stop)) {
        abandon(interface, "was stopped");
    }
}

static struct tileref_buffer *get_buffer(struct tileref_call *interface, int index) {
    if (index < 0 || index >= interface->buffer_count) {
        abandon(interface, "asks for buffer %d, counting from 0, but the case has %d", index,
                interface->buffer_count);
    }
    return &((struct call *)interface)->buffers[index];
}

static bool has_param(struct tileref_call *interface, const char *name) {
    heed_stop(interface);
    return bindings_find(&((struct call *)interface)->params, name);
}

static struct number get_param(struct tileref_call *interface, const char *name) {
    const struct bindings *params = &((struct call *)interface)->params;
    const struct number *value = bindings_find(params, name);
    if (!value) {
        struct suggestion suggestion = {.typed = name};
        SUGGEST_OFFER_ALL(&suggestion, *params);
        abandon(interface, "needs the param '%s', which the case lacks%s", name, suggestion.text);
    }
    return *value;
}

static int64_t get_integer(struct tileref_call *interface, const char *name) {
    struct number value = get_param(interface, name);
    if (number_is_integer(value)) {
        return value.integer;
    }
    if (!(fabs(value.real) < 0x1p63) || value.real != floor(value.real)) {
        abandon(interface, "needs an integer for '%s', not %s", name, number_text(value).text);
    }
    return (int64_t)value.real;
}

static double get_real(struct tileref_call *interface, const char *name) {
    return number_real(get_param(interface, name));
}

static double round_to(struct tileref_call *interface, const char *name, double value) {
    enum format format = FORMAT_I1;
    heed_stop(interface);
    if (!format_find(name, &format) || !format_is_float(format)) {
        abandon(interface, "rounds to '%s', which is not a float type", name);
    }
    return codec_round(format, value, ROUND_NEAREST_EVEN);
}

static void *get_scratch(struct tileref_call *interface, int64_t count, size_t size) {
    heed_stop(interface);
    if (count < 0 || (size > 0 && (size_t)count > max_scratch_bytes / size)) {
        abandon(interface, "asks for %" PRId64 " items of scratch; the limit is %zu bytes", count,
                max_scratch_bytes);
    }
    return arena_alloc(&((struct call *)interface)->arena, (size_t)count, size);
}

static void add_text(struct tileref_call *interface, const char *text) {
    struct call *call = (struct call *)interface;
    call->has_text = true;
    buffer_text(&call->text, text);
}

static void give_up(struct tileref_call *interface, const char *cause) {
    ((struct call *)interface)->ending = REFERENCE_REFUSED;
    abandon(interface, "failed: %s", cause);
}

static void refuse_index(const struct tileref_buffer *buffer, int64_t index, bool is_put) {
    if (is_put && !buffer->is_put) {
        abandon(buffer->call, "writes '%s', whose role is 'in'", buffer->name);
    }
    abandon(buffer->call, "%s element %" PRId64 " of '%s', which has %" PRId64,
            is_put ? "writes" : "reads", index, buffer->name, buffer->count);
}

void call_create(struct call *call, size_t buffer_count) {
    *call = (struct call){.interface = {
                              .buffer_count = (int)buffer_count,
                              .buffer = get_buffer,
                              .integer = get_integer,
                              .real = get_real,
                              .has = has_param,
                              .round = round_to,
                              .scratch = get_scratch,
                              .print = add_text,
                              .fail = give_up,
                              .bad_index = refuse_index,
                          }};
    call->buffers = ARENA_NEW(&call->arena, struct tileref_buffer, buffer_count);
    call->roles = ARENA_NEW(&call->arena, enum subject_role, buffer_count);
}

void call_free(struct call *call) {
    buffer_free(&call->text);
    buffer_free(&call->failure);
    arena_free(&call->arena);
}

void *call_declare(struct call *call, size_t index, const char *name, struct element_type type,
                   enum subject_role role, int rank, const int64_t *shape) {
    struct tileref_buffer *buffer = &call->buffers[index];
    *buffer = (struct tileref_buffer){
        .call = &call->interface,
        .name = name,
        .type = element_type_name(type),
        .rank = rank,
        .shape = shape,
        .count = 1,
    };
    call->roles[index] = role;
    for (int axis = rank - 1; axis >= 0; axis--) {
        buffer->count *= shape[axis];
    }
    // One more, so that an empty buffer has arrays too.
    size_t count = (size_t)buffer->count + 1;
    void *before = ARENA_NEW(&call->arena, int64_t, count);
    void *after = role == ROLE_IN ? NULL : ARENA_NEW(&call->arena, int64_t, count);
    buffer->is_put = role == ROLE_IN ? NULL : ARENA_NEW(&call->arena, bool, count);
    if (format_is_float(type.format)) {
        buffer->reals = before;
        buffer->new_reals = after;
    } else {
        buffer->integers = before;
        buffer->new_integers = after;
    }
    return before;
}

bool call_run(struct call *call, tileref_reference *reference) {
    if (setjmp(call->escape) != 0) {
        return false;
    }
    reference(&call->interface);
    return true;
}
