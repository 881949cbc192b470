// A mutant that leaves the same bytes as the original, in every launch of a test, passes that test.
// So one run of a test with the original can speak for many mutants, if each of its launches is
// also made with them.
#pragma once

#include "engine/schedule/log.h"
#include "launch/run.h"

struct replay {
    struct launch_log *logs; // one for each mutant
    size_t count;
    bool meets_poison; // is set if the original may, as a log says it
};

// Makes the launch with each mutant, adds what that showed to its log, and then does as launch_run
// does for the original. If a mutant ends CUDA for the process, the result is its own.
bool replay_compare(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                    struct replay *replay, struct launch_result *result, struct error *error);

// The same, but it examines each mutant.
bool replay_examine(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                    struct replay *replay, struct launch_result *result, struct error *error);
