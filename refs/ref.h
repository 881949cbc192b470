// What a built-in reference is written with: checked params, and buffers as plain arrays. Any
// function here may end the call with a cause instead of returning, so a reference has no error
// paths. All memory belongs to the call.
//
// The comment on a reference starts with its buffers in order and their shapes, inputs before
// "->" and outputs after it, then any param that is not in a shape. "(inout)" marks a buffer that
// is read and written. A buffer may be longer than its shape says, and its tail is then kept.
#pragma once

#include "refs/builtin.h"

enum {
    REF_MAX_ELEMENTS = 1 << 28, // of a size, and of an array
    REF_MAX_ROUNDS = 1 << 20,   // of a loop that no buffer bounds
    REF_LANES = 128,            // of a block, in the references that count in `blocks`
};

struct ref;

void ref_run(struct tileref_call *call, void (*body)(struct ref *ref));

// Defines the tileref_reference NAME. A body that uses `ref` follows.
#define REFERENCE(name)                                                                            \
    static void name##_body(struct ref *ref);                                                      \
    static void name(struct tileref_call *call) {                                                  \
        ref_run(call, name##_body);                                                                \
    }                                                                                              \
    static void name##_body(struct ref *ref)

__attribute__((format(printf, 3, 4))) void ref_require(struct ref *ref, bool holds,
                                                       const char *format, ...);

// A loop whose time grows faster than the buffers calls this, or rounds, so that a stop can end it.
void ref_heed_stop(struct ref *ref);

bool ref_has(struct ref *ref, const char *name);
double ref_real(struct ref *ref, const char *name);
double ref_real_or(struct ref *ref, const char *name, double otherwise);
int64_t ref_integer(struct ref *ref, const char *name);
int64_t ref_between(struct ref *ref, const char *name, int64_t low, int64_t high);
int64_t ref_size(struct ref *ref, const char *name);     // 0 to REF_MAX_ELEMENTS
int64_t ref_positive(struct ref *ref, const char *name); // 1 to REF_MAX_ELEMENTS
int64_t ref_rounds(struct ref *ref, const char *name);   // 0 to REF_MAX_ROUNDS
bool ref_flag(struct ref *ref, const char *name);        // 0 or 1, and 0 if it is left out
// `whole` divided by the param `name`, which must divide it.
int64_t ref_share(struct ref *ref, int64_t whole, const char *name);

struct tileref_buffer *ref_buffer(struct ref *ref, int index);
// Rounds to nearest even in a float type, named or that of a buffer.
double ref_round(struct ref *ref, const char *type, double value);
double ref_round_as(struct ref *ref, int index, double value);
void ref_print(struct ref *ref, const char *text);

enum ref_access {
    REF_IN = 1,  // the array starts as a copy of the buffer's front; without this, as zeros
    REF_OUT = 2, // all of the array is put when the reference returns
    REF_INOUT = REF_IN | REF_OUT,
};

int64_t ref_count(struct ref *ref, const int64_t *shape, size_t rank);
double *ref_reals(struct ref *ref, int index, enum ref_access access, int64_t count);
int64_t *ref_integers(struct ref *ref, int index, enum ref_access access, int64_t count);
void *ref_allocate(struct ref *ref, int64_t count, size_t size);

// Each of these takes a shape as its last arguments.
#define REF_COUNT(ref, ...)                                                                        \
    ref_count(ref, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))
#define ref_in(ref, index, ...) ref_reals(ref, index, REF_IN, REF_COUNT(ref, __VA_ARGS__))
#define ref_out(ref, index, ...) ref_reals(ref, index, REF_OUT, REF_COUNT(ref, __VA_ARGS__))
#define ref_inout(ref, index, ...) ref_reals(ref, index, REF_INOUT, REF_COUNT(ref, __VA_ARGS__))
#define ref_int_in(ref, index, ...) ref_integers(ref, index, REF_IN, REF_COUNT(ref, __VA_ARGS__))
#define ref_int_out(ref, index, ...) ref_integers(ref, index, REF_OUT, REF_COUNT(ref, __VA_ARGS__))
#define ref_int_inout(ref, index, ...)                                                             \
    ref_integers(ref, index, REF_INOUT, REF_COUNT(ref, __VA_ARGS__))
#define ref_scratch(ref, ...)                                                                      \
    ((double *)ref_allocate(ref, REF_COUNT(ref, __VA_ARGS__), sizeof(double)))

// For an answer with gaps, which the kernel must leave alone.
void ref_put(struct ref *ref, int index, int64_t element, double value);
void ref_put_integer(struct ref *ref, int index, int64_t element, int64_t value);

static inline int64_t ref_cdiv(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

// The low `bits` bits, read as two's complement.
static inline int64_t ref_wrap(uint64_t value, int bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

// Where lane `i` of an input[blocks, 128] lies in one segment of an output[blocks, segments, 128].
static inline int64_t ref_segment(int64_t i, int segment, int segments) {
    return (i / REF_LANES * segments + segment) * REF_LANES + i % REF_LANES;
}
