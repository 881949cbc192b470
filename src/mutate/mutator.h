// A named rewrite. mutators/catalogue.def has a row for each.
#pragma once

#include "mutate/site.h"

// Where two mutators make the same mutant, the higher rank keeps it. The values are public, as
// `tileref_site.rank`.
enum mutator_rank {
    MUTATOR_GENERIC,
    MUTATOR_SPECIFIC,
    MUTATOR_IDIOM,
    MUTATOR_NEVER_DUPLICATE, // its mutant is judged even if another mutator makes it too
};

struct mutator {
    const char *name;
    const char *class_name;
    const char *description;
    const char *advice; // the input or test that would kill its mutants
    enum mutator_rank rank;
    unsigned pin; // an `enum subject_pin` without which it does not apply, or 0
    bool opt_in;  // runs only when it is named
    // One of these:
    void (*at_op)(struct site *site);
    void (*at_launch)(struct launch_site *site);
};
