// How many mutants share a schema. A schema's compile takes longer than its original's by a factor
// that grows with their number, so a slow kernel gets small schemata, which compile side by side.
#pragma once

#include <stddef.h>

enum {
    SCHEMA_LEAST_MUTANTS = 8,
    SCHEMA_MOST_MUTANTS = 256,
    SCHEMA_QUICK_SECONDS = 1, // an original that takes no longer gets the most
};

// `seconds` is the processor time that the original takes to compile.
static inline size_t schema_size(double seconds) {
    double size =
        SCHEMA_MOST_MUTANTS * (seconds > SCHEMA_QUICK_SECONDS ? SCHEMA_QUICK_SECONDS / seconds : 1);
    return size < SCHEMA_LEAST_MUTANTS ? SCHEMA_LEAST_MUTANTS : (size_t)size;
}
