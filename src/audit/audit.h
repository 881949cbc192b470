// Finding the defects of a case's kernel, and the inputs that the case lacks. It runs on the
// interpreter, and unless its time runs out it gives the same answer every time.
#pragma once

#include "audit/search.h"

enum {
    AUDIT_TRIES = 400, // by default, for each case
};

struct audit_input {
    struct case_input input;
    LIST(const struct mutant_result *) kills; // may be empty
    bool is_unreduced;                        // see struct candidate
};

struct audit_defect {
    struct defect defect;
    // The smallest that shows it. It has no name if only one of the case's own inputs does.
    struct case_input input;
};

enum audit_remedy {
    AUDIT_KILLED,    // by a new input
    AUDIT_TOLERANCE, // the suggested tolerance kills it
    AUDIT_UNEXPLAINED,
};

struct audit_survivor {
    const struct mutant_result *mutant; // a survivor, or one that is waived
    enum audit_remedy remedy;
    double error; // its largest, new inputs included
};

// Errors are fractions of the case's tolerance.
struct audit {
    struct arena arena;
    const struct case_file *file;
    struct case_result result; // with the case's own inputs, and every input on every mutant
    LIST(struct audit_defect) defects;
    LIST(struct audit_input) inputs;
    LIST(struct audit_survivor) survivors;
    LIST(const char *) idle_inputs; // without all of these, the same mutants would be killed

    double original_error; // the original's worst, new inputs included
    double floor;          // see tolerance_floor
    double smallest_error; // among the survivors that the suggested tolerance kills; else 0
    struct tolerance suggested;
    double least_atol_factor; // that goes with it, if the case has a `least-atol`; else 0

    struct search_counts counts;
    const char *stopped; // "budget", "interrupted" or NULL
};

// Fills a zeroed audit, which the caller frees either way. Nothing is searched for unless the
// original is accepted, and the case has a reference.
bool audit_case(const struct case_file *file, const struct run_options *options, size_t tries,
                struct audit *audit, struct error *error);
void audit_free(struct audit *audit);
