// A `return` cannot leave a `for`, nor a `loop` in every version of Tile IR. So a halt is passed
// outward one loop at a time: each loop around a report gains a last result that says whether the
// block has halted, and whatever follows the loop tests that in turn. A `for` cannot break either,
// so it carries the flag and makes its remaining trips empty.
#include "exec/gpu/instrument/halt.h"

#include "exec/gpu/instrument/blank.h"
#include "exec/gpu/instrument/carried.h"
#include "ir/walk.h"

static bool is_report(MlirOperation op, MlirValue status_word) {
    MlirValue pointer = ir_operand(op, IR_POINTER);
    if (pointer.ptr && ir_is(ir_definer(pointer), IR_PTR_TO_PTR)) {
        pointer = ir_operand(ir_definer(pointer), IR_SOURCE);
    }
    return ir_same(pointer, status_word);
}

static bool holds_report(MlirOperation root, MlirValue status_word) {
    IR_EACH_NESTED_OP (op, root) {
        if (is_report(op, status_word)) {
            return true;
        }
    }
    return false;
}

static MlirValue make_flag(const struct ir_builder *builder, bool has_halted) {
    return ir_make_bits(builder, ir_type_scalar(builder->context, FORMAT_I1), has_halted);
}

// Leaves the nearest loop with its flag set, or else the entry.
static void leave_if(struct ir_builder builder, MlirValue condition) {
    struct ir_draft draft = {.opcode = IR_IF};
    ir_draft_add(&draft, IR_CONDITION, condition);
    MlirOperation branch = ir_build(&builder, &draft);
    MlirOperation loop = ir_enclosing_loop(branch);
    struct ir_builder arm = ir_at_end(ir_body(branch, 0));
    MlirValue results[IR_MAX_RESULTS];
    int count = loop.ptr ? ir_result_count(loop) : 0;
    for (int i = 0; i < count; i++) {
        results[i] = i + 1 < count ? blank_value(&arm, ir_type_of(ir_result(loop, i)))
                                   : make_flag(&arm, true);
    }
    enum ir_opcode exit = !loop.ptr ? IR_RETURN : ir_is(loop, IR_FOR) ? IR_CONTINUE : IR_BREAK;
    ir_make_terminator(&arm, exit, count, results);
    arm = ir_at_end(ir_body(branch, 1));
    ir_make_terminator(&arm, IR_YIELD, 0, NULL);
}

static MlirOperation add_flag(MlirOperation loop) {
    struct ir_builder before = ir_before(loop);
    MlirValue running = make_flag(&before, false);
    if (ir_is(loop, IR_LOOP)) {
        struct ir_draft draft = ir_draft_of(loop);
        ir_draft_result(&draft, ir_type_of(running));
        draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
        loop = ir_rebuild(loop, &draft);
        carried_pass_on(loop, IR_BREAK, running);
        return loop;
    }
    MlirValue has_halted = carried_add(&loop, running);
    carried_pass_on(loop, IR_CONTINUE, running);
    leave_if(ir_at_start(ir_body(loop, 0)), has_halted);
    return loop;
}

// A report with no mask is that of a `loop` which is out of fuel, and is about to break.
static void halt_after(MlirOperation report) {
    struct ir_builder after = ir_after(report);
    MlirValue mask = ir_operand(report, IR_MASK);
    if (mask.ptr) {
        leave_if(after, mask);
    } else {
        MlirOperation exit = ir_terminator(after.block);
        mlirOperationSetOperand(exit, ir_operand_count(exit) - 1, make_flag(&after, true));
    }
}

static bool halt_block(MlirBlock block, MlirValue status_word) {
    bool ok = true;
    IR_EACH_OP (op, block) {
        if (is_report(op, status_word)) {
            halt_after(op);
        } else if (!ir_is(op, IR_IF) && holds_report(op, status_word)) {
            if (!carried_has_room(op)) {
                return false;
            }
            op = add_flag(op);
            leave_if(ir_after(op), ir_result(op, ir_result_count(op) - 1));
        }
        for (int i = 0; i < ir_region_count(op); i++) {
            ok = ok && halt_block(ir_body(op, i), status_word);
        }
    }
    return ok;
}

bool halt_add(MlirOperation entry) {
    MlirBlock body = ir_body(entry, 0);
    return halt_block(body, ir_argument(body, ir_argument_count(body) - 1));
}
