// How to run.
#pragma once

#include "base/stop.h"
#include "engine/selection.h"
#include "exec/gpu/backend.h"
#include "result/result.h"

// Which of a case's mutants to judge: those whose ordinal leaves `index` when divided by `count`.
struct mutant_share {
    size_t index;
    size_t count;
};

struct shard {
    int index;
    int count; // 0 for all the work
};

struct tolerance;

// The folder of the cache in which both routes keep verdicts, and its limit.
#define VERDICT_STORE "verdicts"
enum {
    VERDICT_STORE_BYTES = 256 << 20,
};

struct run_options {
    enum backend backend;
    struct cuda_backend *device; // needed unless the backend is the interpreter alone
    bool schemata;               // as the device was opened
    // Judges on the interpreter, and fills the device's cache with all that a run on it would need.
    bool compile_only;

    struct selection selection;
    const struct tolerance *tolerance; // in place of the cases', or NULL
    bool full_matrix;
    uint64_t work; // of an original on the interpreter, as in a request
    int shard;
    int shard_count; // 0 for all the work

    struct pool *pool;            // may be NULL
    const char *cache;            // the folder of the verdict cache, or NULL
    double deadline;              // on clock_seconds(), after which mutants are skipped; 0 for none
    const atomic_bool *interrupt; // once set, the rest is skipped; may be NULL
    const atomic_bool *stop; // set soon after either of those, to end work in hand; may be NULL

    // Called as each case ends, by one thread at a time. May be NULL.
    void (*progress)(void *context, const struct case_result *result, size_t done, size_t total);
    // Called as each mutant of a case is taken up, by any thread. May be NULL.
    void (*mutant_progress)(void *context, const char *name, size_t index, size_t total);
    void *progress_context;
};

// "interrupted" or "budget" if no more work should start, else NULL.
const char *run_options_why_stop(const struct run_options *options);

// The values of options that both routes have: "K/N", and a number with or without its "%".
bool run_options_read_shard(const char *text, struct shard *shard);
bool run_options_read_percent(const char *text, double *percent);
