// What proofs may take for granted of a kernel's launches: the assumptions of its signature, less
// those that a recorded launch has contradicted.
#pragma once

#include "launch/capture.h"

struct premises {
    struct arena arena;
    // A shallow copy of the kernel's subject whose domain holds every recorded launch. Mutants are
    // found in the subject itself, since a process that has recorded nothing must find the same.
    struct subject legal;
    unsigned contradicted; // a set of `enum assumption`
    bool reads_nan;        // so the mutants that only a NaN tells apart are worth judging
};

// The subject must outlast them.
void premises_open(struct premises *premises, const struct subject *subject);
void premises_close(struct premises *premises);

// Reads every float that the kernel may read.
bool premises_admit(struct premises *premises, const struct capture *capture, struct error *error);
