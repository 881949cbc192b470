// What memory must hold after a run. Only this folder uses this header.
#pragma once

#include "case/case.h"
#include "exec/memory/oracle.h"

struct trial;

// How one element of a storage is judged. Where buffers overlap, the later claim here wins.
enum claim {
    CLAIM_GAP,     // of no buffer: its poison must stay
    CLAIM_INPUT,   // its bytes must stay
    CLAIM_SCRATCH, // anything goes
    CLAIM_KEPT,    // of an output that the reference leaves alone: its bytes must stay
    CLAIM_WRITTEN, // compared as a number
};

// Its arrays live in the arena of the trial's sample.
struct expectation {
    struct image memory;
    uint8_t **claims;             // for each storage, one for each element
    size_t *slot_counts;          // for each storage
    bool *is_judged;              // for each storage: not scratch throughout
    bool *is_constant;            // for each storage: it must end as it began
    struct tolerance *tolerances; // for each buffer
    const char *text;             // or NULL
    bool is_text_ordered;
};

// |got - want| over its allowance: 0 if they count as equal, and infinite if no tolerance would do.
double expectation_error(const struct trial *trial, size_t buffer, uint64_t got, uint64_t want);

// The oracle of a trial. An assertion that the input expects becomes FINDING_ACCEPTED.
void expectation_check(const void *context, const struct image *after, struct outcome *outcome);
