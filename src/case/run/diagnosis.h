// Why a mutant survived, and what would kill it.
#pragma once

#include "case/run/verdict.h"

// From a probed run of the mutant, and what it left in memory.
enum survival diagnosis_of(const struct bench_input *original, const struct mutant *mutant,
                           const struct cpu_probe *probes, const struct image *after);

// "not-reached", "not-infected", "not-propagated" or "within-tolerance".
const char *diagnosis_name(enum survival survival);

// `error` is the mutant's largest, as a fraction of the tolerance.
const char *diagnosis_sentence(struct arena *arena, enum survival survival, double error);
const char *diagnosis_advice(const struct mutator *mutator, enum survival survival, double error,
                             double original_error);
