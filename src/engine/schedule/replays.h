// What a replay says of its mutants. launch/replay.h says what one is.
#pragma once

#include "engine/schedule/state.h"

// `log` is the original's, and `replays` has one for each of the worker's tasks.
void replays_record(struct tileref_schedule *schedule, struct worker *worker,
                    const struct tileref_result *result, const struct launch_log *log,
                    const struct launch_log *replays);
