// Finds the defects that the ordinary launches of a kernel show.
#pragma once

#include "launch/dependence.h"
#include "launch/kernel.h"

// A zeroed inspector is ready.
struct tileref_inspector {
    struct arena arena;
    const char *root; // places are given relative to this folder; may be NULL
    bool is_strict;
    defect_list defects;
    LIST(struct place) functions; // where each defect's function starts
};

// Of one launch. The caller frees the list in `lanes`.
struct inspection {
    struct tileref_inspector *inspector;
    const struct tileref_source *source;
    struct tileref_kernel *kernel;
    struct open_lanes lanes;
};

// Asks the original's run for what an inspection needs.
void inspection_prepare(struct inspection *inspection, const struct capture *capture,
                        struct cpu_request *request);
// After that run, and before what it wrote is copied back.
void inspection_finish(struct inspection *inspection, struct capture *capture,
                       const struct outcome *outcome, const struct image *after);

// Both, around a run of its own that changes no array. It passes over a launch that is not small.
bool inspection_try(struct inspection *inspection, const struct tileref_launch *launch,
                    struct error *error);
