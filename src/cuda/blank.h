// A value for a path whose result nobody will use.
#pragma once

#include "ir/make.h"

// Zeros, null pointers or a new token. There is none for a view.
static inline MlirValue blank_value(const struct ir_builder *builder, const struct ir_type *type) {
    if (type->kind == IR_TYPE_TOKEN) {
        return ir_make(builder, IR_MAKE_TOKEN, type, 0, NULL);
    }
    if (type->is_pointer) {
        MlirValue zero = ir_make_bits(builder, ir_type_as(type, FORMAT_I64), 0);
        return ir_make(builder, IR_INT_TO_PTR, type, 1, &zero);
    }
    return ir_make_bits(builder, type, 0);
}
