// Guessing the range of a value that a loop carries, until a trip cannot leave it.
#pragma once

#include "prove/term.h"

// One trip, from a variable that has the guessed range.
struct invariant_trip {
    const struct ir_type *type;
    const struct term *initial;
    const struct term *variable;
    const struct term *next; // NULL if no trip leads to another
    wide most_trips;
    int round; // how many guesses have failed
};

// Sets the draft's range. `hint` may be NULL.
void invariant_start(struct term *guess, const struct ir_type *type, const struct term *initial,
                     const struct term *hint);

// Whether every trip stays within the guess, given the graph's facts. If not, the guess is widened.
// A few failures lead to a guess that cannot fail.
bool invariant_holds(struct graph *graph, struct term *guess, const struct invariant_trip *trip);
