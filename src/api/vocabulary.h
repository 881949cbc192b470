// Tile IR's words, as someone who writes cuTile Python and its tests would put them.
#pragma once

#include "base/arena.h"

const char *vocabulary_translate(struct arena *arena, const char *description);
