// What a run did to a launch's arrays. A test's tolerance is not known, so changes are measured.
#pragma once

#include "launch/kernel.h"

// The capture's memory must be on the host.
struct arrays {
    const struct tileref_kernel *kernel;
    const struct tileref_launch *launch;
    const struct capture *capture;
};

// Adds each store that lies outside every array, or in one that the original only reads.
void arrays_find_stores(const struct arrays *arrays, const struct image *after,
                        struct harm_list *harm);

// Of the output that changes most, relative to its values.
struct change arrays_measure(const struct arrays *arrays, const struct image *original,
                             const struct image *mutated);
