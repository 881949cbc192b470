// Trying proposals on the survivors of one case.
#pragma once

#include "audit/proposal.h"
#include "case/run/bench.h"
#include "case/run/options.h"

// An input that the reference accepts the original on, and what it does to each survivor.
struct candidate {
    struct proposal proposal;
    double weight;
    double original_error;
    struct cell *cells; // one for each survivor
};

struct search {
    struct search_space space;
    const struct run_options *options;
    struct tolerance tolerance;
    struct bench bench; // the case's own inputs; a candidate is added while it is tried
    const struct mutant *survivors;
    size_t survivor_count;

    LIST(struct candidate) candidates;
    bool *is_killed; // for each survivor: by some candidate
    size_t tried;
    size_t rejected; // legal inputs on which the original failed
    const char *first_rejection;
};

// Tries at most `tries` proposals: each parameter and each distribution in turn, and then mixtures.
// It stops early once every survivor is dead and there are several candidates to choose from.
void search_explore(struct search *search, size_t tries);

// Returns false if the proposal is illegal, or the original does not pass it with room to spare.
bool search_try(struct search *search, struct proposal proposal, struct candidate *candidate);
