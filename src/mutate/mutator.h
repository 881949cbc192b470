// A named rewrite. mutators/catalogue.def has a row for each.
#pragma once

#include "mutate/site.h"

// Where two mutators make the same mutant, the higher rank keeps it.
enum mutator_rank {
    MUTATOR_GENERIC,
    MUTATOR_SPECIFIC,
    MUTATOR_IDIOM,
    MUTATOR_MISSION, // never a duplicate of another mutator's
};

struct mutator {
    const char *name;
    const char *class_name;
    const char *description;
    enum mutator_rank rank;
    unsigned pin; // an `enum subject_pin` without which it does not apply, or 0
    bool opt_in;  // runs only when it is named
    // One of these:
    void (*at_op)(struct site *site);
    void (*at_launch)(struct launch_site *site);
};
