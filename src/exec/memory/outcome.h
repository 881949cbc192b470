// What came of running one variant on one input. It owns no memory, so it may be copied.
#pragma once

#include "ir/location.h"

#include <stdbool.h>

enum finding {
    FINDING_NOT_RUN,
    FINDING_ACCEPTED, // every launch finished, and no oracle has objected
    // The check rejected what was left behind:
    FINDING_MISMATCH,
    FINDING_GUARD,
    FINDING_INPUT_CHANGED,
    FINDING_STDOUT,
    FINDING_ASSERT_MISSING,
    // The launch ended badly:
    FINDING_FAULT,
    FINDING_ASSERT,
    FINDING_TIMEOUT,
};

static inline bool finding_detects(enum finding finding) {
    return finding > FINDING_ACCEPTED;
}

static inline bool finding_ends_launch(enum finding finding) {
    return finding >= FINDING_FAULT;
}

// Harm that only the interpreter sees, and that does not end a launch.
enum hazard {
    HAZARD_STRAY_READ,
    HAZARD_UNDEFINED,
    HAZARD_RACE,
    HAZARD_COUNT,
};

enum far_stray {
    FAR_NONE,
    FAR_READ,
    FAR_WRITE,
};

struct incident {
    const struct ir_location *location; // of the op to blame, or NULL
    char text[200];                     // one line for people; empty if nothing happened
};

struct outcome {
    enum finding finding;
    // Such as "out[17]: got 0.5, want 0.25" or "load 12 bytes past the end of x".
    struct incident evidence;
    struct incident hazards[HAZARD_COUNT]; // the first of each kind
    struct incident stray_write;           // the first into a guard band, which a check rejects
    enum far_stray far_stray;              // of a fault that is an access beyond a guard band
    struct {
        size_t storage; // or a higher number, for a global or an alloca
        size_t offset;  // in bytes
        bool is_within_block;
    } race;

    // Of a mismatch, a guard or a changed input: the first wrong element, row-major. An index in a
    // guard band counts from the storage's start.
    size_t buffer;
    int64_t index;

    // The largest |got - want| over its allowance, so above 1 is a mismatch. Infinite for any
    // difference that no tolerance would cover. Of a run that stopped early, a lower bound.
    double error;
    // The most loop trips that one block made in one launch. The interpreter counts them.
    uint64_t trips;
    uint64_t work;           // the lanes that the interpreter computed
    uint64_t blocks;         // that it started
    bool is_past_work_limit; // that is why it timed out
    bool has_open_lanes;     // an access gave lanes that the specification leaves undetermined
};

// A bit for each hazard that it has.
static inline unsigned outcome_hazards(const struct outcome *outcome) {
    unsigned hazards = 0;
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT; hazard++) {
        hazards |= outcome->hazards[hazard].text[0] ? 1U << hazard : 0;
    }
    return hazards;
}
