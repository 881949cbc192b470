// One call of a reference: the host's side of <tileref/reference.h>.
#pragma once

#include "base/buffer.h"
#include "case/case.h"

#include <setjmp.h>
#include <tileref/reference.h>

// It points into itself, so it must not be moved.
struct call {
    struct tileref_call interface; // first, so that a callback finds the rest
    struct arena arena;
    struct bindings params;
    struct tileref_buffer *buffers;
    enum subject_role *roles;
    bool has_text;
    struct buffer text;
    struct buffer failure;        // empty while all is well
    enum reference_ending ending; // if it is not
    const atomic_bool *stop;      // once set, the call fails; may be NULL
    jmp_buf escape;
};

void call_create(struct call *call, size_t buffer_count);
void call_free(struct call *call);

// Gives a buffer its name, type and shape, and returns its values for the caller to fill: doubles
// in a float buffer, else int64_t.
void *call_declare(struct call *call, size_t index, const char *name, struct element_type type,
                   enum subject_role role, int rank, const int64_t *shape);

// False if the reference failed or made a mistake, which ends it at once.
bool call_run(struct call *call, tileref_reference *reference);

// Either kind of value takes 8 bytes.
static inline const void *call_old_values(const struct tileref_buffer *buffer) {
    return buffer->reals ? (const void *)buffer->reals : buffer->integers;
}

static inline void *call_new_values(const struct tileref_buffer *buffer) {
    return buffer->reals ? (void *)buffer->new_reals : buffer->new_integers;
}
