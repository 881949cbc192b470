// Writing a reference: the function that says what a kernel must compute. This header depends on
// nothing, and a reference library links against nothing.
//
//     void scale(struct tileref_call *call) {
//         struct tileref_buffer *x = tileref_arg(call, 0);
//         struct tileref_buffer *out = tileref_arg(call, 1);
//         int64_t n = tileref_integer(call, "n");
//         double factor = tileref_real(call, "factor");
//         for (int64_t i = 0; i < n; i++) {
//             tileref_put(out, i, factor * tileref_get(x, i));
//         }
//     }
//
// Reads always see a buffer as it was before the kernel ran, so an in-place answer needs no copy.
// An element that is never put must be left alone by the kernel. A mistake, such as an index out
// of range or a missing param, ends the call at once, by longjmp, and is reported as an error. So
// take memory from `scratch`, and make these calls only from the thread that was called.
#ifndef TILEREF_REFERENCE_H
#define TILEREF_REFERENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct tileref_call;

// Elements are numbered in row-major order of `shape`, whatever the strides in memory. Later
// releases may add fields at the end.
struct tileref_buffer {
    struct tileref_call *call;
    const char *name;
    const char *type; // as Tile IR spells it, or u8 to u64
    int rank;
    const int64_t *shape;
    int64_t count;

    // Use the functions below for these.
    const double *reals;     // NULL in an integer buffer
    const int64_t *integers; // NULL in a float buffer
    double *new_reals;
    int64_t *new_integers;
    bool *is_put; // NULL if the kernel must not write this buffer
};

// Later releases may add fields at the end.
struct tileref_call {
    int buffer_count;
    struct tileref_buffer *(*buffer)(struct tileref_call *call, int index);
    int64_t (*integer)(struct tileref_call *call, const char *name);
    double (*real)(struct tileref_call *call, const char *name);
    // Whether the case has that param.
    bool (*has)(struct tileref_call *call, const char *name);
    // Rounds to nearest even in the float type of that name.
    double (*round)(struct tileref_call *call, const char *type, double value);
    // Zeroed memory that lasts until the call returns.
    void *(*scratch)(struct tileref_call *call, int64_t count, size_t size);
    // Adds to the text that the kernel must print.
    void (*print)(struct tileref_call *call, const char *text);
    // Says that there is no answer for this input. It ends the call.
    void (*fail)(struct tileref_call *call, const char *cause);
    void (*bad_index)(const struct tileref_buffer *buffer, int64_t index, bool is_put);
};

typedef void tileref_reference(struct tileref_call *call);

// The case's buffers in order, without its scalars.
static inline struct tileref_buffer *tileref_arg(struct tileref_call *call, int index) {
    return call->buffer(call, index);
}

static inline int64_t tileref_integer(struct tileref_call *call, const char *name) {
    return call->integer(call, name);
}

// A param that the kernel receives as an argument has been rounded to that argument's type.
static inline double tileref_real(struct tileref_call *call, const char *name) {
    return call->real(call, name);
}

static inline bool tileref_can_get(const struct tileref_buffer *buffer, int64_t index) {
    if (index < 0 || index >= buffer->count) {
        buffer->call->bad_index(buffer, index, false);
        return false;
    }
    return true;
}

static inline double tileref_get(const struct tileref_buffer *buffer, int64_t index) {
    if (!tileref_can_get(buffer, index)) {
        return 0;
    }
    return buffer->reals ? buffer->reals[index] : (double)buffer->integers[index];
}

// A float that no int64_t holds reads as 0.
static inline int64_t tileref_whole(double value) {
    return value >= -9223372036854775808.0 && value < 9223372036854775808.0 ? (int64_t)value : 0;
}

static inline int64_t tileref_get_integer(const struct tileref_buffer *buffer, int64_t index) {
    if (!tileref_can_get(buffer, index)) {
        return 0;
    }
    return buffer->integers ? buffer->integers[index] : tileref_whole(buffer->reals[index]);
}

static inline bool tileref_begin_put(struct tileref_buffer *buffer, int64_t index) {
    if (index < 0 || index >= buffer->count || !buffer->is_put) {
        buffer->call->bad_index(buffer, index, true);
        return false;
    }
    buffer->is_put[index] = true;
    return true;
}

// The judge rounds a float to the buffer's type, to nearest even, and wraps an integer.
static inline void tileref_put(struct tileref_buffer *buffer, int64_t index, double value) {
    if (!tileref_begin_put(buffer, index)) {
        return;
    }
    if (buffer->reals) {
        buffer->new_reals[index] = value;
    } else {
        buffer->new_integers[index] = tileref_whole(value);
    }
}

static inline void tileref_put_integer(struct tileref_buffer *buffer, int64_t index,
                                       int64_t value) {
    if (!tileref_begin_put(buffer, index)) {
        return;
    }
    if (buffer->reals) {
        buffer->new_reals[index] = (double)value;
    } else {
        buffer->new_integers[index] = value;
    }
}

#ifdef __cplusplus
}
#endif

#endif
