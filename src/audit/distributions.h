// The kinds of data that a search tries, each made into a generator that suits a buffer.
#pragma once

#include "audit/constants.h"
#include "case/case.h"

enum {
    DISTRIBUTION_UNIT,   // floats between 0 and 1
    DISTRIBUTION_SPARSE, // zeros and ones
};

enum distribution_trait {
    DISTRIBUTION_FAR = 1 << 0,   // from ordinary data, so a failure on other data says more
    DISTRIBUTION_ALONE = 1 << 1, // worth trying in one buffer at a time
    DISTRIBUTION_LONG = 1 << 2,  // worth trying on rows of several tiles
};

// Distributions are numbered from 0. The last ones draw from the kernel's constants, a few at a
// time, so their count depends on the kernel.
size_t distribution_count(const struct constants *constants);
const char *distribution_name(size_t distribution);
unsigned distribution_traits(size_t distribution);

// A generator that keeps to the buffer's domain at these params, and lives in `arena`. NULL if the
// distribution does not suit the buffer.
const struct generator *distribution_generator(struct arena *arena, const struct subject *subject,
                                               const struct constants *constants,
                                               const struct bindings *params, size_t index,
                                               size_t buffer);
