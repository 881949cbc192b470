// Judging a case on the GPU, with the interpreter for what a GPU cannot see or cannot run.
#pragma once

#include "case/run/docket.h"

// Runs `job`, whose variant is zeroed, on every input.
bool device_run_original(const struct bench *bench, const struct run_options *options,
                         struct cuda_job *job, struct error *error);

// Gives each live entrant its `cuda` verdict. Under `compile_only` it fills the cache instead, and
// takes the survivors from the `cpu` verdicts.
bool device_judge(struct docket *docket, struct error *error);
