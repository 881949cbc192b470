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

// Of a `for`, as the numbers that it reads them as.
struct loop_bounds {
    const struct term *low;
    const struct term *high;
    const struct term *step;
    struct interval span; // of its counter
};

struct loop {
    struct translator *translator;
    MlirOperation op;
    const struct trace_loop *hint; // the original's, or NULL
    struct trace_loop record;
    struct loop_bounds bounds;
    // If it stands for two loops: the one before `op`, which makes the trips below `split`.
    MlirOperation first_part;
    const struct term *split;
    const struct term *active; // whether there is such a trip
    const struct term *counter;
    wide most_trips;
    int count;
    struct carried *carried;
    struct exits exits;
};

struct loop_bounds loop_read_bounds(struct translator *translator, MlirOperation op);
// Sets the record's `trip` and `done`, and `active`, `counter` and `most_trips`. Returns false if
// there can be no trip.
bool loop_count_trips(struct loop *loop);

// Whether the op is a `for` that only hands its values on to the next one, with nothing but pure
// ops between them. Its translation can then wait until that one's.
bool split_is_first_part(MlirOperation op);
// Makes the loop stand for both, if the facts show that they are parts of one.
bool split_fuse(struct loop *loop, MlirOperation first_part);

// For the nth load of the second part, the nth of the first; otherwise the op. `fused` may be NULL.
MlirOperation split_counterpart(const struct loop *fused, MlirOperation load);

// Makes the first guess at the range of a carried value. `hint` may be NULL.
void widening_start(struct carried *carried, const struct term *hint);
// Whether every trip stays within the guess, given the graph's facts. If not, the guess is widened.
// A few failures lead to a guess that cannot fail.
bool widening_holds(struct graph *graph, struct carried *carried, wide most_trips);
