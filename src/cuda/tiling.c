#include "cuda/tiling.h"

#include <limits.h>

static bool is_i32(struct extent extent) {
    return extent.value.ptr ? ir_type_of(extent.value)->format == FORMAT_I32
                            : extent.fixed <= INT32_MAX;
}

bool tiling_read(MlirValue view, struct tiling *tiling) {
    MlirOperation maker = ir_definer(view);
    const struct ir_type *type = ir_type_of(view);
    // Elements that share a byte need a stride that is known to be 1.
    if (!ir_is(maker, IR_MAKE_PARTITION_VIEW) || format_bits(type->format) % CHAR_BIT != 0 ||
        !ir_is(ir_definer(ir_operand_at(maker, 0)), IR_MAKE_TENSOR_VIEW)) {
        return false;
    }
    struct tensor tensor = view_tensor(view);
    *tiling = (struct tiling){type, ir_operand(tensor.op, IR_POINTER), .rank = type->rank};
    bool fits = true;
    for (int axis = 0; axis < type->rank; axis++) {
        struct extent size = tensor.sizes[type->dim_map[axis]];
        struct extent stride = tensor.strides[type->dim_map[axis]];
        tiling->extents[axis] = size;
        tiling->extents[type->rank + axis] = stride;
        fits = fits && is_i32(size) && is_i32(stride);
    }
    return fits;
}

bool tiling_is_alike(MlirValue view, MlirValue other) {
    struct tiling a;
    struct tiling b;
    return tiling_read(view, &a) && tiling_read(other, &b) &&
           ir_type_of(a.pointer) == ir_type_of(b.pointer) && a.type->padding == b.type->padding &&
           ir_type_as(a.type, a.type->format) == ir_type_as(b.type, b.type->format);
}

MlirValue tiling_make_view(const struct ir_builder *builder, const struct tiling *tiling) {
    struct ir_type tensor = *tiling->type->tensor;
    struct ir_type view = *tiling->type;
    struct ir_draft draft = {.opcode = IR_MAKE_TENSOR_VIEW};
    ir_draft_add(&draft, IR_POINTER, tiling->pointer);
    for (int axis = 0; axis < tiling->rank; axis++) {
        struct extent size = tiling->extents[axis];
        struct extent stride = tiling->extents[tiling->rank + axis];
        tensor.shape[axis] = size.fixed;
        tensor.strides[axis] = stride.fixed;
        view.dim_map[axis] = axis;
        ir_draft_add(&draft, IR_SIZES, size.value);
        ir_draft_add(&draft, IR_STRIDES, stride.value);
    }
    view.tensor = ir_type_get(builder->context, &tensor);
    ir_draft_result(&draft, view.tensor);
    MlirValue source = ir_result(ir_build(builder, &draft), 0);
    return ir_make(builder, IR_MAKE_PARTITION_VIEW, ir_type_get(builder->context, &view), 1,
                   &source);
}
