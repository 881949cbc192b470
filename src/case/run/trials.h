// A case's inputs on the engine's bench.
#pragma once

#include "case/check/trial.h"
#include "engine/bench.h"

// Generates the input and calls the reference. The bench then owns the trial.
bool trials_add(struct bench *bench, const struct case_file *file, const struct case_input *input,
                struct tolerance tolerance, struct error *error);
// The same, by trial_attempt.
bool trials_attempt(struct bench *bench, const struct case_file *file,
                    const struct case_input *input, struct tolerance tolerance,
                    enum reference_ending *ending, struct error *error);

static inline const struct trial *trials_at(const struct bench *bench, size_t index) {
    return bench->inputs.items[index].oracle.context;
}
