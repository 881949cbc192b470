// Which inputs get as far as a mutant's change, and which to try first.
#pragma once

#include "case/run/bench.h"
#include "mutate/mutant.h"

// False only if every change lies in a block that the original never entered on this input. The
// mutant then does exactly what the original did.
bool reach_may_differ(const struct bench_input *input, const struct mutant *mutant);

// Fills `order` with the inputs on which the mutant may differ, and returns how many there are.
// The likeliest killer is first: the one that runs the most ops. Ties keep the case's order.
size_t reach_order_inputs(const struct bench *bench, const struct mutant *mutant, size_t *order);
