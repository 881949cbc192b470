// One thread's runs on the GPU. A session borrows a worker, sends it what it lacks, and takes
// another after a fault, so that each run stands alone.
#pragma once

#include "exec/gpu/compile/compiler.h"
#include "exec/gpu/device/crew.h"
#include "exec/gpu/device/layout.h"

// Start with the first five fields.
struct session {
    struct crew *crew;
    const struct cuda_options *options;
    uint64_t owner;
    const struct layout *layouts; // one for each input
    size_t layout_count;
    struct crew_worker *worker;
    bool ran_out; // of fuel, in the latest run
};

struct session_run {
    const struct variant *variant;
    const struct cubin *const *cubins; // one for each of the case's modules
    uint32_t selector;                 // for the variant's module; other schemata get 0
    size_t input;
    uint32_t fuel;
    bool may_trap;       // if not, a fault counts only when a second worker has it too
    struct image *after; // if not NULL, it is replaced when the launches all finish
};

// CUDA_DONE with the outcome; CUDA_FAILED with the cause in `error`, once a second worker has
// failed too; or CUDA_PENDING after a stop.
enum cuda_status session_run(struct session *session, const struct session_run *run,
                             struct outcome *outcome, struct error *error);

// Gives the worker back. The session may be used again.
void session_pause(struct session *session);
