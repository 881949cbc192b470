// The work on one batch: which jobs share a schema, what is compiled, and what runs.
#pragma once

#include "exec/gpu/compile/compiler.h"
#include "exec/gpu/device/worker_pool.h"

// With no workers, it only compiles.
bool batch_process(const struct cuda_options *options, struct compiler *compiler,
                   struct worker_pool *workers, struct cuda_batch *batch, struct error *error);
