// What one backend saw of one mutant. These are facts: verdict.h says what they mean.
#pragma once

#include "engine/diagnosis.h"
#include "result/result.h"

struct observations {
    struct cell *cells; // one for each input; NULL until it is started
    unsigned *harm;     // for each input, a bit for each kind that its diagnosis found
    size_t *order;      // the inputs to try
    size_t order_count;

    // Of the first input that did not accept the mutant; FINDING_ACCEPTED once all have; and until
    // either, FINDING_NOT_RUN.
    enum finding finding;
    char *evidence;     // of that finding, or of the skip; may be NULL
    char *skip;         // why it could not be judged, or NULL
    char *refusal;      // why the compiler would not take it, or NULL
    bool was_late;      // the GPU's watchdog ended it, where fuel did not
    bool needed_poison; // every test accepted it while uninitialised arrays held zeros
    bool had_hazard;    // in any run, examined or not

    struct diagnosis diagnosis;
    size_t changed_on; // the input that its change is from; SIZE_MAX if that is not known
    size_t launches;   // that there were to examine; 0 if all were
};

// Forgets what it held. No input has been run, and none is in the order.
void observations_start(struct observations *seen, size_t input_count);
void observations_free(struct observations *seen);

// Call in the order in which the inputs were tried.
void observations_add(struct observations *seen, size_t input, const struct outcome *outcome);
// The same for a test, which says only how it ended and why.
void observations_add_finding(struct observations *seen, size_t input, enum finding finding,
                              const char *evidence);
// Says that no input is left to try.
void observations_finish(struct observations *seen);
void observations_add_diagnosis(struct observations *seen, size_t input,
                                const struct diagnosis *found);
// Undoes that, if no other input has added one.
void observations_forget_diagnosis(struct observations *seen, size_t input);
void observations_skip(struct observations *seen, const char *reason, const char *evidence);
