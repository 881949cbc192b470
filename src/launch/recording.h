// Copies of a kernel's smallest launches, on which its proofs are checked.
#pragma once

#include "engine/bench.h"
#include "launch/capture.h"

// A zeroed recording is empty and ready.
struct recording {
    LIST(struct recorded_launch *) launches; // the smallest first
    size_t bytes;
};

// Copies the launch, unless it has it or has no room.
bool recording_add(struct recording *recording, const struct capture *capture, struct error *error);
void recording_free(struct recording *recording);
// Of its launches, in their order.
struct hash recording_hash(const struct recording *recording);

// A bench whose inputs are the launches that the interpreter can afford, and that the original has
// run. It has none if the kernel is past the interpreter's limits. The caller closes it before the
// recording changes.
void recording_open_bench(const struct recording *recording, const struct subject *subject,
                          struct bench *bench);
