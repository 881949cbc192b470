// Private to src/mutate: one call of a mutator, as seen from outside it.
#pragma once

#include "mutate/mutant.h"

struct offers {
    struct arena *arena;
    int accept; // the offer to accept, or -1 to note them all
    int made;
    bool unpinned;
    MlirOperation blamed;
    LIST(struct mutant) noted; // each with only what its offer says
};
