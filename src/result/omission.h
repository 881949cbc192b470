// What a run left out.
#pragma once

#include "result/result.h"

// Adds to the run's `left_out`, unless it is there already. The strings must outlast the run.
void omission_add(struct run_result *run, struct omission omission);

// Adds an entry if one of the run's options replaced a rule of its cases.
void omission_add_overrides(struct run_result *run);

// All that reports list: the run's `left_out`, then each case that was not run or not finished.
// The tally sees the latter in the cases themselves.
omission_list omission_list_all(struct arena *arena, const struct run_result *run);
