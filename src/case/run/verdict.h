// One backend's judgement of one mutant, from its outcomes on the inputs.
#pragma once

#include "case/run/bench.h"
#include "mutate/mutant.h"
#include "result/result.h"

// Why a mutant survived. Each gets further than the one before.
enum survival {
    SURVIVAL_NOT_REACHED,
    SURVIVAL_NOT_INFECTED,
    SURVIVAL_NOT_PROPAGATED,
    SURVIVAL_WITHIN_TOLERANCE,
};

struct verdict {
    enum status status; // killed, trapped, survived or skipped
    const char *reason; // a constant string; NULL while it is a survivor not yet examined
    struct incident evidence;
    enum survival survival;
    bool interpreter_only;
    bool is_undefined; // the interpreter saw a hazard, even one that does not count

    size_t *order; // the inputs to try
    size_t order_count;
    struct cell *cells; // one for each input
};

// Starts as a survivor. Inputs that cannot tell it from the original already accept it.
void verdict_start(struct verdict *verdict, const struct bench *bench, const struct mutant *mutant);
void verdict_free(struct verdict *verdict);

// Call in the order of `order`: the first input to detect the mutant sets the status.
void verdict_add(struct verdict *verdict, size_t input, const struct outcome *outcome);

// For harm that only the interpreter sees, once every input has accepted the outputs.
void verdict_trap(struct verdict *verdict, size_t input, enum hazard hazard,
                  const struct incident *evidence);

void verdict_skip(struct verdict *verdict, const char *reason, const char *detail);

bool verdict_ran_out_of_fuel(const struct verdict *verdict);
