// Finding the store that left a wrong element.
#pragma once

#include "engine/bench.h"

// Of the first wrong element that the original left on that input, which is a trial's. NULL if it
// cannot be told.
const struct ir_location *blame_store(const struct bench *bench, size_t input);
