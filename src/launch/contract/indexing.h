// What a kernel's own indices say of its arrays' axes. It is read from the accesses through views,
// and only chooses among relations that held. No proof rests on it.
#pragma once

#include "launch/function.h"

struct array_axis {
    const char *array;
    int axis;
};

// Of two answers from different specialisations, the later in this order stands.
enum indexing {
    INDEXING_UNKNOWN,
    INDEXING_SHARED, // an index into one is also one into the other
    INDEXING_APART,  // none is, in some specialisation
};

enum indexing indexing_compare(const struct tileref_study_options *function, struct array_axis a,
                               struct array_axis b);
// The only constant whose value of 0 or 1 decides whether they are apart, with that value; or NULL.
const struct binding *indexing_find_switch(const struct tileref_study_options *function,
                                           struct array_axis a, struct array_axis b);
// Whether the kernel reads the array, which is then more likely its caller's than its wrapper's.
bool indexing_is_read(const struct tileref_study_options *function, const char *array);
// Whether an index into it is worked out from the block id on that axis of the grid.
bool indexing_follows_block(const struct tileref_study_options *function, struct array_axis own,
                            int grid_axis);
// Whether the kernel does nothing with the scalar but multiply by it, or make it a view's stride.
bool indexing_only_steps_by(const struct tileref_study_options *function, const char *scalar);
// Whether the kernel compares something that it works out from the scalar and from a position in
// `window` with the size of `whole`, or with a position in that.
bool indexing_places_within(const struct tileref_study_options *function, const char *scalar,
                            struct array_axis window, struct array_axis whole);
