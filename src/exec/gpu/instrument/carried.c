#include "exec/gpu/instrument/carried.h"

#include "ir/walk.h"

bool carried_has_room(MlirOperation loop) {
    return ir_result_count(loop) < IR_MAX_RESULTS && ir_operand_count(loop) < IR_MAX_OPERANDS;
}

static struct ir_draft with_value(MlirOperation op, MlirValue value) {
    struct ir_draft draft = ir_draft_of(op);
    ir_draft_add(&draft, IR_VALUES, value);
    draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    return draft;
}

MlirValue carried_add(MlirOperation *loop, MlirValue initial) {
    struct ir_draft draft = with_value(*loop, initial);
    ir_draft_result(&draft, ir_type_of(initial));
    *loop = ir_rebuild(*loop, &draft);
    return ir_add_argument(ir_body(*loop, 0), ir_type_of(initial));
}

void carried_pass_on(MlirOperation loop, enum ir_opcode terminator, MlirValue value) {
    IR_EACH_NESTED_OP (op, loop) {
        if (ir_is(op, terminator) && ir_enclosing_loop(op).ptr == loop.ptr) {
            struct ir_draft draft = with_value(op, value);
            op = ir_rebuild(op, &draft); // the walk goes on from the rebuilt op
        }
    }
}
