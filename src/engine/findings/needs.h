// What each survivor needs of the tests. The kernel's data flow and the tests' launches give a
// guess, and the diagnosis may then overrule it. This is advice: no verdict rests on it.
#pragma once

#include "engine/observations.h"

struct table;

// What a mutant needs if no output changes.
struct guess {
    struct need need;   // has no kind until it is made
    const char *advice; // that is better than its mutator's, or NULL
    // The same, for if the larger launches were too large to examine.
    const char *advice_if_unexamined;
    bool has_telling_data;  // some data makes it plain, where a tolerance would be very tight
    bool is_of_address;     // so if it changes anything, other data is accessed
    bool counts_trips;      // it changes nothing but the bounds of a loop
    bool is_of_spare_lanes; // it changes lanes past an edge, or a trip past the last
};

// Makes the guess of each row that may yet survive. Once the table's mutants are released, it does
// nothing.
void needs_guess(struct table *table);

// Sets the need of a survivor that has its diagnosis, and corrects its advice.
void needs_settle(struct case_result *result, const struct guess *guess,
                  const struct observations *seen, struct mutant_result *survivor);
