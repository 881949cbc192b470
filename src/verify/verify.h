// The audit of a report against its receipt. It shares no code with the judge or the reporters, so
// a fault there, or an edit afterwards, shows as a difference.
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/pool.h"

struct verify_options {
    bool replay;       // run each kill again, on the interpreter
    struct pool *pool; // may be NULL
    // The paths of the built-in cases, which a run of `--all` must cover.
    const char *const *corpus;
    size_t corpus_count;
};

struct verification {
    struct arena arena;
    LIST(const char *) differences;
    size_t cases;
    size_t mutants;
    size_t replayed;
    bool certified; // as worked out here
};

// Fills a zeroed verification, whose arena the caller frees either way. Fails only if the receipt
// or the report cannot be read. Case files are found as the run found them, and their references
// are called.
bool verify_folder(const char *folder, const struct verify_options *options,
                   struct verification *verification, struct error *error);
