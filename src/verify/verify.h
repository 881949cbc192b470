// The audit of a report against its receipt. It shares the readers, the mutators, the prover and
// the interpreter with the run. It does not share the verdict rules, the tally or the reporters, so
// a fault in those, or an edit afterwards, shows as a difference.
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/pool.h"

#include <stdatomic.h>
#include <stdint.h>

struct verify_options {
    bool replay;             // run each kill again, on the interpreter
    uint64_t work;           // of an original there, as in a request
    struct pool *pool;       // may be NULL
    const atomic_bool *stop; // once set, the audit fails with ERROR_INTERRUPTED
    // The paths of the built-in cases, which a run of `--all` must cover.
    const char *const *corpus;
    size_t corpus_count;
    const char *build; // the hash of the running program, as its receipts give it
};

// What one build may make differently from another. A difference there refutes a receipt of the
// running build. In another build's receipt it only shows what cannot be checked.
enum doubt {
    DOUBT_NONE, // the receipt is wrong, whichever build wrote it
    DOUBT_REPORTS,
    DOUBT_CORPUS,
    DOUBT_INPUTS,
    DOUBT_MUTANT_LIST,
    DOUBT_MUTANT_CODE,
    DOUBT_PROOFS,
    DOUBT_KILLS,
    DOUBT_COUNT,
};

struct difference {
    enum doubt doubt;
    const char *text;
};

struct verification {
    struct arena arena;
    const char *other_release; // that wrote the receipt; NULL if the running build did
    LIST(struct difference) differences;
    name_list left_out; // each as "NAME: CAUSE"
    size_t cases;
    size_t mutants;
    size_t replayed;
    bool certified; // as worked out here
};

// Fills a zeroed verification, whose arena the caller frees either way. Fails only if the receipt
// or the report cannot be read, or on a stop. Case files are found as the run found them, and their
// references are called.
bool verify_folder(const char *folder, const struct verify_options *options,
                   struct verification *verification, struct error *error);
