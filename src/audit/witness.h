// The defects that a search comes across, each with the proposal that shows it most plainly.
#pragma once

#include "audit/proposal.h"
#include "engine/bench.h"
#include "result/result.h"

// Less is better, from the first field to the last.
struct plainness {
    int obscurity; // the error is slight, or the data is far from ordinary
    double weight;
    size_t departures; // from the model's data, and from the case's own params and layout
};

struct witness {
    struct defect defect; // with no input
    struct proposal proposal;
    struct plainness plainness;
};

typedef LIST(struct witness) witness_list;

// Notes what the original did wrong on the bench's last input, which the proposal stands for.
// Returns whether it certainly fails that input.
bool witness_note(witness_list *witnesses, const struct search_space *space,
                  const struct bench *bench, const struct proposal *proposal);

// Calls `attempt`, which is to note what it shows, on proposals a step simpler than each witness,
// for as long as that improves one.
void witness_reduce(witness_list *witnesses, const struct search_space *space,
                    void (*attempt)(void *context, struct proposal proposal), void *context);
