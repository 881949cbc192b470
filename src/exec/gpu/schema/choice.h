// Switching one operand of a schema between what it was and what a mutant wants.
#pragma once

#include "exec/gpu/schema/graft.h"

// One operand, as each of the three modules has it.
struct versions {
    MlirValue original; // null if it has none there
    MlirValue wanted;   // in the mutant
    MlirValue old;      // in the schema so far, where this mutant's selector gives the original's
};

// The value to use in the place of the old one, built before that op.
MlirValue choice_make(struct graft *graft, MlirOperation before, struct versions versions);
