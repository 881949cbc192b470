// Guessing the range of a value that a loop carries, until a trip cannot leave it.
#pragma once

#include "prove/term/term.h"

// One trip, from a variable that has the guessed range.
struct widening_trip {
    const struct ir_type *type;
    const struct term *initial;
    const struct term *variable;
    const struct term *next; // NULL if no trip leads to another
    wide most_trips;
    int round; // how many guesses have failed
};

// Sets the draft's range. `hint` may be NULL.
void widening_start(struct term *guess, const struct ir_type *type, const struct term *initial,
                    const struct term *hint);

// Whether every trip stays within the guess, given the graph's facts. If not, the guess is widened.
// A few failures lead to a guess that cannot fail.
bool widening_holds(struct graph *graph, struct term *guess, const struct widening_trip *trip);
