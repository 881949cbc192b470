// Private to src/prove: a loop that is being translated.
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
    int failures;
};

struct loop {
    struct translator *translator;
    MlirOperation op;
    int site;
    const struct trace_loop *hint;
    const struct term *trip;
    const struct term *done;   // how many trips came before this one
    const struct term *active; // whether there is such a trip
    const struct term *counter;
    wide most_trips;
    int count;
    struct carried *carried;
    exit_list exits;
};

// Sets `trip`, `done`, `active`, `counter` and `most_trips`. Returns false if there can be no trip.
bool loop_count_trips(struct loop *loop);
