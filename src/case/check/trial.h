// One input, ready to judge any number of variants: memory before, and what must be there after.
// A trial is not changed once made, so threads may share it.
#pragma once

#include "case/generate/sample.h"
#include "exec/memory/oracle.h"

struct trial {
    struct sample sample;
    struct workload workload;
    struct oracle oracle;
    struct tolerance tolerance;
    struct expectation *expectation;
};

// Calls the reference, once unless the tolerance has `backward`. A reference that fails is an
// ERROR_INPUT that names it. Where an output's poison would pass for its answer, `initial` has
// other bits, so a launch must start from `initial`.
struct trial *trial_create(const struct case_file *file, const struct case_input *input,
                           struct tolerance tolerance, struct error *error);
// The same for an input that may be illegal. On a failure, REFERENCE_REFUSED says that it is: it
// cannot be generated, or the reference says that it has no answer.
struct trial *trial_attempt(const struct case_file *file, const struct case_input *input,
                            struct tolerance tolerance, enum reference_ending *ending,
                            struct error *error);
void trial_destroy(struct trial *trial);

// Whether the input accepts a kernel that does nothing at all. If every input does, the case
// tests nothing.
bool trial_accepts_idleness(const struct trial *trial);

// For receipts. The first covers the initial memory and the plan, and the second what the run must
// leave behind.
struct hash trial_input_hash(const struct trial *trial);
struct hash trial_expected_hash(const struct trial *trial);
