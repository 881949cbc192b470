// A value for a path whose result nobody will use.
#pragma once

#include "ir/make.h"

// No constant has the type i4, so its zeros are unpacked from bytes.
static inline MlirValue blank_nibbles(const struct ir_builder *builder,
                                      const struct ir_type *type) {
    struct ir_context *context = builder->context;
    int64_t bytes = (type->lanes + 1) / 2;
    MlirValue parts[] = {ir_make_bits(builder, ir_type_tile(context, FORMAT_I8, 1, &bytes), 0),
                         {0}};
    parts[0] =
        ir_make(builder, IR_UNPACK, ir_type_shaped(type, 1, (int64_t[]){2 * bytes}), 1, parts);
    if (type->lanes == 1) {
        parts[1] = ir_make_bits(builder, ir_type_scalar(context, FORMAT_I32), 0);
        parts[0] = ir_make(builder, IR_EXTRACT, ir_type_shaped(type, 1, &type->lanes), 2, parts);
    }
    return ir_make_reshape(builder, parts[0], type->rank, type->shape);
}

// Zeros, null pointers or a new token. There is none for a view.
static inline MlirValue blank_value(const struct ir_builder *builder, const struct ir_type *type) {
    if (type->kind == IR_TYPE_TOKEN) {
        return ir_make(builder, IR_MAKE_TOKEN, type, 0, NULL);
    }
    if (type->is_pointer) {
        MlirValue zero = ir_make_bits(builder, ir_type_as(type, FORMAT_I64), 0);
        return ir_make(builder, IR_INT_TO_PTR, type, 1, &zero);
    }
    return type->format == FORMAT_I4 ? blank_nibbles(builder, type)
                                     : ir_make_bits(builder, type, 0);
}
