// The worker processes, seen from their parent. Each GPU has several, so that while one is being
// replaced after a fault the others carry on. Threads borrow them one at a time.
#pragma once

#include "base/process.h"
#include "exec/gpu/device/protocol.h"

#include <stdatomic.h>

enum {
    WORKERS_A_GPU = 3, // the most for one GPU
};

struct worker_pool;

// A worker, and what its borrowers have left in it. A new one holds nothing.
struct pooled_worker {
    struct process process;
    uint64_t owner;            // of the inputs
    uint64_t base;             // where an input lies during a run
    LIST(bool) inputs;         // whether it keeps each
    LIST(struct hash) modules; // the cubin that it keeps for each
};

// Starts `count_each` workers on every visible GPU that has the architecture of the first, and
// describes that one.
struct worker_pool *worker_pool_open(int count_each, const atomic_bool *stop,
                                     struct cuda_description *description, struct error *error);
// No worker may be out on loan. Returns false if one was stuck in the driver, and is left behind.
bool worker_pool_close(struct worker_pool *workers);

// A number that no other caller gets, to own inputs with.
uint64_t worker_pool_new_owner(struct worker_pool *workers);

// Waits for a worker, and prefers one that has the inputs of `owner`. Fails if none can be started.
struct pooled_worker *worker_pool_borrow(struct worker_pool *workers, uint64_t owner,
                                         struct error *error);
// A worker that is not `healthy` is killed and replaced.
void worker_pool_return(struct worker_pool *workers, struct pooled_worker *worker, bool healthy);

// As process_receive, but it also gives up, as PROCESS_LATE, once the run is stopped.
enum process_transfer worker_pool_receive(struct worker_pool *workers, struct pooled_worker *worker,
                                          void *bytes, size_t size, double deadline);
