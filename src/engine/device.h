// Judging a table on the GPU, with the interpreter for what a GPU cannot see or cannot run.
#pragma once

#include "engine/bench.h"
#include "engine/table.h"

// Runs `job`, whose variant is zeroed, on every input.
bool device_run_original(struct bench *bench, const struct run_options *options,
                         struct cuda_job *job, struct error *error);

// Observes each live row on the GPU. Under `compile_only` it fills the cache instead, and takes the
// survivors from what the interpreter saw.
bool device_judge(struct table *table, const struct bench *bench, struct error *error);
