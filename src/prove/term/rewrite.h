// Building a term again with some of its parts replaced. Each step simplifies, and none looks
// inside a sealed tile.
#pragma once

#include "prove/term/term.h"

// Puts `positions[i]` for the lane variable of index i.
const struct term *rewrite_lanes(struct graph *graph, const struct term *term,
                                 const struct term *const *positions);
const struct term *rewrite_bound(struct graph *graph, const struct term *term, int level,
                                 const struct term *position);
const struct term *rewrite_atoms(struct graph *graph, const struct term *term, int count,
                                 const struct term *const *atoms, const struct term *const *values);

// What the term comes to where the graph's facts hold.
const struct term *rewrite_refine(struct graph *graph, const struct term *term);
