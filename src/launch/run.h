// Running the original or a mutant in the place of a test's launch.
#pragma once

#include "launch/kernel.h"

struct launch_result {
    struct outcome outcome; // if it finished, the evidence is of an access outside every allocation
    bool ran_mutant;
    bool blames_mutant; // it did not finish, and the original does on the same memory
};

// If the kernel finishes, what it wrote is copied into the launch's arrays.
bool launch_run(struct tileref_kernel *kernel, const char *site,
                const struct tileref_launch *launch, struct launch_result *result,
                struct error *error);

// On the interpreter, with the fuel that the original sets. The caller frees `after` either way.
bool launch_interpret(struct tileref_kernel *kernel, struct executable *executable,
                      const struct capture *capture, struct image *after,
                      struct launch_result *result, struct error *error);

// On a GPU that has the launch loaded: runs the original, which measures the fuel and shows that a
// fault is the mutant's own, and then the mutant. `after`, if not NULL, receives what each left.
bool launch_on_gpu(struct tileref_kernel *kernel, struct executable *executable,
                   struct resident *gpu, struct image after[2], struct launch_result *result,
                   struct error *error);
