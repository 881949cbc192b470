// A mutant as the edit to its Python source that would make it.
#pragma once

#include "mutate/mutant.h"

struct rewrite {
    const char *before; // an expression as the source has it, on one line
    const char *after;
};

// Both strings are NULL unless one edit says all of the change. This is quicker for a mutant that
// is built.
struct rewrite rewrite_find(struct arena *arena, const struct mutant *mutant);
