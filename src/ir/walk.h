// Moving through a module.
#pragma once

#include "ir/op.h"

// The ops of one block. The body must not erase `op`.
#define IR_EACH_OP(op, block)                                                                      \
    for (MlirOperation op = mlirBlockGetFirstOperation(block); (op).ptr;                           \
         (op) = mlirOperationGetNextInBlock(op))

// Every op inside `root`, in the order of the text. The body must not erase `op`.
#define IR_EACH_NESTED_OP(op, root)                                                                \
    for (MlirOperation op = ir_next_op(root, root); (op).ptr; (op) = ir_next_op(root, op))

// The uses of a value. The body must not change them.
#define IR_EACH_USE(use, value)                                                                    \
    for (MlirOpOperand use = mlirValueGetFirstUse(value); (use).ptr;                               \
         (use) = mlirOpOperandGetNextUse(use))

// The op after `op` in the text, or a null op at the end of `root`.
MlirOperation ir_next_op(MlirOperation root, MlirOperation op);

// The block's last op, or a null op. This walks the block.
MlirOperation ir_terminator(MlirBlock block);

// The nearest op of that kind around `op`, or a null op.
MlirOperation ir_enclosing(MlirOperation op, enum ir_opcode opcode);
// The nearest `for` or `loop` around `op`, or a null op.
MlirOperation ir_enclosing_loop(MlirOperation op);
// Whether an op of that kind lies anywhere inside `root`.
bool ir_holds(MlirOperation root, enum ir_opcode opcode);
// Whether `inner` is `outer` or lies within it.
bool ir_contains(MlirOperation outer, MlirOperation inner);

// The op whose block has this argument, or a null op for a result.
MlirOperation ir_argument_owner(MlirValue value);
// The value's place among its op's results or its block's arguments.
int ir_value_index(MlirValue value);

// What the text called the value, without its '%': "sum", or "sizes#1" for one of a group. Empty if
// it had no name.
const char *ir_value_name(MlirValue value);

static inline bool ir_is_used(MlirValue value) {
    return mlirValueGetFirstUse(value).ptr;
}
