// The fewest and smallest candidates that between them do all that the search found can be done.
#pragma once

#include "audit/search.h"

typedef LIST(struct candidate) candidate_list;

// `errors` holds each survivor's largest on the case's own inputs, and `floor` is the window's on
// those. A survivor that no candidate kills is worth one that lifts its error into the window.
candidate_list cover_choose(struct search *search, const double *errors, double floor);
