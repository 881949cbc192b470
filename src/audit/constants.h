// The numbers in a kernel around which its behaviour may change.
#pragma once

#include "case/case.h"

// Each list is in the order of the text, with no value twice.
struct constants {
    LIST(int64_t) extents; // of tiles
    LIST(int64_t) integers;
    LIST(double) reals;
    bool has_loop; // so that a large scalar may mean a long run
};

struct constants constants_find(struct arena *arena, const struct case_file *file);
