// What schedule.c, which hands out jobs, shares with controls.c, which weighs their results.
#pragma once

#include "engine/schedule/schedule.h"

// One test, as it bears on one table.
struct judge {
    const char *name;
    struct tileref_use use; // summed over the specialisations
    bool *launches;         // each of them
    size_t all_launches;    // of this table's kernel or any other
    struct hash test_key;   // under which `lapses` is kept
    uint64_t lapses;        // the runs that have found it unreliable
    struct hash key;        // of both
    size_t control_calls;   // of the function, in its latest control
    bool keeps_results;     // that number has changed
    bool is_controlled;
    bool is_trusted;      // it has passed a series
    bool fails_on_poison; // even with the original
};

// The tests of one table.
struct suite {
    struct table *table;
    struct judge *judges; // one for each input
    struct judge **cheapest_first;
    struct judge **smallest_first;
};

struct task {
    struct suite *suite;
    struct row *row;
    size_t turn; // among its table's tasks
};

enum step {
    STEP_CONTROL,
    STEP_SERIES,
    STEP_MUTANT,
    STEP_DIAGNOSE,
};

struct worker {
    struct task task;              // with no row between tasks
    size_t position;               // of the next test to take up
    struct judge *judge;           // the test in hand, or NULL
    struct hash key;               // under which its word is to be kept
    struct launch_log examination; // of the mutant in that test
    enum step step;
    int controls; // in this series
    double series_start;
    bool poisons;     // each run of the test in hand
    bool has_failed;  // with this mutant, so another failure is a kill
    bool has_hung;    // in that failure
    bool was_doubted; // a run with this mutant said nothing, and is being repeated
    bool was_damaged; // by it
    bool needs_replacing;
    bool runs_alone;     // a run in its schema went wrong
    const char *trouble; // why some test said nothing of this mutant
};

struct complaint {
    const char *test;
    const char *text;
};

struct tileref_schedule {
    struct arena arena;
    double deadline;
    bool may_poison;
    bool forbids_schemata;
    const char *cache;    // the store's folder, or NULL
    bool is_cache_frozen; // nothing more is kept
    size_t recalled;      // the tasks that the cache settled
    struct suite *suites;
    size_t suite_count;
    LIST(struct task) tasks;
    size_t taken;
    struct worker *workers;
    size_t worker_count;
    LIST(struct complaint) complaints;
};

// Whether the mutant has work left for a diagnosis.
bool schedule_may_examine(const struct task *task);

// Takes from a log what it says of the original.
void controls_note_original(struct table *table, const struct judge *judge,
                            const struct launch_log *log);
