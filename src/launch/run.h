// Running the original or a mutant in the place of a test's launch.
#pragma once

#include "launch/device.h"
#include "launch/inspector.h"

struct launch_options {
    const char *site;              // NULL for the original
    struct schema_place schema;    // to run in on a GPU; zeros for none
    bool original_finishes;        // on this launch, as is known already
    struct inspection *inspection; // for the original on the interpreter; may be NULL
};

// If the kernel finishes, what it wrote is copied into the launch's arrays.
bool launch_run(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                struct launch_options options, struct launch_result *result, struct error *error);

// Copies what a run on the interpreter left into the launch's arrays.
void launch_commit(const struct capture *capture, const struct image *after);

// What the original may spend on the interpreter.
struct cpu_request launch_request(const struct tileref_kernel *kernel);

// On the interpreter, with the fuel that the original sets. The caller frees `after` either way.
bool launch_interpret(struct tileref_kernel *kernel, struct executable *executable,
                      const struct capture *capture, struct image *after,
                      struct launch_result *result, struct error *error);
