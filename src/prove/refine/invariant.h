// What holds of a loop's values once the first trip is over. A running maximum starts at minus
// infinity, so the range of all its trips cannot show that it is finite in the later ones.
#pragma once

#include "prove/refine/match.h"

// Adds a TERM_INVARIANT to the facts for each slot of the loop that starts infinite and is then
// finite. No fact may speak of the loop's current trip.
void match_assume_invariants(struct matcher *matcher, const struct trace_loop *loop);
