// Judging tables by tests that only the caller can run. The caller pulls a job for each of its
// workers, runs that test, and records what came of it. The order of work, the controls that make a
// failure a kill, and the budget are decided here. tileref.h declares the rest of its functions.
#pragma once

#include "engine/table.h"

#include <tileref/tileref.h>

// What the launches of one run of a test showed. It may be copied between processes.
struct launch_log {
    size_t launches;   // of the mutant; or of the original, in a control
    size_t calls;      // of the function, in any specialisation
    bool differs;      // the original was to see other bytes than in the ordinary run
    bool has_hung;     // the caller ended it, by the job's terms
    size_t examined;   // the launches that were looked at, to any avail or not
    enum finding trap; // how the mutant first ended, where the original finishes
    struct incident trap_evidence;
    struct diagnosis diagnosis;
};

// The tables must be built, and outlast the schedule. `seconds` is the budget, or 0 for none.
struct tileref_schedule *schedule_create(struct table *const *tables, size_t table_count,
                                         const struct tileref_use *uses, size_t use_count,
                                         size_t workers, double seconds);
// As tileref_schedule_use_cache. `machine` is a hash of what runs the kernels.
void schedule_use_cache(struct tileref_schedule *schedule, const char *cache, struct hash machine,
                        const char *const *keys);
void schedule_record(struct tileref_schedule *schedule, size_t index,
                     const struct tileref_result *result, const struct launch_log *log);
