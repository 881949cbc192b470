// A loop that is being translated.
#pragma once

#include "prove/translate/translator.h"

enum form {
    FORM_VARIABLE,
    FORM_LINEAR, // the initial value and a step for each trip; with no step it never changes
    FORM_NOT_LINEAR,
};

struct carried {
    const struct ir_type *type;
    const struct term *initial;
    struct term guess; // a draft of the variable
    enum form form;
    const struct term *step;
    const struct term *value; // in the current trip
    const struct term *next;  // NULL if no trip leads to another
    int failures;             // how many guesses at its range have failed
};

struct loop {
    struct translator *translator;
    MlirOperation op;
    const struct trace_loop *hint; // the original's, or NULL
    struct trace_loop record;
    const struct term *active; // whether there is such a trip
    const struct term *counter;
    wide most_trips;
    int count;
    struct carried *carried;
    struct exits exits;
};

// Sets the record's `trip` and `done`, and `active`, `counter` and `most_trips`. Returns false if
// there can be no trip.
bool loop_count_trips(struct loop *loop);

// Makes the first guess at the range of a carried value. `hint` may be NULL.
void widening_start(struct carried *carried, const struct term *hint);
// Whether every trip stays within the guess, given the graph's facts. If not, the guess is widened.
// A few failures lead to a guess that cannot fail.
bool widening_holds(struct graph *graph, struct carried *carried, wide most_trips);
