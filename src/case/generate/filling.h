// The state of one generator while it fills the elements of one buffer.
#pragma once

#include "base/random.h"
#include "case/generate/sample.h"

struct filling {
    const struct generator *generator;
    struct sample *sample;
    const struct sample_buffer *sized;
    struct element_type type;
    struct random random;
    struct number step; // 0 if there is none
    void *elements;
    bool *is_given;      // see generator_run
    struct error *error; // has no place yet
};

static inline bool filling_evaluate(struct filling *filling, const struct expression *expression,
                                    struct number *value) {
    return expression_evaluate(expression, &filling->sample->input->params, value, filling->error);
}

// Fails if the buffer's type has no such value, or once the case is stopped.
static inline bool filling_put(struct filling *filling, int64_t index, struct number value) {
    uint64_t bits = 0;
    bool ok = element_bits(filling->type, value, &bits, filling->error);
    format_store(filling->type.format, filling->elements, (size_t)index, bits);
    return ok && stop_check(filling->sample->file->stop, filling->error);
}

static inline struct number filling_get(const struct filling *filling, int64_t index) {
    return element_value(filling->type,
                         format_load(filling->type.format, filling->elements, (size_t)index));
}
