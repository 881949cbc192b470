// Copies ops from a mutant into a schema, with a map from the mutant's values to the schema's, as
// when inlining. An operand that is not in the map yet comes from a new pure op, which is copied on
// demand at the place of its use (rematerialisation). A copy inside an arm of an `if` cannot be
// seen outside it, so copies are also kept on a stack, and leave the map when their arm ends.
#include "exec/gpu/schema/graft.h"

#include "ir/make.h"
#include "ir/walk.h"

void graft_bind(struct graft *graft, MlirValue value, MlirValue in_schema) {
    map_put_pointer(&graft->values, value.ptr, in_schema.ptr);
}

void graft_bind_results(struct graft *graft, MlirOperation op, MlirOperation in_schema) {
    for (int i = 0; i < ir_result_count(op); i++) {
        graft_bind(graft, ir_result(op, i), ir_result(in_schema, i));
    }
}

void graft_forget_copies(struct graft *graft, size_t kept) {
    while (graft->copied.count > kept) {
        graft_bind(graft, graft->copied.items[--graft->copied.count], (MlirValue){NULL});
    }
}

MlirValue graft_import(struct graft *graft, const struct ir_builder *builder, MlirValue value) {
    MlirValue known = {map_pointer(&graft->values, value.ptr)};
    return known.ptr
               ? known
               : ir_result(graft_copy_op(graft, builder, ir_definer(value)), ir_value_index(value));
}

static void copy_block(struct graft *graft, MlirBlock block, MlirBlock copy) {
    size_t outer = graft->copied.count;
    for (int i = 0; i < ir_argument_count(block); i++) {
        MlirValue argument = ir_argument(block, i);
        graft_bind(graft, argument, ir_add_argument(copy, ir_type_of(argument)));
    }
    struct ir_builder builder = ir_at_end(copy);
    IR_EACH_OP (op, block) {
        graft_copy_op(graft, &builder, op);
    }
    graft_forget_copies(graft, outer);
}

MlirOperation graft_copy_op(struct graft *graft, const struct ir_builder *builder,
                            MlirOperation op) {
    struct ir_draft draft = ir_draft_of(op);
    draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    for (int i = 0; i < draft.operand_count; i++) {
        draft.operands[i] = graft_import(graft, builder, draft.operands[i]);
    }
    MlirOperation copy = ir_build(builder, &draft);
    for (int i = 0; i < ir_region_count(op); i++) {
        copy_block(graft, ir_body(op, i), ir_body(copy, i));
    }
    graft_bind_results(graft, op, copy);
    for (int i = 0; i < ir_result_count(op); i++) {
        LIST_PUSH(graft->copied, ir_result(op, i));
    }
    return copy;
}

MlirValue graft_is_selected(const struct graft *graft, const struct ir_builder *builder) {
    MlirValue number = ir_make_bits(builder, ir_type_of(graft->selector), graft->number);
    return ir_make_compare(builder, IR_EQUAL, graft->selector, number);
}

MlirOperation graft_branch(const struct graft *graft, MlirOperation before,
                           struct ir_draft *draft) {
    struct ir_builder builder = ir_before(before);
    draft->opcode = IR_IF;
    ir_draft_add(draft, IR_CONDITION, graft_is_selected(graft, &builder));
    return ir_build(&builder, draft);
}
