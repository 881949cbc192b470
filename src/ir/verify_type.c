// The rules of types, wherever they stand.
#include "ir/verify_rules.h"

// Each of these returns what is wrong, or NULL.

static const char *tile_shape_fault(const struct ir_type *type) {
    for (int axis = 0; axis < type->rank; axis++) {
        if (!verify_is_power_of_two(type->shape[axis])) {
            return "each size of a tile must be a power of two";
        }
    }
    if (type->lanes > IR_MAX_LANES) {
        return "a tile may have at most 16777216 elements";
    }
    if (type->format == FORMAT_E2M1 && !type->is_pointer && type->lanes == 1) {
        return "a tile of f4E2M1FN must have an even number of elements";
    }
    return NULL;
}

static const char *memory_fault(const struct ir_type *type) {
    return type->format == FORMAT_I4 ? "memory cannot be addressed as i4" : NULL;
}

static const char *tensor_view_fault(const struct ir_type *type) {
    for (int axis = 0; axis < type->rank; axis++) {
        if ((type->shape[axis] <= 0 && type->shape[axis] != IR_DYNAMIC) ||
            (type->strides[axis] <= 0 && type->strides[axis] != IR_DYNAMIC)) {
            return "sizes and strides must be positive";
        }
    }
    return memory_fault(type);
}

static const char *axes_fault(const struct ir_type *type) {
    unsigned mapped = 0;
    for (int axis = 0; axis < type->rank; axis++) {
        int64_t target = type->dim_map[axis];
        if (target < 0 || target >= type->rank || mapped >> target & 1) {
            return "dim_map must name each axis once";
        }
        mapped |= 1u << target;
        if (type->kind == IR_TYPE_STRIDED_VIEW &&
            (type->strides[axis] <= 0 || type->strides[axis] > INT32_MAX)) {
            return "traversal strides must be positive and fit in i32";
        }
    }
    if (type->sparse_dim < 0 || type->sparse_dim >= type->rank) {
        return "sparse_dim must be one of the axes";
    }
    return tile_shape_fault(type);
}

// tileiras fails or crashes on these, or pads with some other value.
static const char *padding_fault(const struct ir_type *type) {
    const struct format_info *format = &format_table[type->format];
    if (type->padding > IR_PAD_ZERO && !format_is_float(type->format)) {
        return "integers can be padded only with zero";
    }
    if (type->padding == IR_PAD_NEGATIVE_ZERO && !format->has_sign) {
        return "the padding is a negative zero, but the element type has no sign";
    }
    if (type->padding == IR_PAD_NAN && !format->has_nan) {
        return "the padding is NaN, but the element type has no NaN";
    }
    if (type->padding >= IR_PAD_POSITIVE_INF && !format->has_infinity) {
        return "the padding is infinite, but the element type has no infinity";
    }
    return NULL;
}

static const char *tiled_view_fault(const struct ir_type *type) {
    if (type->tensor->kind != IR_TYPE_TENSOR_VIEW) {
        return "it must view a tensor_view";
    }
    if (type->rank == 0 || type->rank != type->tensor->rank) {
        return "the tile and the tensor must have the same rank, of at least 1";
    }
    const char *fault = padding_fault(type);
    fault = fault ? fault : tensor_view_fault(type->tensor);
    return fault ? fault : axes_fault(type);
}

static const char *type_fault(const struct ir_type *type) {
    switch (type->kind) {
    case IR_TYPE_TOKEN:
        return NULL;
    case IR_TYPE_TILE:
        return type->is_pointer && memory_fault(type) ? memory_fault(type) : tile_shape_fault(type);
    case IR_TYPE_TENSOR_VIEW:
        return tensor_view_fault(type);
    default:
        return tiled_view_fault(type);
    }
}

bool verify_type(const struct subject *subject, const struct ir_type *type) {
    const char *fault = type_fault(type);
    return !fault || verify_fail(subject, "in %s, %s", type->spelling, fault);
}
