// The original runs first. Unless every input accepts it, no mutant is judged.
#pragma once

#include "case/run/trials.h"
#include "engine/table.h"

// One case on its way through the pipeline.
struct case_state {
    const struct case_file *file;
    const struct run_options *options;
    struct case_result *result;
    struct bench bench;
    struct table table;
};

// Generates the selected inputs and calls the reference on each.
bool originals_prepare(struct case_state *state, struct error *error);

// Sets the result's `original`, its warnings and the control's verdict.
bool originals_judge(struct case_state *state, struct error *error);
