// The kinds of data that a search tries, as generators in the case file's words.
#pragma once

#include "audit/constants.h"

struct distribution_context {
    struct arena *arena;
    const struct case_file *file;
    const struct constants *constants;
    const struct bindings *params;
};

enum {
    DISTRIBUTION_UNIT, // floats between 0 and 1
};

// The last distributions go through the kernel's constants, so how many there are depends on it.
size_t distribution_count(const struct constants *constants);
const char *distribution_name(size_t distribution);

// A generator within the buffer's domain, such as "{uniform: [-4, 4]}". NULL if the distribution
// does not suit the buffer.
const char *distribution_generator(const struct distribution_context *setting, size_t index,
                                   size_t buffer);

// The shortest text that reads back as that number.
const char *distribution_number(struct arena *arena, struct number number);
