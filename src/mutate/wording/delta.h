// How a mutant's module differs from its original's, found through the origins of their ops. Tokens
// are left out, and so are ops that merely lost their last use.
#pragma once

#include "base/list.h"
#include "ir/module.h"

// One op, in the original and in the mutant.
struct op_pair {
    MlirOperation old;
    MlirOperation new; // null for an op with an effect that is gone
};

struct delta {
    LIST(struct op_pair) changes; // an op inside a combiner counts as its `reduce` or `scan`
    bool adds_effect;
    // If one value has taken the place of another everywhere, and nothing else changed:
    MlirValue replaced; // of the original; or else null
    MlirValue replacement;
};

struct delta delta_find(struct arena *arena, const struct ir_module *original,
                        const struct ir_module *mutant);

// Whether they are one value, each in its module or both in the same.
bool delta_is_same(MlirValue a, MlirValue b);
// What the mutant's op has for that operand of the original's; a null value if it has lost it.
MlirValue delta_operand(struct op_pair pair, int position);
// Whether it is the same op but for its operands.
bool delta_keeps_op(struct op_pair pair);
