// One case, from its inputs to its verdicts.
#pragma once

#include "case/case.h"
#include "engine/options.h"

// Fills a zeroed result, which the caller frees either way. A rejected original is a result, not an
// error. `tool` is the hash of this program, for the verdict cache.
bool pipeline_run_case(const struct case_file *file, const struct run_options *options,
                       struct mutant_share share, struct hash tool, struct case_result *result,
                       struct error *error);
