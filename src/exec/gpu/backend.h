// The `cuda` backend: compiles variants with tileiras, and runs them in worker processes. Threads
// may call it at once, each for a subject of its own.
#pragma once

#include "base/pool.h"
#include "exec/memory/oracle.h"

#include <stdatomic.h>

struct cuda_backend;

struct cuda_options {
    const char *cache; // the cache's folder, or NULL for none
    bool schemata;
    int jobs;          // at most this many compilers run at once
    int workers;       // for each GPU; 0 gives enough to hide the cost of replacing one
    struct pool *pool; // may be NULL
    // NULL to use the GPU. With a target such as "sm_90", only cuda_compile works.
    const char *arch;
    // Once this is set, unfinished work is given up. May be NULL.
    const atomic_bool *stop;
    // How long one compile and one run may take. 0 gives 300 and 20.
    double compile_seconds;
    double run_seconds;
};

// For reports. Empty where unknown.
struct cuda_description {
    char gpu[256];
    char arch[16];
    char driver[64];
    char compiler[64]; // the version of tileiras, or of the one that filled the cache
    int gpu_count;
};

// An ERROR_MACHINE says what is missing and how to mend it. Open and close on the same thread.
struct cuda_backend *cuda_open(const struct cuda_options *options, struct error *error);
// Returns false if a worker is stuck in the driver, where not even killing it ends it.
bool cuda_close(struct cuda_backend *backend);
const struct cuda_description *cuda_describe(const struct cuda_backend *backend);

// Has tileiras compile an empty kernel. An ERROR_MACHINE says what is wrong with its installation.
bool cuda_check_compiler(struct cuda_backend *backend, struct error *error);

// The seconds of processor time that tileiras has used so far, summed over its runs.
double cuda_compiler_seconds(const struct cuda_backend *backend);

enum cuda_status {
    CUDA_PENDING, // not done, as after a stop
    CUDA_DONE,
    CUDA_REFUSED,     // tileiras will not compile it
    CUDA_UNSUPPORTED, // it needs a newer GPU
    CUDA_FAILED,      // the compiler or the machine failed, which says nothing of the variant
};

struct cuda_job {
    struct variant variant;
    // The inputs to run, in order, until one detects the variant.
    const size_t *order;
    size_t order_count;
    bool run_all; // go on after that
    // The interpreter saw its launch go wrong, which may cost a worker. Only a hint for the order
    // of work: the device still decides.
    bool may_trap;

    enum cuda_status status;
    struct outcome *outcomes; // the caller's, zeroed, one for each input of the batch
    bool in_schema;           // it was not compiled alone
    bool was_late;            // the watchdog ended a run, where fuel did not
    double compile_seconds;   // of the original: what its slowest module takes, in processor time
    char message[400];        // why it is not done
    // If not NULL, receives memory after the last input that finished. The caller frees it.
    struct image *after;
};

struct cuda_batch {
    const struct subject *subject;
    const struct oracle *oracles;
    const uint64_t *trips; // the original's on each input, from the interpreter
    size_t input_count;
    struct cuda_job *jobs;
    size_t job_count;
    double original_seconds; // the `compile_seconds` of the original's job, which sizes schemata
    bool alone;              // no schema, whatever the options say
};

// Sets the status of every job. The original is a job with a zeroed variant, and is always
// compiled alone. Fails only if the run cannot go on, as on a cache miss with no tileiras.
bool cuda_judge(struct cuda_backend *backend, struct cuda_batch *batch, struct error *error);

// Fills the cache with all that cuda_judge would compile for this batch. Needs no inputs.
bool cuda_compile(struct cuda_backend *backend, struct cuda_batch *batch, struct error *error);

// Workers are this same program, run with this one argument. Its main() must then return
// cuda_worker_main().
#define CUDA_WORKER_ARGUMENT "--cuda-worker"
int cuda_worker_main(void);
