// Differential testing: what the prover calls alike must run alike on the interpreter.
#pragma once

#include "case/case.h"

struct differential_totals {
    size_t equivalent; // mutants that were called so
    size_t duplicates;
    size_t comparisons; // of a mutant with its twin, on one input
};

// Runs each mutant that is called equivalent or duplicate against its twin, on the case's inputs
// and on up to `tries` random and edge inputs of its domain. Any difference fails the test. Adds to
// `totals`.
void differential_test(const char *path, unsigned tries, struct differential_totals *totals);

// How many times longer than usual the tests should search: $TILEREF_PROOF_EFFORT, or 1.
unsigned differential_effort(void);
