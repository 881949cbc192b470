// The check on a proof: two variants that are said to be equal run on the interpreter, and what
// they leave is compared. No oracle's tolerance takes part.
#pragma once

#include "engine/interpretation.h"

struct difference {
    size_t input;
    char text[256];
};

// Compares two built mutants on the bench's inputs, or a mutant with the original if `twin` is
// NULL. They may differ in the bits of a NaN, and with `any_zero` in the sign of a zero. The
// bench's original must have run with races found and its memory kept.
bool comparison_finds_difference(const struct bench *bench, const struct mutant *twin,
                                 const struct mutant *mutant, bool any_zero,
                                 struct difference *difference);
