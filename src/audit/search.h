// Trying proposals on the survivors of one case.
#pragma once

#include "audit/proposal.h"
#include "case/run/trials.h"
#include "engine/options.h"

// A proposal on which the original passes, and what it does to each survivor.
struct candidate {
    struct proposal proposal;
    double weight; // by parameters_weigh
    double original_error;
    struct cell *cells; // one for each survivor
};

struct search_counts {
    size_t tried;
    size_t rejected;             // legal inputs on which the original failed
    const char *first_rejection; // the first of those as the user would write it, and the evidence
    size_t unanswered;           // legal inputs on which the reference failed
    const char *unanswered_example; // one of those, and how it failed
    bool is_reference_lost; // it crashed or hung, which is too slow to risk again, so the search
                            // ended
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
    struct search_counts counts;
};

// Tries at most `tries` proposals, and keeps the candidates among them. It stops early once every
// survivor is killed and there are several candidates to choose from.
void search_explore(struct search *search, size_t tries);

// Returns false if the proposal is illegal, the reference fails on it, or the original does not
// pass it with room to spare.
bool search_try(struct search *search, struct proposal proposal, struct candidate *candidate);
