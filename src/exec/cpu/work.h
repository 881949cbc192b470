// Private to src/exec/cpu. The limit on a run's work, and its stop. Each function returns false,
// having halted the run, if that is past the limit or has been stopped.
#pragma once

#include "exec/cpu/machine.h"

enum {
    WORK_BETWEEN_LOOKS = 1 << 22, // at the stop, in lanes
};

// For code that may go on for long between two charges.
bool work_heed_stop(struct block *block, const struct instruction *instruction);

bool work_charge(struct block *block, const struct instruction *instruction, uint64_t work);

// Before a block starts: charges for its code, and foresees the other blocks if that was asked for.
bool work_start_block(struct block *block);
// Foresees so many more trips of the loop that ends in this instruction, if that was asked for.
bool work_expect_trips(struct block *block, const struct instruction *instruction, uint64_t trips);
