// Fourier-Motzkin elimination over the integers. A variable's coefficient may be a polynomial whose
// sign is known, which is what shows that row * width + column lies below height * width.
#pragma once

#include "prove/term/term.h"

enum {
    ELIMINATION_MAX_FORKS = 8,
};

// Atoms of which elimination knew too little: selects, and quotients that have two values.
struct forks {
    int count;
    const struct term *atoms[ELIMINATION_MAX_FORKS];
};

// Whether the literals of kind TERM_NONNEGATIVE contradict each other. The graph has no solver.
bool elimination_refutes(struct graph *graph, const struct term *const *literals, int count,
                         struct forks *forks);
