// The formula by which a wrapper seems to work out its grid.
#pragma once

#include "launch/contract/quantities.h"

// Such as "grid[0] == cdiv(n, TILE)", in the search's arena; or NULL.
const char *grid_find_relation(struct quantity_search *search, int axis);
