// Private to src/mutate: one call of a mutator, as seen from outside it.
#pragma once

#include "mutate/mutant.h"

struct offers {
    struct arena *arena;
    const struct mutant *wanted; // whose offer to accept, or NULL to note them all
    int made;                    // with its key
    bool unpinned;
    MlirOperation blamed;
    const char *name;
    LIST(struct mutant) noted; // each with only what its offer says
};

// Gives the site its builders and its arena.
void offers_call_mutator(const struct mutator *mutator, struct site site);
