// Why a mutant survived, and what would kill it.
#pragma once

#include "engine/bench.h"
#include "engine/observations.h"
#include "mutate/mutant.h"

// How far the change got, from a probed run of the mutant and what it left in memory.
enum survival survivor_progress(const struct bench_input *original, const struct mutant *mutant,
                                const struct cpu_probe *probes, const struct image *after);

// A survivor's reason, such as "not-infected".
const char *survivor_reason(const struct diagnosis *found);

// Sets the survivor's diagnosis and advice. Its `error` must be set.
void survivor_explain(struct case_result *result, const struct mutator *mutator,
                      const struct observations *seen, struct mutant_result *survivor);

// Whether what marks it is a store into an input.
bool survivor_changes_input(const struct diagnosis *found);
// Whether its error is so far above the original's, and above rounding, that a tolerance fits
// between them.
bool survivor_exceeds_original(const struct case_result *result,
                               const struct mutant_result *survivor);
