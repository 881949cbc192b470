// Code that a front end made has no words in the source, so a description starts by saying what
// that code is for.
#pragma once

#include "mutate/flow.h"
#include "mutate/wording/alignment.h"

// Such as "in the bounds test of ct.gather, ". Empty for an op that needs no introduction.
const char *setting_describe(struct arena *arena, const struct alignment *alignment,
                             const struct flow *flow, MlirOperation op);
// To end the description of a mutant that changes the op of this origin alone: says so if the op
// has a copy in the other part of a split loop, and is otherwise empty.
const char *setting_of_lone_copy(const struct alignment *alignment, int origin);
