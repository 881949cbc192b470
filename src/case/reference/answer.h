// What a kernel must do on one input, according to `expect` or to the case's reference.
#pragma once

#include "case/generate/sample.h"

struct answer_buffer {
    void *elements; // unpacked and row-major, rounded to the buffer's type
    bool *is_put;   // whether each element must be written; NULL if none may be
    double drift;   // the most that an element moves when the inputs do; see answer_create
};

struct answer {
    struct arena arena;
    struct answer_buffer *buffers; // one for each of the case's
    const char *text;              // what the kernel must print; NULL if that is not judged
    enum reference_ending ending;  // if there is no answer
};

// Runs the code that the case names. Unless `backward` is 0, it runs it again with each float of
// the inputs moved by up to that fraction, which gives each drift. The caller frees the answer
// either way.
bool answer_create(struct answer *answer, struct sample *sample, double backward,
                   struct error *error);
void answer_free(struct answer *answer);
