// What only a whole run can say of its waivers.
#pragma once

#include "result/result.h"

// Adds the remark to the case's stale waivers, unless it is there already.
void waivers_add_stale(struct arena *arena, struct case_result *result, struct remark remark);

// Calls each glob or comment stale that no case of the run needs, unless the run is partial.
void waivers_settle(struct run_result *run);
