// How a mutant's module differs from its original, op by op. Origins only suggest the pairs: each
// is checked, so a mutator that moves or copies ops makes the difference larger, never wrong.
#pragma once

#include "base/map.h"
#include "ir/module.h"

// Each op of the mutant is one of three things. Twins lie in paired blocks, in the same order.
//
//   - New: it has no twin, and nothing inside it is paired.
//   - A replacement: its twin has the same results, none a view. Nothing inside it is paired.
//   - Kept: its twin is the same op, except perhaps for its operands and for what the blocks of an
//     `if` or a loop hold. Such a block's terminator is always kept. A view that the op takes is
//     made by the same ops as the twin's, perhaps from other operands, or else the two are alike as
//     tilings. It may take a token where the twin takes none. An op that makes a view is kept only
//     with its twin's operands, so a change to a view shows at each op that uses it.
struct difference {
    struct map twins;
    struct map replacements; // a set
};

// Fails if the two differ outside the bodies of their entries. The caller frees it either way.
bool difference_find(struct difference *difference, const struct ir_module *original,
                     const struct ir_module *mutant);
void difference_free(struct difference *difference);

bool difference_is_replacement(const struct difference *difference, MlirOperation op);
// The op of the original, or a null op.
MlirOperation difference_twin(const struct difference *difference, MlirOperation op);
// The original's value that one of the mutant's stands for, or a null value.
MlirValue difference_counterpart(const struct difference *difference, MlirValue value);

// An `if` cannot yield a view.
bool difference_can_yield(MlirValue value);
// Whether an op is cheap, and safe to run whatever its operands are.
bool difference_can_speculate(MlirOperation op);
