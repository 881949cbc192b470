// Takes a case on into mutation, proofs and interpretation, within bounds on size and work.
#pragma once

#include "case/case.h"
#include "tests/fuzz/targets.h"

// `seed` picks one input and, unless `tries_all`, a few mutants. A Python or library reference is
// never called.
enum fuzz_depth exercise_case(const struct case_file *file, struct hash seed, bool tries_all);
