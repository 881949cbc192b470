// A schedule: it judges the live sites of several studies, in place of tileref_study_pass and
// the like. Each of the caller's workers asks it for a job, runs that test, and records the
// result. It decides the order, the controls that make a failure a kill, and when to stop.
#ifndef TILEREF_SCHEDULE_H
#define TILEREF_SCHEDULE_H

#include "study.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tileref_schedule;

// That a test launches a kernel of a study. The first three are indices, as they were given.
struct tileref_use {
    size_t study;
    size_t test;
    size_t kernel;
    size_t launches;
    uint64_t bytes; // of the arrays in all the test's launches
    double seconds; // that the whole test takes
};

// One run of a test. Every launch of the study's function goes to tileref_kernel_substitute.
struct tileref_job {
    size_t study;
    size_t test;
    const char *site; // NULL for a control, which runs the original; the string is the study's
    bool examines;
    bool needs_new_worker; // the last one may have been damaged
    double seconds;        // after which the run has hung
    double budget; // the seconds after which to give it up and record nothing; may be infinite
};

// What the launches of one job showed. It starts as zeros, and may be copied between processes.
struct tileref_log {
    bool is_device_lost; // CUDA has ended for this process
    uint64_t opaque[TILEREF_LOG_WORDS];
};

struct tileref_result {
    bool passed;
    const char *failure; // why the test failed, or NULL
    const char *trouble; // why the run says nothing, or NULL
    bool is_worker_lost;
    struct tileref_log log;
};

// The studies must outlast it. `budget` is in seconds from now, or 0 for no limit.
struct tileref_schedule *tileref_schedule_create(struct tileref_study *const *studies,
                                                 size_t study_count, const struct tileref_use *uses,
                                                 size_t use_count, size_t workers, double budget);
void tileref_schedule_destroy(struct tileref_schedule *schedule);

// Returns false once there is no more work for that worker.
bool tileref_schedule_next(struct tileref_schedule *schedule, size_t worker,
                           struct tileref_job *job);
void tileref_schedule_record(struct tileref_schedule *schedule, size_t worker,
                             const struct tileref_result *result);

// More about the job that a worker was last given.
struct tileref_terms {
    bool poisons; // uninitialised arrays hold poison, not the zeros of the ordinary run
    // Once the mutant has run, the test has hung if it passes either of these.
    size_t most_launches;   // of any kernel
    double host_seconds;    // outside launches
    struct tileref_log log; // to start from, in place of zeros, if the job is to use schemata
};

struct tileref_terms tileref_schedule_terms(const struct tileref_schedule *schedule, size_t worker);
// Says that the caller heeds `poisons`. A mutant that passes every test is then tried under poison.
void tileref_schedule_allow_poison(struct tileref_schedule *schedule);
// Every mutant then runs from a cubin of its own, even if the cache has a schema that holds it.
void tileref_schedule_forbid_schemata(struct tileref_schedule *schedule);

// What only the caller can see of a run.
enum tileref_event {
    TILEREF_OTHER_BYTES, // a launch's digest is not the ordinary run's; the result's `trouble` says
                         // so
    TILEREF_HUNG,        // it was ended by the terms; the result's `failure` says how
    // Of a test's other kernels; see tileref_keys.
    TILEREF_OTHERS_AS_BEFORE, // each launch of one was given what one was in the ordinary run
    TILEREF_NO_OTHERS,        // the test failed before it had launched any
};

void tileref_log_note(struct tileref_log *log, enum tileref_event event);

// Before the first job: takes from the folder `cache` what tests said before, and keeps there what
// they say now. `keys` has a text for each test of each study, in their order. It must change with
// all that bears on that test but the mutant: its code and data, the kernels that it launches, and
// the build of this library. `device` may be NULL.
void tileref_schedule_use_cache(struct tileref_schedule *schedule, const char *cache,
                                const struct tileref_device *device, const char *const *keys);

// For a test that launches other kernels than the study's, so that an edit to those costs less.
// Where tileref_kernel_digest_memory gives 0 for a launch that a key needs, repeat the key above
// it.
struct tileref_keys {
    const char *code;    // as tileref_schedule_use_cache takes it
    const char *outputs; // as `alone`, with both digests before and after each of their launches
    const char *alone;   // with nothing of them, but both digests before each of the study's
};

// As tileref_schedule_use_cache. Some jobs may then be controls under poison that come first.
void tileref_schedule_use_keys(struct tileref_schedule *schedule, const char *cache,
                               const struct tileref_device *device,
                               const struct tileref_keys *keys);
// With those keys, in a control or replay under poison: call it with both digests before each
// launch of the study's function that follows another kernel's.
void tileref_log_note_intake(struct tileref_log *log, uint64_t digest);

// Keeps nothing more, since the keys may no longer be true.
void tileref_schedule_freeze_cache(struct tileref_schedule *schedule);

// Counts of the live sites.
struct tileref_progress {
    size_t total;
    size_t done;
    // Among those that are done:
    size_t recalled; // wholly from the cache
    size_t detected;
    size_t survived;
};

struct tileref_progress tileref_schedule_progress(const struct tileref_schedule *schedule);
// The live sites that have no verdict yet.
size_t tileref_schedule_remaining(const struct tileref_schedule *schedule);
// Why the test of that name was found unreliable and left out, or NULL.
const char *tileref_schedule_complaint(const struct tileref_schedule *schedule, const char *test);

// As tileref_kernel_run, for a job's `site` and `examines`. It adds to the log even if it fails.
bool tileref_kernel_substitute(struct tileref_kernel *kernel, const char *site, bool examines,
                               const struct tileref_launch *launch, struct tileref_log *log,
                               struct tileref_outcome *outcome, struct tileref_error *error);

// ---- Replays. A mutant that leaves the same bytes as the original in every launch of a test
// passes that test, so one run with the original can speak for many. Such a job is a control whose
// launches go to tileref_kernel_replay. The caller must compare their digests under poison too.

// Before the first job. Says that a worker which gets no job while the schedule is busy asks again
// once another's result is recorded. Tests with large launches then take turns, to save memory.
void tileref_schedule_allow_waiting(struct tileref_schedule *schedule);
// Whether a job is out, and there is time left.
bool tileref_schedule_is_busy(const struct tileref_schedule *schedule);
// Before the first job. It allows waiting too.
void tileref_schedule_allow_replays(struct tileref_schedule *schedule);

// Gives a site and a log for each mutant that the worker's job replays, and returns their number,
// which is 0 for any other job. Both arrays must have room for TILEREF_MAX_REPLAYS.
size_t tileref_schedule_replays(const struct tileref_schedule *schedule, size_t worker,
                                const char **sites, struct tileref_log *logs);
// As tileref_kernel_substitute of the original, but each of those mutants runs on a copy first.
bool tileref_kernel_replay(struct tileref_kernel *kernel, struct tileref_log *replays, size_t count,
                           bool examines, const struct tileref_launch *launch,
                           struct tileref_log *log, struct tileref_outcome *outcome,
                           struct tileref_error *error);
// As tileref_schedule_record, with all those logs.
void tileref_schedule_record_replays(struct tileref_schedule *schedule, size_t worker,
                                     const struct tileref_result *result,
                                     const struct tileref_log *replays, size_t count);

#ifdef __cplusplus
}
#endif

#endif
