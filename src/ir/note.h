// Private to src/ir. What a registered dialect would keep in an op's properties is kept in a note
// that the context owns. The op's one extra attribute holds the note's address, so it survives
// cloning and is read without a table or a lock.
#pragma once

#include "ir/op.h"

struct ir_note {
    struct ir_context *context;
    enum ir_opcode opcode;
    int origin;
    const struct ir_location *location;
    uint16_t role_sizes[IR_MAX_ROLES];
};

// The name sorts before every other, which makes the note the op's first attribute.
#define IR_NOTE_NAME "$note"

static inline const struct ir_note *ir_note(MlirOperation op) {
    MlirAttribute address = mlirOperationGetDiscardableAttribute(op, 0).attribute;
    return (const struct ir_note *)(intptr_t)mlirIntegerAttrGetValueInt(address);
}

MlirAttribute ir_note_attribute(const struct ir_note *note);
