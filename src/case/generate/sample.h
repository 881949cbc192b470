// A sample is one input of a case made concrete: the sizes of its buffers, their data, and the plan
// of its launches. A storage is one block of memory, which a buffer shares with its aliases, and a
// slot is a position in a storage, counted in elements.
#pragma once

#include "base/buffer.h"
#include "case/case.h"
#include "exec/memory/workload.h"

struct sample_buffer {
    const struct subject_buffer *declared;
    int64_t shape[SUBJECT_MAX_RANK];
    int64_t strides[SUBJECT_MAX_RANK];
    int64_t offset; // in its storage, in elements
    int64_t count;
    int64_t row;         // the length of the last axis
    size_t storage_size; // in bytes; 0 for a buffer that lies in another's memory
    void *elements;      // unpacked and row-major; NULL where the role is `out` or `scratch`
    bool is_dense;       // row-major, with no gaps
    int64_t first_slot;  // the part of its storage that it spans, in elements
    int64_t end_slot;
};

struct sample {
    struct arena arena;
    const struct case_file *file;
    const struct subject *subject; // the file's
    const struct case_input *input;
    struct sample_buffer *buffers; // one for each of the case's
    int64_t element_count;         // of them all, gaps included
    struct plan plan;
    relocation_list relocations;
};

// Long loops then end early, and trial_attempt discards what they made.
static inline bool sample_is_stopped(const struct sample *sample) {
    return stop_is_set(sample->file->stop);
}

void sample_free(struct sample *sample);

// Whether a size or an offset is within the limit on elements, so that products cannot overflow.
static inline bool sample_is_small(int64_t amount) {
    return amount >= -CASE_MAX_ELEMENTS && amount <= CASE_MAX_ELEMENTS;
}

// Where an element, numbered in row-major order, lies in its storage, in elements.
static inline int64_t sample_slot(const struct sample_buffer *buffer, int64_t index) {
    if (buffer->is_dense) {
        return buffer->offset + index;
    }
    int64_t slot = buffer->offset;
    for (int axis = buffer->declared->rank - 1; axis >= 0; axis--) {
        slot += index % buffer->shape[axis] * buffer->strides[axis];
        index /= buffer->shape[axis];
    }
    return slot;
}

// Whether its last two axes have one size.
static inline bool sample_is_square(const struct sample_buffer *buffer) {
    return buffer->declared->rank >= 2 && buffer->shape[buffer->declared->rank - 2] == buffer->row;
}

// An element of a buffer that has data, numbered in row-major order.
static inline uint64_t sample_bits(const struct sample_buffer *buffer, int64_t index) {
    return format_load(buffer->declared->format, buffer->elements, (size_t)index);
}

static inline struct number sample_value(const struct sample_buffer *buffer, int64_t index) {
    return element_value(subject_element_type(buffer->declared), sample_bits(buffer, index));
}

// Appends an element's name, such as "out[3, 17]".
void sample_name_element(const struct sample_buffer *buffer, int64_t index, struct buffer *text);

// Whether two of its elements may lie in one slot. Axes that interleave count as doing so.
bool sample_overlaps_itself(const struct sample_buffer *buffer);

// Whether two buffers have an element in common.
bool sample_buffers_overlap(const struct sample_buffer *a, const struct sample_buffer *b);

// Works out `buffer + offset`, where `offset` counts elements and may be NULL. The error has no
// place.
bool sample_address(const struct sample *sample, size_t buffer, const struct expression *offset,
                    const struct bindings *bindings, struct plan_argument *address,
                    struct error *error);

// A param as the kernel receives it: rounded to the type of its arg, if it has a float one.
struct number sample_param(const struct sample *sample, const struct binding *param);
// That float type, or FORMAT_I64 for a param that is not rounded.
enum format sample_param_format(const struct subject *subject, const char *name);

// Memory before the first launch, with a storage for each buffer: inputs in place, and poison in
// every other byte.
void sample_make_image(struct image *image, const struct sample *sample);
// Copies a buffer out: unpacked and row-major, `count * format_size` bytes.
void sample_read_buffer(const struct image *image, const struct sample *sample, size_t buffer,
                        void *elements);
