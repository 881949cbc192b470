// Proving that a term of the original and one of a mutant are alike wherever the facts hold.
#pragma once

#include "prove/translate/trace.h"

// How much a proof may do. Each allows all that the one before it does.
enum tactic {
    TACTIC_ALGEBRA,    // compare the terms as they stand
    TACTIC_CASES,      // use the conditions under which they matter, and split into cases
    TACTIC_EXHAUSTIVE, // try every value of a few small unknowns
};

// Start one with its first four fields, and free its `memo`.
struct matcher {
    struct graph *graph;
    const struct trace *original;
    const struct trace *mutant;
    enum tactic tactic;

    const struct hypothesis *hypotheses;
    const struct term *split; // a condition that the last failure may turn on
    struct map memo;
    uint32_t chosen;
    int depth;
};

// Terms that are conditions must both be so.
bool match_terms(struct matcher *matcher, const struct term *a, const struct term *b,
                 enum likeness likeness);
// The same where the condition holds too.
bool match_where(struct matcher *matcher, const struct term *condition, const struct term *a,
                 const struct term *b, enum likeness likeness);
// An arbitrary position below `extent`.
const struct term *match_choose(struct matcher *matcher, int64_t extent);

// Of two TERM_CARRIED or two TERM_RESULT, by induction on the trips.
bool match_loop_values(struct matcher *matcher, const struct term *a, const struct term *b,
                       enum likeness likeness);
// Adds a TERM_INVARIANT to the facts for each slot of the loop that starts infinite and is finite
// once the first trip is over. No fact may speak of the loop's current trip.
void match_assume_invariants(struct matcher *matcher, const struct trace_loop *loop);
// The same for the results of the `for` loops that end before this one of the original starts, and
// are as deeply nested. No fact may speak of the current trip of any loop that deep.
void match_assume_results(struct matcher *matcher, const struct trace_loop *later);
// Tells apart the sets of hypotheses and facts.
uint64_t match_context_key(const struct matcher *matcher);

// Of two TERM_FOLD or two TERM_PRODUCTS.
bool match_folds(struct matcher *matcher, const struct term *a, const struct term *b,
                 enum likeness likeness);

bool match_exhaustively(struct matcher *matcher, const struct term *a, const struct term *b,
                        enum likeness likeness);
