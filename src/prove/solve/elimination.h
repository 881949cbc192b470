// Fourier-Motzkin elimination over the integers. A variable's coefficient may be a polynomial whose
// sign is known, which is what shows that row * width + column lies below height * width.
#pragma once

#include "prove/term/term.h"

enum {
    ELIMINATION_MAX_LITERALS = 64,
};

// Terms that may be worth splitting into cases.
struct splits {
    int count;
    const struct term *terms[ELIMINATION_MAX_LITERALS];
};

// Whether the literals of kind TERM_NONNEGATIVE contradict each other. The graph has no solver.
// Adds to `candidates` the atoms that it knew too little of: selects, and quotients with two
// values.
bool elimination_refutes(struct graph *graph, const struct term *const *literals, int count,
                         struct splits *candidates);
