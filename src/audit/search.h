// Trying proposals on the original of one case, and on its survivors.
#pragma once

#include "audit/witness.h"
#include "case/run/trials.h"
#include "engine/options.h"

// A proposal on which the original passes, and what it does to each survivor.
struct candidate {
    struct proposal proposal;
    double weight; // by parameters_weigh
    double original_error;
    struct cell *cells; // one for each survivor
    bool is_unreduced;  // it is chosen only to keep its kind of data at full size
};

struct search_counts {
    size_t tried;
    size_t rejected;                // legal inputs on which the original failed
    size_t unfinished;              // legal inputs on which it timed out
    size_t unanswered;              // legal inputs on which the reference failed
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
    witness_list witnesses;
    struct search_counts counts;
};

// Tries at most `tries` proposals, and keeps the candidates and the witnesses among them.
void search_explore(struct search *search, size_t tries);

// Makes each witness as small as it can. Those tries are not counted.
void search_reduce_witnesses(struct search *search);

// Returns false if the proposal is illegal, the reference fails on it, or the original does not
// pass it with room to spare. With no `candidate`, only the original runs.
bool search_try(struct search *search, struct proposal proposal, struct candidate *candidate);
