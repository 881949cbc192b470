// Judging tables by tests that only the caller can run. The caller pulls a job for each of its
// workers, runs that test, and records what came of it. The order of work, the controls that make a
// failure a kill, and the budget are decided here. tileref.h declares the rest of its functions.
#pragma once

#include "engine/table.h"

#include <tileref/tileref.h>

// What the launches of one run of a test showed. It may be copied between processes.
struct launch_log {
    // Set by the schedule: the mutant in whose schema the launches are to run, if there is one.
    struct hash_hex schema_site;
    bool is_as_recorded;    // up to the mutant's first launch, or else the caller will say so
    bool examines_any_size; // nothing smaller has been examined
    // Of the run:
    bool used_schema;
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
// As tileref_schedule_terms, but for the log.
struct tileref_terms schedule_terms(const struct tileref_schedule *schedule, size_t index);
// The log that the worker's job starts with.
struct launch_log schedule_start_log(const struct tileref_schedule *schedule, size_t index);
// Adds schedule_site_word of each mutant that some test has yet to judge.
void schedule_find_open_sites(const struct tileref_schedule *schedule, struct map *sites);

// A key's first digit may be a mark.
static inline uint64_t schedule_site_word(const char *key) {
    return hash_text(key + 1).low;
}

void schedule_record(struct tileref_schedule *schedule, size_t index,
                     const struct tileref_result *result, const struct launch_log *log);
