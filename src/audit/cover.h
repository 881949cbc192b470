// Choosing a few small inputs among the candidates that a search found.
#pragma once

#include "audit/search.h"

typedef LIST(struct candidate) candidate_list;

// Returns candidates that kill every survivor that any candidate kills. For a survivor that none
// kills, it adds one on which a tighter tolerance would. `errors` has each survivor's largest error
// on the case's own inputs, and `floor` is tolerance_floor on those inputs.
candidate_list cover_choose(struct search *search, const double *errors, double floor);
