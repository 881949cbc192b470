// Finding the inputs that a case lacks. It runs on the interpreter, and unless its time runs out it
// gives the same answer every time.
#pragma once

#include "case/run/options.h"

enum {
    AUDIT_TRIES = 400, // by default, for each case
};

struct audit_input {
    const char *name;
    const char *text;                         // one flow map, for the case file's `inputs`
    LIST(const struct mutant_result *) kills; // empty if it only widens the tolerance window
};

enum audit_fate {
    AUDIT_KILLED,    // by a new input
    AUDIT_TOLERANCE, // the suggested tolerance kills it
    AUDIT_UNEXPLAINED,
};

struct audit_survivor {
    const struct mutant_result *mutant; // a survivor, or one that is waived
    enum audit_fate fate;
    double error; // its largest, new inputs included
};

// Errors are fractions of the case's tolerance.
struct audit {
    struct arena arena;
    struct case_result result; // with the case's own inputs, and every input on every mutant
    LIST(struct audit_input) inputs;
    LIST(struct audit_survivor) survivors;
    LIST(const char *) idle_inputs; // they could all go, and no mutant would come back to life

    double original_error; // its worst, new inputs included
    double floor;          // the least that leaves a correct kernel room
    double smallest_error; // among the survivors that are put down to the tolerance; else 0
    struct tolerance suggested;

    size_t tried;
    size_t rejected;             // legal inputs on which the original fails
    const char *first_rejection; // its text, and the evidence
    const char *stopped;         // "budget", "interrupted" or NULL
};

// Fills a zeroed audit, which the caller frees either way. Nothing is searched for unless the
// original is accepted, and the case has a reference.
bool audit_case(const struct case_file *file, const struct run_options *options, size_t tries,
                struct audit *audit, struct error *error);
void audit_free(struct audit *audit);
