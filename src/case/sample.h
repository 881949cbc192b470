// An input made concrete: its sizes, its data and its plan.
#pragma once

#include "base/buffer.h"
#include "case/plan.h"

struct sample_buffer {
    int64_t shape[CASE_MAX_RANK];
    int64_t strides[CASE_MAX_RANK];
    int64_t offset; // in its storage, in elements
    int64_t count;
    size_t storage_size; // in bytes; 0 for a buffer that lies in another's memory
    void *elements;      // unpacked and row-major; NULL where the role is `out` or `scratch`
    bool is_dense;       // row-major, with no gaps
    int64_t first_slot;  // the part of its storage that it spans, in elements
    int64_t end_slot;
};

// An i64 in memory that is to hold an address. The image has there the offset in bytes from the
// start of `target`: a backend adds that storage's address before the first launch, and subtracts
// it after the last.
struct sample_relocation {
    size_t storage;
    size_t offset; // in bytes
    size_t target;
};

struct sample {
    struct arena arena;
    const struct case_file *file;
    const struct case_input *input;
    struct sample_buffer *buffers; // one for each of the case's
    int64_t element_count;         // of them all, gaps included
    struct plan plan;
    LIST(struct sample_relocation) relocations;
};

// Fails if the input is outside the case's domain, or breaks what the kernel was specialised for.
// Runs no code that the case names. The caller frees the sample either way.
bool sample_create(struct sample *sample, const struct case_file *file,
                   const struct case_input *input, struct error *error);
void sample_free(struct sample *sample);

// Checks all of each input but its data, and the limits on all inputs together. It is quick, so
// that a bad last input is refused before any work is done on the first.
bool sample_check_inputs(const struct case_file *file, struct error *error);

// Where an element, numbered in row-major order, lies in its storage, in elements.
static inline int64_t sample_slot(const struct sample_buffer *buffer, int rank, int64_t index) {
    if (buffer->is_dense) {
        return buffer->offset + index;
    }
    int64_t slot = buffer->offset;
    for (int axis = rank - 1; axis >= 0; axis--) {
        slot += index % buffer->shape[axis] * buffer->strides[axis];
        index /= buffer->shape[axis];
    }
    return slot;
}

// Appends an element's name, such as "out[3, 17]".
void sample_name_element(const struct sample *sample, size_t buffer, int64_t index,
                         struct buffer *text);

// Whether two buffers have an element in common.
bool sample_buffers_overlap(const struct sample *sample, size_t a, size_t b);

// Works out `buffer + offset`, where `offset` counts elements and may be NULL. The error has no
// place.
bool sample_address(const struct sample *sample, size_t buffer, const struct expression *offset,
                    const struct bindings *bindings, struct plan_argument *address,
                    struct error *error);

// A param as the kernel receives it: rounded to the type of its arg, if it has a float one.
struct number sample_param(const struct sample *sample, const struct binding *param);
// That float type, or FORMAT_I64 for a param that is not rounded.
enum format sample_param_format(const struct case_file *file, const char *name);
