// Private to src/result: what a finding says, from the clues of its survivors.
#pragma once

#include "result/gap.h"

// Each sets the title and the remedy.
void wording_describe(struct arena *arena, struct gap *gap);
// `parts` have theirs.
void wording_describe_rest(struct arena *arena, struct gap *rest, const struct gap *parts,
                           size_t count);
