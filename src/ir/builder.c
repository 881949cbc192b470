#include "ir/builder.h"

#include "base/die.h"

struct ir_builder ir_before(MlirOperation op) {
    return (struct ir_builder){ir_context_of(op), mlirOperationGetBlock(op), op,
                               ir_location_of(op)};
}

struct ir_builder ir_after(MlirOperation op) {
    struct ir_builder builder = ir_before(op);
    builder.before = mlirOperationGetNextInBlock(op);
    return builder;
}

struct ir_builder ir_at_start(MlirBlock block) {
    struct ir_builder builder = ir_at_end(block);
    builder.before = mlirBlockGetFirstOperation(block);
    return builder;
}

struct ir_builder ir_at_end(MlirBlock block) {
    MlirOperation owner = mlirBlockGetParentOperation(block);
    return (struct ir_builder){ir_context_of(owner), block, {NULL}, ir_location_of(owner)};
}

struct ir_draft ir_draft_of(MlirOperation op) {
    struct ir_draft draft = {.opcode = ir_opcode(op)};
    for (int i = 0; i < ir_operand_count(op); i++) {
        ir_draft_add(&draft, ir_role_at(op, i), ir_operand_at(op, i));
    }
    for (int i = 0; i < ir_result_count(op); i++) {
        ir_draft_result(&draft, ir_type_of(ir_result(op, i)));
    }
    for (const struct ir_attr_use *use = ir_op_table[draft.opcode].attrs; use->attr; use++) {
        draft.attrs[use->attr] = ir_attr(op, use->attr);
    }
    draft.attrs[IR_ATTR_VALUE_NAMES] = ir_attr(op, IR_ATTR_VALUE_NAMES);
    return draft;
}

void ir_draft_add(struct ir_draft *draft, enum ir_role role, MlirValue value) {
    if (value.ptr) {
        REQUIRE(draft->operand_count < IR_MAX_OPERANDS);
        draft->roles[draft->operand_count] = (uint8_t)role;
        draft->operands[draft->operand_count++] = value;
    }
}

void ir_draft_set(struct ir_draft *draft, enum ir_role role, MlirValue value) {
    int count = draft->operand_count;
    draft->operand_count = 0;
    for (int i = 0; i < count; i++) {
        if (draft->roles[i] != role) {
            ir_draft_add(draft, draft->roles[i], draft->operands[i]);
        }
    }
    ir_draft_add(draft, role, value);
}

void ir_draft_result(struct ir_draft *draft, const struct ir_type *type) {
    REQUIRE(draft->result_count < IR_MAX_RESULTS);
    draft->results[draft->result_count++] = type;
}

// Adds the operands in the table's order, and their segments unless those are implied.
static void add_operands(struct ir_context *context, MlirOperationState *state,
                         const struct ir_draft *draft) {
    const enum ir_role *roles = ir_op_table[draft->opcode].roles;
    struct ir_segments implied = ir_implied_segments(draft->opcode, draft->operand_count);
    int32_t sizes[IR_MAX_ROLES] = {0};
    for (int r = 0; roles[r]; r++) {
        for (int i = 0; i < draft->operand_count; i++) {
            if (draft->roles[i] == roles[r]) {
                mlirOperationStateAddOperands(state, 1, &draft->operands[i]);
                sizes[r]++;
            }
        }
    }
    REQUIRE(state->nOperands == draft->operand_count);
    if (memcmp(sizes, implied.sizes, sizeof sizes) != 0) {
        MlirNamedAttribute listed = {
            ir_identifier(context, IR_SEGMENTS_NAME),
            mlirDenseI32ArrayGet(ir_context_mlir(context), implied.count, sizes)};
        mlirOperationStateAddAttributes(state, 1, &listed);
    }
}

MlirOperation ir_build(const struct ir_builder *builder, const struct ir_draft *draft) {
    const struct ir_op_info *info = &ir_op_table[draft->opcode];
    MlirOperationState state =
        mlirOperationStateGet(mlirStringRefCreateFromCString(info->name),
                              ir_location_mlir(builder->context, builder->location));
    add_operands(builder->context, &state, draft);
    for (int i = 0; i < draft->result_count; i++) {
        mlirOperationStateAddResults(&state, 1, &draft->results[i]->mlir);
    }
    for (int i = 0; i < info->regions; i++) {
        MlirRegion region = mlirRegionCreate();
        mlirRegionAppendOwnedBlock(region, mlirBlockCreate(0, NULL, NULL));
        mlirOperationStateAddOwnedRegions(&state, 1, &region);
    }
    MlirOperation op = mlirOperationCreate(&state);
    for (enum ir_attr attr = IR_ATTR_NONE + 1; attr < IR_ATTR_COUNT; attr++) {
        if (draft->attrs[attr].ptr &&
            (attr == IR_ATTR_VALUE_NAMES || ir_find_attr_use(draft->opcode, attr))) {
            ir_set_attr(op, attr, draft->attrs[attr]);
        }
    }
    if (builder->block.ptr) {
        mlirBlockInsertOwnedOperationBefore(builder->block, builder->before, op);
    }
    return op;
}

MlirValue ir_add_argument(MlirBlock block, const struct ir_type *type) {
    return mlirBlockAddArgument(block, type->mlir, ir_location_mlir(type->context, NULL));
}

MlirOperation ir_rebuild(MlirOperation op, const struct ir_draft *draft) {
    struct ir_builder builder = ir_before(op);
    MlirOperation rebuilt = ir_build(&builder, draft);
    ir_set_origin(rebuilt, ir_origin(op));
    for (int i = 0; i < ir_region_count(op) && i < ir_region_count(rebuilt); i++) {
        mlirRegionTakeBody(mlirOperationGetRegion(rebuilt, i), mlirOperationGetRegion(op, i));
    }
    for (int i = 0; i < ir_result_count(op) && i < draft->result_count; i++) {
        ir_replace_uses(ir_result(op, i), ir_result(rebuilt, i));
    }
    ir_erase(op);
    return rebuilt;
}

void ir_set_operand(MlirOperation op, enum ir_role role, MlirValue value) {
    struct ir_span span = ir_operands(op, role);
    REQUIRE(span.count > 0);
    mlirOperationSetOperand(op, span.first, value);
}

int ir_origin(MlirOperation op) {
    MlirAttribute origin = ir_named(op, IR_ORIGIN_NAME);
    return origin.ptr ? (int)mlirIntegerAttrGetValueInt(origin) : 0;
}

void ir_set_origin(MlirOperation op, int origin) {
    ir_set_named(op, IR_ORIGIN_NAME, ir_number_attr(ir_context_of(op), origin));
}
