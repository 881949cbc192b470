// From what is known of a mutant to its status. This is the only place that decides one, for a case
// file and for a test alike, and it is a pure function. docs/reference/verdicts.md has the rules.
#pragma once

#include "engine/observations.h"

// A string that does not apply is NULL.
struct facts {
    const char *invalid;        // why it did not verify
    const char *proof;          // that it equals the original
    const char *duplicate_of;   // the id of a mutant that it equals
    struct observations seen;   // on the backend that judges, or by the tests
    struct observations second; // on the interpreter, where a GPU judges; it need not be started
};

struct policy {
    unsigned original_harm;  // a bit for each kind of harm that the original does too
    bool compares_backends;  // a difference between `seen` and `second` is to be reported
    bool doubts_interpreter; // it fails the original, so its word on a mutant is no use
};

enum waiver_state {
    WAIVER_HOLDS, // or there is none
    WAIVER_UNNEEDED,
    WAIVER_STALE,
};

// It points into the facts and the waiver.
struct verdict {
    enum status status;
    const char *reason;
    const char *evidence;
    const struct observations *basis; // NULL if it does not rest on a run
    bool interpreter_only;            // trapped by harm that no input rejected
    const char *off_device;           // why the interpreter judged it in the GPU's place
    enum status cpu_status;           // these two are `status`, unless backends are compared
    enum status cuda_status;
    bool disagrees;
    enum waiver_state waiver;
};

// `waiver` is the reason that the mutant's waiver gives, or NULL.
struct verdict verdict_decide(const struct facts *facts, const struct policy *policy,
                              const char *waiver);

// The same verdict under a glob or a comment with that reason, which waives only a survivor.
struct verdict verdict_cover(struct verdict verdict, const char *waiver);

// The kinds of harm that trap a mutant, as bits, given those that the original does.
unsigned verdict_trapping_harm(unsigned original_harm);

// Whether that input detects the mutant, by its finding or by harm that traps.
struct cell verdict_cell(const struct observations *seen, size_t input, unsigned original_harm);

// Whether a proof would count. One that a run contradicts does not; a timeout may only be slowness.
bool verdict_admits_proof(const struct observations *seen, const struct policy *policy);

// Whether what a GPU saw counts only once the interpreter has run the mutant too.
bool verdict_needs_second_opinion(const struct observations *seen);
