#include "exec/gpu/schema/tiling.h"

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
    *tiling = (struct tiling){type, tensor};
    bool fits = true;
    for (int axis = 0; axis < type->rank; axis++) {
        struct extent size = tensor.sizes[type->dim_map[axis]];
        struct extent stride = tensor.strides[type->dim_map[axis]];
        tiling->tensor.sizes[axis] = size;
        tiling->tensor.strides[axis] = stride;
        fits = fits && is_i32(size) && is_i32(stride);
    }
    return fits;
}

bool tiling_is_alike(MlirValue view, MlirValue other) {
    struct tiling a;
    struct tiling b;
    return tiling_read(view, &a) && tiling_read(other, &b) &&
           ir_type_of(a.tensor.pointer) == ir_type_of(b.tensor.pointer) &&
           a.type->padding == b.type->padding &&
           ir_type_as(a.type, a.type->format) == ir_type_as(b.type, b.type->format);
}

MlirValue tiling_make_view(const struct ir_builder *builder, const struct tiling *tiling) {
    MlirValue source = view_make_tensor(builder, &tiling->tensor);
    struct ir_type view = *tiling->type;
    view.tensor = ir_type_of(source);
    for (int axis = 0; axis < view.rank; axis++) {
        view.dim_map[axis] = axis;
    }
    return ir_make(builder, IR_MAKE_PARTITION_VIEW, ir_type_get(builder->context, &view), 1,
                   &source);
}
