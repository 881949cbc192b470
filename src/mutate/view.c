#include "mutate/view.h"

static void read_extents(struct extent *extents, const int64_t *fixed, int rank, MlirOperation op,
                         enum ir_role role) {
    int next = ir_operands(op, role).first;
    for (int axis = 0; axis < rank; axis++) {
        extents[axis].fixed = fixed[axis];
        if (fixed[axis] == IR_DYNAMIC) {
            extents[axis].value = ir_operand_at(op, next++);
        }
    }
}

struct tensor view_tensor(MlirValue view) {
    MlirOperation op = match_op(view);
    if (view_is_tiled(op)) {
        op = match_op(ir_operand_at(op, 0));
    }
    struct tensor tensor = {0};
    if (ir_is(op, IR_MAKE_TENSOR_VIEW)) {
        const struct ir_type *type = ir_type_of(ir_result(op, 0));
        tensor.op = op;
        tensor.pointer = ir_operand(op, IR_POINTER);
        tensor.rank = type->rank;
        read_extents(tensor.sizes, type->shape, type->rank, op, IR_SIZES);
        read_extents(tensor.strides, type->strides, type->rank, op, IR_STRIDES);
    }
    return tensor;
}

static bool accesses(MlirOperation user, enum ir_role role) {
    return role == IR_VIEW || (view_is_tiled(user) && view_is_accessed(ir_result(user, 0)));
}

bool view_is_accessed(MlirValue view) {
    return match_any_use(view, accesses);
}

struct product view_product(struct site *site, struct extent extent) {
    return extent.value.ptr ? product_of_value(site->subject, site->launch, extent.value)
                            : (struct product){(uint64_t)extent.fixed, 0};
}

MlirValue view_extent_value(const struct ir_builder *builder, struct extent extent,
                            enum format format) {
    return extent.value.ptr ? ir_make_convert(builder, extent.value, format)
                            : ir_make_bits(builder, ir_type_scalar(builder->context, format),
                                           (uint64_t)extent.fixed);
}

bool view_may_overhang(struct site *site, MlirValue view, int axis) {
    const struct ir_type *type = ir_type_of(view);
    struct tensor tensor = view_tensor(view);
    int64_t tile = type->shape[axis];
    if (!tensor.op.ptr || (type->kind == IR_TYPE_GATHER_VIEW && axis == type->sparse_dim) ||
        (type->kind == IR_TYPE_STRIDED_VIEW && type->strides[axis] % tile != 0)) {
        return true;
    }
    struct extent size = tensor.sizes[type->dim_map[axis]];
    return size.value.ptr ? !parameter_is_multiple(site->subject, site->launch, size.value, tile)
                          : size.fixed % tile != 0;
}

static struct ir_draft draft_tensor(const struct tensor *tensor) {
    struct ir_type type = *ir_type_of(ir_result(tensor->op, 0));
    struct ir_draft draft = {.opcode = IR_MAKE_TENSOR_VIEW};
    ir_draft_add(&draft, IR_POINTER, tensor->pointer);
    for (int axis = 0; axis < tensor->rank; axis++) {
        type.shape[axis] = tensor->sizes[axis].fixed;
        type.strides[axis] = tensor->strides[axis].fixed;
        ir_draft_add(&draft, IR_SIZES, tensor->sizes[axis].value);
        ir_draft_add(&draft, IR_STRIDES, tensor->strides[axis].value);
    }
    ir_draft_result(&draft, ir_type_get(type.context, &type));
    return draft;
}

MlirValue view_make_tensor(const struct ir_builder *builder, const struct tensor *tensor) {
    struct ir_draft draft = draft_tensor(tensor);
    return ir_result(ir_build(builder, &draft), 0);
}

// Hands a view's new type on to the views that are made from it. What was assumed of the old view
// need not hold of the new one, so its users go round each `assume`, and check their bounds.
static void retype_users(struct site *site, MlirValue view) {
    LIST(MlirOperation) users = {0};
    IR_EACH_USE (use, view) {
        LIST_ADD(site->arena, users, mlirOpOperandGetOwner(use));
    }
    for (size_t i = 0; i < users.count; i++) {
        MlirOperation user = users.items[i];
        if (ir_is(user, IR_ASSUME)) {
            IR_EACH_USE (use, ir_result(user, 0)) {
                LIST_ADD(site->arena, users, mlirOpOperandGetOwner(use));
            }
            ir_replace_uses(ir_result(user, 0), view);
            ir_erase(user);
        } else if (view_is_tiled(user)) {
            struct ir_type type = *ir_type_of(ir_result(user, 0));
            type.tensor = ir_type_of(view);
            mlirValueSetType(ir_result(user, 0), ir_type_get(type.context, &type)->mlir);
            retype_users(site, ir_result(user, 0));
        } else {
            ir_set_attr(user, IR_ATTR_INBOUNDS, (MlirAttribute){NULL});
        }
    }
}

void view_change_tensor(struct site *site, const struct tensor *tensor) {
    struct ir_draft draft = draft_tensor(tensor);
    draft.attrs[IR_ATTR_VALUE_NAMES] = ir_attr(site->op, IR_ATTR_VALUE_NAMES);
    site_rebuild(site, &draft);
    retype_users(site, site_result(site));
}

void view_change_tiling(struct site *site, struct ir_type type, MlirValue source) {
    type.tensor = ir_type_of(source);
    ir_set_operand(site->op, IR_SOURCE, source);
    mlirValueSetType(site_result(site), ir_type_get(type.context, &type)->mlir);
    retype_users(site, site_result(site));
}
