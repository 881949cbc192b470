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
    struct scrutiny scrutiny;
    struct map samples; // how many large launches there have been, of each function and sort
};

// Adds a defect that a launch from that source showed, unless its place has one of that kind.
void inspector_add(struct tileref_inspector *inspector, const struct tileref_source *source,
                   struct defect defect);

// Of one launch. The caller frees the list in `lanes`.
struct inspection {
    struct tileref_inspector *inspector;
    const struct tileref_source *source;
    struct tileref_kernel *kernel;
    struct open_lanes lanes;
    bool is_sampled;              // the run in hand is of the blocks at the grid's edges
    struct tileref_effort effort; // of a run of the inspection's own
};

// Of an op, or with no location of the function's start.
struct place inspection_place(const struct inspection *inspection, struct arena *arena,
                              const struct ir_location *location);
void inspection_add(const struct inspection *inspection, struct defect defect);

// Asks the original's run for what an inspection needs.
void inspection_prepare(struct inspection *inspection, const struct capture *capture,
                        struct cpu_request *request);
// After that run, and before what it wrote is copied back.
void inspection_finish(struct inspection *inspection, struct capture *capture,
                       const struct outcome *outcome, const struct image *after);

// Both, around a run of its own that changes no array. Of a large launch it takes a sample,
// and of many launches only the first.
bool inspection_try(struct inspection *inspection, const struct tileref_launch *launch,
                    struct error *error);
