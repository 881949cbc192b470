// What a kernel must do on one input, according to `expect` or to the case's reference.
#pragma once

#include "case/generate/sample.h"

struct answer_buffer {
    void *elements; // unpacked and row-major, rounded to the buffer's type
    bool *is_put;   // whether each element must be written; NULL if none may be
};

struct answer {
    struct arena arena;
    struct answer_buffer *buffers; // one for each of the case's
    const char *text;              // what the kernel must print; NULL if that is not judged
    enum reference_ending ending;  // if there is no answer
};

// Runs the code that the case names. The caller frees the answer either way.
bool answer_create(struct answer *answer, struct sample *sample, struct error *error);
void answer_free(struct answer *answer);
