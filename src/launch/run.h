// Running the original or a mutant in the place of a test's launch.
#pragma once

#include "launch/inspector.h"

struct launch_result {
    struct outcome outcome; // if it finished, the evidence is of an access outside every allocation
    bool ran_mutant;
    bool blames_mutant; // it did not finish, and the original does on the same memory
    // The original is past one of the interpreter's limits, which the outcome's evidence names.
    bool is_refused;
};

// If the kernel finishes, what it wrote is copied into the launch's arrays. An `inspection`, which
// may be NULL, is for the original on the interpreter.
bool launch_run(struct tileref_kernel *kernel, const char *site,
                const struct tileref_launch *launch, struct inspection *inspection,
                struct launch_result *result, struct error *error);

// What the original may spend on the interpreter.
struct cpu_request launch_request(const struct tileref_kernel *kernel);

// On the interpreter, with the fuel that the original sets. The caller frees `after` either way.
bool launch_interpret(struct tileref_kernel *kernel, struct executable *executable,
                      const struct capture *capture, struct image *after,
                      struct launch_result *result, struct error *error);

// On a GPU that has the launch loaded: runs the original, which measures the fuel and shows that a
// fault is the mutant's own, unless both are known; and then the mutant. `after`, if not NULL,
// receives what each left.
bool launch_on_gpu(struct tileref_kernel *kernel, struct executable *executable,
                   struct resident *gpu, struct image after[2], struct launch_result *result,
                   struct error *error);
