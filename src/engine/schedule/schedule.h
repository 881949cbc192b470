// Judging tables by tests that only the caller can run. The caller pulls a job for each of its
// workers, runs that test, and records what came of it. The order of work, the controls that make a
// failure a kill, and the budget are decided here. tileref/schedule.h declares the rest.
#pragma once

#include "engine/schedule/log.h"
#include "engine/table.h"

#include <tileref/tileref.h>

// The tables must be built, and outlast the schedule. `seconds` is the budget, or 0 for none.
struct tileref_schedule *schedule_create(struct table *const *tables, size_t table_count,
                                         const struct tileref_use *uses, size_t use_count,
                                         size_t workers, double seconds);
// The tests of all the tables.
size_t schedule_key_count(const struct tileref_schedule *schedule);
// As tileref_schedule_use_keys. `machine` is a hash of what runs the kernels.
void schedule_use_cache(struct tileref_schedule *schedule, const char *cache, struct hash machine,
                        const struct tileref_keys *keys);
// As tileref_schedule_terms, but for the log.
struct tileref_terms schedule_terms(const struct tileref_schedule *schedule, size_t index);
// The log that the worker's job starts with.
struct launch_log schedule_start_log(const struct tileref_schedule *schedule, size_t index);
// The sites of the mutants that the worker's job replays. Returns how many there are.
size_t schedule_replayed_sites(const struct tileref_schedule *schedule, size_t index,
                               const char **sites);
// The logs that those start with.
void schedule_start_replays(const struct tileref_schedule *schedule, size_t index,
                            struct launch_log *logs);
// Maps schedule_site_word of each mutant that some test has yet to judge to whether it is too slow
// for a schema.
void schedule_find_open_sites(const struct tileref_schedule *schedule, struct map *sites);

// A key's first digit may be a mark.
static inline uint64_t schedule_site_word(const char *key) {
    return hash_text(key + 1).low;
}

void schedule_record(struct tileref_schedule *schedule, size_t index,
                     const struct tileref_result *result, const struct launch_log *log,
                     const struct launch_log *replays, size_t count);
