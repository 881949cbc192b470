#include "mutate/carry.h"

static MlirOperation last_exit(MlirOperation loop, enum ir_opcode opcode) {
    MlirOperation last = {NULL};
    IR_EACH_NESTED_OP (op, loop) {
        if (ir_is(op, opcode) && ir_enclosing_loop(op).ptr == loop.ptr) {
            last = op;
        }
    }
    return last;
}

struct carry carry_of(MlirValue value) {
    if (ir_is(ir_definer(value), IR_FOR)) {
        return (struct carry){ir_definer(value), ir_value_index(value)};
    }
    MlirOperation owner = value.ptr ? ir_argument_owner(value) : (MlirOperation){NULL};
    int index = carry_count(owner) > 0 ? ir_value_index(value) - ir_is(owner, IR_FOR) : -1;
    return index < 0 ? (struct carry){{NULL}, 0} : (struct carry){owner, index};
}

MlirValue carry_initial(struct carry carry) {
    return ir_operand_at(carry.loop, ir_operands(carry.loop, IR_VALUES).first + carry.index);
}

MlirValue carry_argument(struct carry carry) {
    return ir_argument(ir_body(carry.loop, 0), carry.index + ir_is(carry.loop, IR_FOR));
}

MlirValue carry_next(struct carry carry) {
    MlirOperation next = last_exit(carry.loop, IR_CONTINUE);
    return next.ptr ? ir_operand_at(next, carry.index) : (MlirValue){NULL};
}

MlirValue carry_update(MlirValue value) {
    if (ir_is(ir_definer(value), IR_LOOP)) {
        MlirOperation end = last_exit(ir_definer(value), IR_BREAK);
        return end.ptr ? ir_operand_at(end, ir_value_index(value)) : (MlirValue){NULL};
    }
    struct carry carry = carry_of(value);
    return carry.loop.ptr ? carry_next(carry) : (MlirValue){NULL};
}
