// What is fuzzed. A target takes any bytes, and aborts if the tool breaks a promise on them.
// docs/internals/testing.md lists the promises.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// How far an input got.
enum fuzz_depth {
    FUZZ_REFUSED,
    FUZZ_READ,
    FUZZ_INTERPRETED, // the original ran
    FUZZ_MUTATED,     // so did a mutant
};

struct fuzz_rig {
    const char *scratch; // a folder; a target reads and writes no file outside it
    bool tries_all;      // every mutant, not just a few that the input's hash picks
};

struct fuzz_target {
    const char *name;
    enum fuzz_depth (*run)(const struct fuzz_rig *rig, const void *bytes, size_t size);
};

// "bytecode", "text", "generic", "case", "npy" or "contract"; else NULL.
const struct fuzz_target *fuzz_find_target(const char *name);

// Copies every kernel of the checkout into the scratch folder, for case files to name.
void fuzz_fill_scratch(const struct fuzz_rig *rig);
