// One built mutant on the interpreter.
#pragma once

#include "engine/bench.h"
#include "engine/observations.h"
#include "mutate/mutant.h"

// A variant, lowered and ready to run beside the bench's other modules.
struct interpreted {
    const struct bench *bench;
    const struct mutant *mutant; // NULL for the original
    struct cpu_program *own;     // NULL unless it has a module of its own
    const struct cpu_program **programs;
};

// Fails for a module past the interpreter's limits. The caller closes it either way.
bool interpreted_open(struct interpreted *variant, const struct bench *bench,
                      const struct mutant *mutant, struct error *error);
void interpreted_close(struct interpreted *variant);

// The workload, the programs and the plan are filled in.
struct outcome interpreted_run(const struct interpreted *variant, const struct oracle *oracle,
                               struct cpu_request request);

// Runs the mutant with every check on, beside the original's run on that input. The caller frees
// `after`, which receives what it left in memory.
struct outcome interpreted_diagnose(const struct interpreted *variant,
                                    const struct bench_input *input, struct diagnosis *found,
                                    struct image *after);

// Starts the observations with the inputs in order. One that cannot tell the mutant from the
// original has already accepted it.
void interpretation_start(struct observations *seen, const struct bench *bench,
                          const struct mutant *mutant);

// Runs the inputs of the order until one detects the mutant, or all with `full_matrix`. If all
// accept it, examines it. Where a GPU has accepted it already, it is only examined.
// Returns false, with `seen` emptied, if the bench was stopped.
bool interpretation_judge(const struct bench *bench, const struct mutant *mutant, bool full_matrix,
                          struct observations *seen);
