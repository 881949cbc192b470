// What a survivor needs of the tests in order to die. The engine works that out for each survivor,
// and gap.h groups them by it.
#pragma once

#include "base/list.h"
#include "subject/place.h"

// The most serious first. Records hold the names, so the order may change.
enum need_kind {
    NEED_CHECK,
    NEED_BRANCH,
    NEED_TOLERANCE,
    NEED_PARTIAL_TILE,
    NEED_TRIPS,
    NEED_LARGE_VALUES,
    NEED_VARIED_ARRAY,
    NEED_VALUES,
    NEED_SIZES,
    NEED_SCALAR,
    NEED_SMALL_VALUES,
    NEED_OTHER, // what its mutator advises
    NEED_STRIDES,
    NEED_KEPT_INPUTS,
    // From here on, it is likely that no legal test kills it.
    NEED_CONTRACT, // only an audit finds this one
    NEED_ROUNDING,
    NEED_FAILED_BOUND,
    NEED_NEGATIVE_INDEX,
    NEED_NO_EFFECT,
    NEED_REST, // of a finding only: it holds the kinds that there was no room for
    NEED_KIND_COUNT,
};

struct need_info {
    const char *name;
    const char *meaning;
    const char *help;
    bool overrules; // `help` is better advice than that of any mutator
};

extern const struct need_info need_table[NEED_KIND_COUNT];

// Something that the tests gave the kernel, as "x.shape[1]", "64" and, if it is known, "50".
struct clue {
    const char *name;
    const char *seen;
    const char *wanted;
};

typedef LIST(struct clue) clue_list;

struct need {
    const char *kind;
    clue_list clues;

    // Under pytest, if an output changes: the one that changes most.
    const char *output;
    const char *type; // of its elements; NULL for integers
    const char *test; // that accepted the change; may be NULL
    double change;
    double magnitude; // of its largest value

    // An audit sets these, and survivors that it gives one remedy then share a finding.
    const char *remedy;
    bool is_verified;   // with that remedy, the original passed and this mutant failed
    struct place place; // of the test that the remedy varies; it has no file if there is none
};

// NEED_OTHER for a kind that this release does not know, and for none.
enum need_kind need_kind_of(const struct need *need);
