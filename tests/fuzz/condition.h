// The target for a contract's conditions.
#pragma once

#include "tests/fuzz/targets.h"

// The bytes are one condition, on a kernel with arrays x and out, and scalars n and eps.
enum fuzz_depth condition_run(const struct fuzz_rig *rig, const void *bytes, size_t size);
