// The work on one batch: which jobs share a schema, what is compiled, and what runs.
#pragma once

#include "exec/gpu/compile/compiler.h"
#include "exec/gpu/device/crew.h"

// With no crew, it only compiles.
bool batch_process(const struct cuda_options *options, struct compiler *compiler, struct crew *crew,
                   struct cuda_batch *batch, struct error *error);
