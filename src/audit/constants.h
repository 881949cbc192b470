// The numbers in a subject's kernels around which their behaviour may change.
#pragma once

#include "subject/subject.h"

// Each list is in the order of the text, with no value twice.
struct constants {
    LIST(int64_t) extents; // of tiles
    LIST(int64_t) integers;
    LIST(double) reals;
    bool has_loop; // so that a large scalar may mean a long run
};

struct constants constants_find(struct arena *arena, const struct subject *subject);
