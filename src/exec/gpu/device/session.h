// One thread's runs on the GPU. A session borrows a worker, sends it what it lacks, and takes
// another after a fault, so that each run stands alone.
#pragma once

#include "exec/gpu/device/run.h"
#include "exec/gpu/device/worker_pool.h"

// The caller sets the first five fields, and zeroes the rest.
struct session {
    struct worker_pool *workers;
    const struct cuda_options *options;
    uint64_t owner;
    const struct layout *layouts; // one for each input
    size_t layout_count;
    struct pooled_worker *worker;
    bool ran_out; // of fuel, in the latest run
};

// CUDA_DONE with the outcome; CUDA_FAILED with the cause in `error`, once a second worker has
// failed too; or CUDA_PENDING after a stop.
enum cuda_status session_run(struct session *session, const struct gpu_run *run,
                             struct outcome *outcome, struct error *error);

bool session_is_stopped(const struct session *session);

// Gives the worker back. The session may be used again.
void session_pause(struct session *session);
