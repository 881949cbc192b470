// Tells whether two processes give a kernel the same launch.
#pragma once

#include "launch/kernel.h"

// As tileref_kernel_digest.
bool digest_launch(const struct tileref_kernel *kernel, const struct tileref_launch *launch,
                   uint64_t *digest, struct error *error);
// As tileref_kernel_digest_memory.
bool digest_memory(const struct tileref_kernel *kernel, const struct tileref_launch *launch,
                   uint64_t *digest, struct error *error);
