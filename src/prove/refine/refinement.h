// Whether a mutant's trace can stand for the original's.
#pragma once

#include "prove/refine/match.h"

// Whether the mutant has the same effects, can fault in the same reads, and does no harm that the
// original does not. Its diverged slots have been found, and the graph has the launch's facts.
bool refinement_holds(struct graph *graph, const struct trace *original, const struct trace *mutant,
                      enum tactic tactic);
