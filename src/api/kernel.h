// One specialisation, as a case whose sizes are all unknown.
#pragma once

#include "api/capture.h"
#include "base/map.h"
#include "case/case.h"
#include "case/run/selection.h"
#include "exec/cpu/interpreter.h"
#include "exec/gpu/compile/compiler.h"

// The original or a mutant, in the forms that have been asked for so far.
struct executable {
    struct mutant *mutant; // NULL for the original
    struct cpu_program *program;
    struct cubin cubin;
    const struct tileref_device *device; // that the cubin is for; NULL if there is none yet
};

struct tileref_kernel {
    struct arena arena;
    struct case_file *file;
    struct selection selection;

    bool has_mutants; // they are found when first needed
    struct mutant_set mutants;
    const char **keys; // of each mutant's site

    struct executable original;
    struct executable latest; // the mutant that ran last
    struct buffer printed;
};

void kernel_find_mutants(struct tileref_kernel *kernel);

// Captures a launch, and checks that it fits the entry. The caller frees the capture either way.
bool kernel_capture(const struct tileref_kernel *kernel, const struct tileref_launch *launch,
                    struct capture *capture, struct error *error);

// The mutant at that site, or the original if there is none. NULL if it cannot be built.
struct executable *kernel_select(struct tileref_kernel *kernel, const char *site,
                                 struct error *error);

const struct ir_module *kernel_module(const struct tileref_kernel *kernel,
                                      const struct executable *executable);
// The capture's launch, as the executable changes it.
struct plan_step kernel_step(const struct executable *executable, struct capture *capture);
