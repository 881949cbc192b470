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

// The loop's operand, which is the value before the first trip.
MlirValue carry_initial(struct carry carry);
// The body's argument, which is the value at the start of each trip.
MlirValue carry_argument(struct carry carry);
// What the last `continue` in the text hands on; a null value in a loop that never continues.
MlirValue carry_next(struct carry carry);

// What a loop last computed for this argument or result of it; a null value for any other value.
MlirValue carry_update(MlirValue value);
