// The main job: every case through the pipeline. It returns results and writes no report.
#pragma once

#include "case/run/selection.h"
#include "engine/options.h"

// Loads case files in parallel into `files`, and checks that their names differ. The caller
// destroys those that are not NULL, either way.
bool run_load_cases(const char *const *paths, size_t count, struct pool *pool,
                    struct case_file **files, struct error *error);

// Fills a zeroed result, which the caller frees either way. Cases are judged in parallel, and the
// result does not depend on the order in which they end.
bool run_cases(struct case_file *const *files, size_t count, const struct run_options *options,
               struct run_result *result, struct error *error);
