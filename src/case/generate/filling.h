// One run of a generator.
#pragma once

#include "base/random.h"
#include "case/generate/sample.h"

struct filling {
    const struct generator *generator;
    struct sample *sample;
    size_t buffer;
    const struct sample_buffer *sized;
    int rank;
    int64_t row; // the length of one
    struct element_type type;
    struct random random;
    struct number step; // 0 if there is none
    void *elements;
    bool *is_given;
    struct error *error; // has no place yet
};

bool filling_evaluate(struct filling *filling, const struct expression *expression,
                      struct number *value);
bool filling_put(struct filling *filling, int64_t index, struct number value);
struct number filling_get(const struct filling *filling, int64_t index);
