// Tile IR's words, as someone who writes cuTile Python and its tests would put them.
#pragma once

#include "base/arena.h"

const char *vocabulary_translate(struct arena *arena, const char *description);

// What a test must do to kill this mutator's mutants, where that is not to add an input; or NULL.
const char *vocabulary_advice(const char *mutator);
