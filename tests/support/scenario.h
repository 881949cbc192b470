// A case made from two strings, in a temporary folder. Each function fails the test on an error.
#pragma once

#include "case/check/trial.h"
#include "engine/bench.h"

// Writes `kernel` as kernel.mlir and `yaml` as case.yaml, and loads that. The lines "version: 1"
// and "kernel: kernel.mlir" are added at the end of a `yaml` that lacks them. The caller destroys
// it.
struct case_file *scenario_load(const char *kernel, const char *yaml);
// The same in a folder that may hold other files, and NULL on an error.
struct case_file *scenario_try(const char *folder, const char *kernel, const char *yaml,
                               struct error *error);

// The trial of one of the case's inputs, at the case's tolerance. The caller destroys it.
struct trial *scenario_trial(const struct case_file *file, size_t input);

// Runs the original on every input of the case. The caller closes the bench.
void scenario_open_bench(struct bench *bench, const struct case_file *file);
