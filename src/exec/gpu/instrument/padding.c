#include "exec/gpu/instrument/padding.h"

#include "exec/gpu/instrument/blank.h"
#include "ir/walk.h"

// The load gets a view of its own, since an atomic that shares this one may have no padding.
static void pad_view(MlirOperation load) {
    MlirValue view = ir_operand(load, IR_VIEW);
    struct ir_type padded = *ir_type_of(view);
    if (padded.padding || ir_is(ir_definer(view), IR_ASSUME)) {
        return;
    }
    struct ir_builder builder = ir_before(load);
    struct ir_draft draft = ir_draft_of(ir_definer(view));
    padded.padding = IR_PAD_ZERO;
    draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    draft.result_count = 0;
    ir_draft_result(&draft, ir_type_get(builder.context, &padded));
    ir_set_operand(load, IR_VIEW, ir_result(ir_build(&builder, &draft), 0));
}

// Returns the load, which may be a new op.
static MlirOperation pad_masked_lanes(MlirOperation load) {
    if (!ir_operand(load, IR_MASK).ptr || ir_operand(load, IR_PADDING).ptr) {
        return load;
    }
    struct ir_builder builder = ir_before(load);
    struct ir_draft draft = ir_draft_of(load);
    ir_draft_add(&draft, IR_PADDING, blank_value(&builder, ir_type_of(ir_result(load, 0))));
    return ir_rebuild(load, &draft);
}

void padding_add_zeros(struct ir_module *module) {
    IR_EACH_NESTED_OP (op, module->op) {
        if (ir_is(op, IR_LOAD_VIEW_TKO)) {
            pad_view(op);
        } else if (ir_is(op, IR_LOAD_PTR_TKO)) {
            op = pad_masked_lanes(op);
        }
    }
}
