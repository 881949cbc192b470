// Holds the prover to the interpreter.
#pragma once

#include "case/case.h"

struct rehearsal {
    size_t equivalent; // mutants that were called so
    size_t duplicates;
    size_t comparisons; // of a mutant with its twin, on one input
};

// Runs each mutant that is called equivalent or duplicate against its twin, on the case's inputs
// and on up to `tries` random and edge inputs of its domain. Any difference fails the test. Adds to
// `totals`.
void rehearse_case(const char *path, unsigned tries, struct rehearsal *totals);

// How many times longer than usual the tests should search: $TILEREF_PROOF_EFFORT, or 1.
unsigned rehearsal_effort(void);
