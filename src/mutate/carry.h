// The values that a `for` or a `loop` carries from one trip to the next.
#pragma once

#include "ir/walk.h"

struct carry {
    MlirOperation loop; // null if there is no such value
    int index;          // among the carried values
};

static inline int carry_count(MlirOperation op) {
    return ir_is(op, IR_FOR) || ir_is(op, IR_LOOP) ? ir_operands(op, IR_VALUES).count : 0;
}

// The carried value that this argument of a body, or result of a `for`, stands for.
struct carry carry_of(MlirValue value);

// Before the first trip, at the start of a trip, and as the last `continue` in the text hands it
// on. The last is a null value in a loop that never continues.
MlirValue carry_initial(struct carry carry);
MlirValue carry_argument(struct carry carry);
MlirValue carry_next(struct carry carry);

// What a loop last computed for this argument or result of it; a null value for any other value.
MlirValue carry_update(MlirValue value);
