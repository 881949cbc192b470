// What the files of the schedule share.
#pragma once

#include "engine/schedule/schedule.h"

// What a test's uninitialised arrays hold in its replays. It takes the next way when one fails.
enum replay_way {
    REPLAY_UNDER_POISON, // which speaks for zeros too, unless the original meets any of it
    REPLAY_UNDER_ZEROS,
    REPLAY_NEVER,
};

// One test, as it bears on one table.
struct judge {
    const char *name;
    struct tileref_use use; // summed over the specialisations
    bool *launches;         // each of them
    double cost;            // by which the first round is ordered
    size_t all_launches;    // of this table's kernel or any other
    size_t control_calls;   // of the function, in its latest control
    int series_controls;    // that it has passed on all workers, since it was last in doubt
    bool keeps_results;     // that number of calls has changed
    bool is_controlled;
    bool is_replayed;     // it has passed a replay
    bool is_trusted;      // it has passed a series
    bool fails_on_poison; // even with the original
    enum replay_way replay;

    struct {
        struct hash test; // under which `lapses` is kept
        uint64_t lapses;  // the runs that have found it unreliable
    } keys[RELIANCE_COUNT];
    uint64_t intake; // of its runs under poison, as a log has it
    bool has_intake;
    bool needs_vetting; // see memo.h
    bool is_vetted;     // to any avail or not
};

// The tests of one table.
struct suite {
    struct table *table;
    struct judge *judges; // one for each input
    struct judge **cheapest_first;
    struct judge **smallest_first;
    double seconds;            // of all its tests
    LIST(struct task *) tasks; // as the schedule had them at first
};

enum task_state {
    TASK_NEW,
    TASK_AWAITS_REPLAY,
    TASK_AWAITS_RUN,
    TASK_IN_HAND,
    TASK_DONE,
};

// One mutant, on its way through its table's tests.
struct task {
    struct suite *suite;
    struct row *row;
    size_t turn;   // among its table's tasks
    size_t cohort; // the first turn of those that are replayed together

    enum task_state state;
    size_t progress;      // the tests that it has taken up, in both rounds
    struct judge *judge;  // the last of those
    struct hash key;      // its own part of that under which that one's word is to be kept
    bool *ignores_poison; // for each test: a replay has shown that poison would change nothing
    bool is_slow;         // too slow for a schema, as a replay has shown
    bool is_early;        // its `judge` is out of turn: see early.h
    bool was_early;       // which happens only once
    const char *trouble;  // why some test said nothing of it
};

enum step {
    STEP_CONTROL,
    STEP_SERIES,
    STEP_VETTING,
    STEP_REPLAY,
    STEP_MUTANT,
    STEP_DIAGNOSE,
};

// It stays with one task, or with those of one replay, until their test has had its say.
struct worker {
    struct task *tasks[TILEREF_MAX_REPLAYS];
    size_t task_count;
    struct judge *judge;           // the test in hand, or NULL
    struct launch_log examination; // of the mutant in that test
    enum step step;
    int controls; // in this series
    double series_start;
    bool only_helps;  // another worker began that series
    bool poisons;     // each run of the test in hand
    bool has_failed;  // with this mutant, so another failure is a kill
    bool has_hung;    // in that failure
    bool was_doubted; // a run with this mutant said nothing, and is being repeated
    bool was_damaged; // by it
    bool needs_replacing;
    bool runs_alone; // a run in its schema went wrong, or would be too slow
};

struct complaint {
    const char *test;
    const char *text;
};

struct tileref_schedule {
    struct arena arena;
    double deadline;
    bool may_poison;
    bool may_replay;
    bool may_wait; // a worker that is given no job, until another's is recorded
    bool has_begun;
    bool forbids_schemata;
    const char *cache;    // the store's folder, or NULL
    bool is_cache_frozen; // nothing more is kept
    struct suite *suites;
    size_t suite_count;
    LIST(struct task *) tasks;
    size_t recalled;                 // so many of the first were settled by the cache
    size_t finished;                 // likewise, are done
    size_t recalled_later;           // once their tests were vetted
    LIST(struct task *) ended_early; // by harm
    struct worker *workers;
    size_t worker_count;
    LIST(struct complaint) complaints;
};
