// Shows that conditions cannot hold together, by splitting into cases and eliminating variables.
#pragma once

#include "prove/term/term.h"

// Whether the condition is false wherever the graph's facts hold. It gives up, and says no, past
// fixed limits or when the graph's budget is spent.
bool solver_refutes(struct graph *graph, const struct term *condition);
