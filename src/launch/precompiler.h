// Compiles a test's kernels and their mutants ahead of need. tileref/precompiler.h declares the
// rest of its functions.
#pragma once

#include "launch/kernel.h"

struct tileref_precompiler *precompiler_open(const struct resident *gpu, const char *cache,
                                             int threads, struct error *error);
