// An input made concrete: its sizes, its data and its plan.
#pragma once

#include "case/plan.h"

struct sample_buffer {
    int64_t shape[CASE_MAX_RANK];
    int64_t strides[CASE_MAX_RANK];
    int64_t offset; // in its storage, in elements
    int64_t count;
    size_t storage_size; // in bytes; 0 for a buffer that lies in another's memory
    void *elements;      // unpacked and row-major; NULL where the role is `out` or `scratch`
};

struct sample {
    struct arena arena;
    const struct case_file *file;
    const struct case_input *input;
    struct sample_buffer *buffers; // one for each of the case's
    struct plan plan;
};

// Fails if the input is outside the case's domain, or breaks what the kernel was specialised for.
// Runs no code that the case names. The caller frees the sample either way.
bool sample_create(struct sample *sample, const struct case_file *file,
                   const struct case_input *input, struct error *error);
void sample_free(struct sample *sample);
