// One run of a variant on a GPU: the steps that a runner is given, and the outcome that its answer
// stands for.
#pragma once

#include "exec/gpu/compile/compiler.h"
#include "exec/gpu/device/layout.h"

struct gpu_run {
    const struct variant *variant;
    const struct cubin *const *cubins; // one for each of the subject's modules
    uint32_t selector;                 // for the variant's module; other schemata get 0
    size_t first_module;               // the runner's index for the subject's first
    size_t input;
    uint32_t fuel;
    bool may_trap;       // if not, a fault counts only when a second worker has it too
    struct image *after; // if not NULL, it is replaced when the launches all finish

    // Only for resident_run:
    bool keeps; // what it leaves is what later runs on this input are compared with
    // If not NULL, receives that comparison, which covers all memory. `after` is then replaced only
    // if it differs.
    struct image_difference *difference;
    size_t element_size; // for that
};

struct gpu_answer {
    bool is_late; // it never came
    struct reply reply;
    struct buffer printed;
    struct buffer pages;
};

void gpu_answer_free(struct gpu_answer *answer);

void gpu_run_write_steps(const struct layout *layout, const struct gpu_run *run,
                         struct buffer *steps);

// How the launches ended: FINDING_ACCEPTED if they all finished.
struct outcome gpu_run_ending(const struct layout *layout, const struct gpu_run *run,
                              const struct gpu_answer *answer);

// The same once the layout's oracle has checked the pages that came back.
struct outcome gpu_run_conclude(const struct layout *layout, const struct gpu_run *run,
                                const struct gpu_answer *answer);
