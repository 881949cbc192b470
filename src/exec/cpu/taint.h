// Private to src/exec/cpu. Undefined lanes. Tiles are ragged, so a correct kernel may divide by
// zero or overflow in lanes that it then masks off. Such a lane is marked, the mark follows the
// data, and it is reported only if it reaches memory, control flow or the output.
//
// Marks lie in a shadow of the frame, which a block has only from its first undefined lane on.
// Each byte of a marked lane holds the number of its cause.
#pragma once

#include "exec/cpu/machine.h"

// Marks a lane of the instruction's result. `reason` must be a literal.
void taint_mark(struct block *block, const struct instruction *instruction, size_t lane,
                const char *reason);

// Carries marks from operands to results, before the instruction runs in a tainted block.
void taint_spread(struct block *block, const struct instruction *instruction);

// Reports the first mark among some lanes of an operand, in a tainted block.
void taint_use(struct block *block, const struct instruction *instruction, int operand, size_t lane,
               size_t count);
