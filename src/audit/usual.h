// What the usual kernel test would miss: one tile-aligned size, values between 0 and 1 where the
// domain allows, and rtol = atol = 1e-2.
#pragma once

#include "case/case.h"
#include "engine/options.h"

struct usual_test {
    bool was_run; // false if the case has no reference, or no such input accepts the original
    bool *misses; // for each mutant of the result: the case detects it, and the usual test does not
};

// `result` is the whole case's, on the interpreter. `misses` lives in `arena`.
bool usual_run(const struct case_file *file, const struct case_result *result,
               const struct run_options *options, struct arena *arena, struct usual_test *test,
               struct error *error);
