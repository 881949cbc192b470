// One input, ready to judge any number of variants: memory before, and what must be there after.
// A trial is not changed once made, so threads may share it.
#pragma once

#include "memory/image.h"
#include "memory/outcome.h"

struct trial {
    struct sample sample;
    struct image initial;
    struct tolerance tolerance;
    bool expects_assert;
    struct expectation *expectation; // NULL accepts every run that finishes
};

// Calls the reference, once. A reference that fails is an ERROR_INPUT that names it. Where an
// output's poison would pass for its answer, `initial` has other bits, so a launch must start from
// `initial`.
struct trial *trial_create(const struct case_file *file, const struct case_input *input,
                           struct tolerance tolerance, struct error *error);
void trial_destroy(struct trial *trial);

// Completes `outcome` for a run that has ended. On entry its finding is FINDING_NOT_RUN if every
// launch finished, else FAULT, ASSERT or TIMEOUT with the evidence; `after` may then be NULL. An
// assertion that the input expects becomes FINDING_ACCEPTED. `printed` is what the kernel printed.
void trial_check(const struct trial *trial, const struct image *after, const char *printed,
                 struct outcome *outcome);

// For receipts: of memory and the plan before, and of what must be there after.
struct hash trial_input_hash(const struct trial *trial);
struct hash trial_expected_hash(const struct trial *trial);
