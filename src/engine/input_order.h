// Which inputs get as far as a mutant's change, and which to try first.
#pragma once

#include "engine/bench.h"
#include "mutate/mutant.h"

// Fills `order` with the inputs on which the mutant may differ, and returns how many there are.
// The likeliest killer is first: the one that runs the most ops. Ties keep the bench's order.
size_t input_order(const struct bench *bench, const struct mutant *mutant, size_t *order);
