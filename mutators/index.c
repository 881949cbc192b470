// Faults in which element is meant: the strides, axes and indices of views and tiles.
#include "mutators/catalogue.h"

#include "mutate/view.h"

static bool extents_equal(struct site *site, struct extent a, struct extent b) {
    return product_equal(view_product(site, a), view_product(site, b));
}

// A view of 4-bit elements must keep its pairs together.
static bool has_whole_bytes(struct site *site) {
    return format_bits(site_type(site)->format) != 4;
}

static bool may_change_strides(struct site *site) {
    return has_whole_bytes(site) && view_is_accessed(site_result(site));
}

void mutate_strides_swapped(struct site *site) {
    if (!ir_is(site->op, IR_MAKE_TENSOR_VIEW) || !may_change_strides(site)) {
        return;
    }
    struct tensor tensor = view_tensor(site_result(site));
    for (int axis = 1; axis < tensor.rank; axis++) {
        struct extent outer = tensor.strides[axis - 1];
        if (!extents_equal(site, outer, tensor.strides[axis]) &&
            site_offer(site, phrase_key(site, axis), "strides %d and %d of %s change places",
                       axis - 1, axis, phrase_memory(site, site_result(site)))) {
            tensor.strides[axis - 1] = tensor.strides[axis];
            tensor.strides[axis] = outer;
            view_change_tensor(site, &tensor);
            return;
        }
    }
}

static bool is_dense(struct site *site, const struct tensor *tensor) {
    struct product dense = {1, 0};
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        struct product size = view_product(site, tensor->sizes[axis]);
        if (!product_is_one(size) &&
            !product_equal(dense, view_product(site, tensor->strides[axis]))) {
            return false;
        }
        dense = product_times(dense, size);
    }
    return true;
}

static struct extent extent_times(struct site *site, struct extent a, struct extent b) {
    if (a.fixed == 1) {
        return b;
    }
    if (!a.value.ptr && !b.value.ptr) {
        int64_t product;
        return (struct extent){
            __builtin_mul_overflow(a.fixed, b.fixed, &product) ? INT64_MAX : product, {NULL}};
    }
    enum format format = ir_type_of(a.value.ptr ? a.value : b.value)->format;
    MlirValue lhs = view_extent_value(site->before, a, format);
    return (struct extent){IR_DYNAMIC, ir_make_binary(site->before, IR_MULI, lhs,
                                                      view_extent_value(site->before, b, format))};
}

static void make_view_dense(struct site *site) {
    struct tensor tensor = view_tensor(site_result(site));
    if (!may_change_strides(site) || is_dense(site, &tensor) ||
        !site_offer(site, "", "%s is taken to be dense and row-major",
                    phrase_memory(site, site_result(site)))) {
        return;
    }
    tensor.strides[tensor.rank - 1] = (struct extent){1, {NULL}};
    for (int axis = tensor.rank - 1; axis > 0; axis--) {
        tensor.strides[axis - 1] = extent_times(site, tensor.strides[axis], tensor.sizes[axis]);
    }
    view_change_tensor(site, &tensor);
}

// The integer parameter that is always passed this number, or a null value.
static MlirValue find_parameter(struct site *site, struct product wanted) {
    MlirBlock body = ir_body(site_entry(site), 0);
    for (int i = 0; i < ir_argument_count(body); i++) {
        MlirValue parameter = ir_argument(body, i);
        if (ir_type_is_integer(ir_type_of(parameter)) &&
            product_equal(wanted, product_of_value(site->subject, site->launch, parameter))) {
            return parameter;
        }
    }
    return (MlirValue){NULL};
}

// If this operand of a product is a stride of the buffer, and the kernel has the dense stride.
static bool make_stride_dense(struct site *site, int side, const struct subject_buffer *buffer) {
    struct product stride = product_of_value(site->subject, site->launch, site_operand(site, side));
    struct product dense = {1, 0};
    int axis = buffer->rank - 1;
    for (; axis >= 0; axis--) {
        if (product_equal(stride, product_of_expression(site->subject, buffer->strides[axis]))) {
            break;
        }
        dense = product_times(dense, product_of_expression(site->subject, buffer->shape[axis]));
    }
    if (axis < 0 || product_equal(stride, dense)) {
        return false;
    }
    MlirValue extent = find_parameter(site, dense);
    if ((dense.unknowns && !extent.ptr) ||
        !site_offer(site, phrase_key(site, side), "%s is taken to be dense on axis %d",
                    buffer->name, axis)) {
        return false;
    }
    const struct ir_type *type = site_type(site);
    site_set_operand(
        site, side,
        dense.unknowns
            ? ir_make_splat(site->before, ir_make_convert(site->before, extent, type->format), type)
            : ir_make_bits(site->before, type, dense.constant));
    return true;
}

// The buffer that this term of an offset goes into, or NULL.
static const struct subject_buffer *offset_buffer(struct site *site, MlirValue term) {
    MlirOperation user = match_sole_user(term);
    while (ir_is(user, IR_ADDI) || ir_is(user, IR_EXTI)) {
        user = match_sole_user(ir_result(user, 0));
    }
    return ir_is(user, IR_OFFSET) ? site_buffer(site, ir_result(user, 0)) : NULL;
}

void mutate_stride_as_extent(struct site *site) {
    if (ir_is(site->op, IR_MAKE_TENSOR_VIEW)) {
        make_view_dense(site);
        return;
    }
    const struct subject_buffer *buffer =
        ir_is(site->op, IR_MULI) ? offset_buffer(site, site_result(site)) : NULL;
    for (int side = 0; buffer && side < 2; side++) {
        if (parameter_operand(site->launch, match_index_source(site_operand(site, side))) &&
            make_stride_dense(site, side, buffer)) {
            return;
        }
    }
}

void mutate_dim_map_reversed(struct site *site) {
    if ((!ir_is(site->op, IR_MAKE_PARTITION_VIEW) && !ir_is(site->op, IR_MAKE_STRIDED_VIEW)) ||
        site_type(site)->rank < 2 || !has_whole_bytes(site) ||
        !site_offer(site, "", "the axes of a tile of %s are in reverse order",
                    phrase_memory(site, site_result(site)))) {
        return;
    }
    struct ir_type type = *site_type(site);
    for (int axis = 0; axis < type.rank; axis++) {
        type.dim_map[axis] = site_type(site)->dim_map[type.rank - 1 - axis];
    }
    view_change_tiling(site, type, site_operand(site, 0));
}

void mutate_traversal_as_tile(struct site *site) {
    if (!ir_is(site->op, IR_MAKE_STRIDED_VIEW)) {
        return;
    }
    struct ir_type type = *site_type(site);
    if (memcmp(type.strides, type.shape, sizeof type.shape) != 0 &&
        site_offer(site, "", "the view of %s steps by a whole tile",
                   phrase_memory(site, site_result(site)))) {
        memcpy(type.strides, type.shape, sizeof type.shape);
        view_change_tiling(site, type, site_operand(site, 0));
    }
}

static bool may_swap_indices(struct site *site, int axis) {
    int first = ir_operands(site->op, IR_INDICES).first;
    MlirValue outer = site_operand(site, first + axis - 1);
    MlirValue inner = site_operand(site, first + axis);
    if (ir_type_of(outer) != ir_type_of(inner) || match_same(outer, inner)) {
        return false;
    }
    if (access_target(site->op).ptr) {
        return true;
    }
    // A slice that does not exist is undefined.
    double outer_count = (double)match_slice_count(site->op, axis - 1);
    double inner_count = (double)match_slice_count(site->op, axis);
    return (inner_count <= outer_count || match_number(inner) < outer_count) &&
           (outer_count <= inner_count || match_number(outer) < inner_count);
}

void mutate_indices_swapped(struct site *site) {
    struct ir_span indices = ir_operands(site->op, IR_INDICES);
    for (int axis = 1; axis < indices.count; axis++) {
        MlirValue target = access_target(site->op);
        if (may_swap_indices(site, axis) &&
            site_offer(site, phrase_key(site, axis), "indices %d and %d into %s change places",
                       axis - 1, axis, target.ptr ? phrase_memory(site, target) : "the tile")) {
            site_swap_operands(site, indices.first + axis - 1, indices.first + axis);
            return;
        }
    }
}

static bool same_answer(struct site *site, int a, int b) {
    const struct ir_type *type = ir_type_of(site_operand(site, 0));
    struct tensor tensor = view_tensor(site_operand(site, 0));
    bool same_tiling = ir_is(site->op, IR_GET_TENSOR_SHAPE) ||
                       (type->shape[a] == type->shape[b] && type->strides[a] == type->strides[b]);
    return tensor.op.ptr && same_tiling &&
           extents_equal(site, tensor.sizes[type->dim_map[a]], tensor.sizes[type->dim_map[b]]);
}

static void swap_query(struct site *site) {
    int rank = ir_result_count(site->op);
    for (int axis = 0; rank > 1 && axis < rank; axis++) {
        int other = axis ? axis - 1 : 1;
        if (site_is_used(site, ir_result(site->op, axis)) && !same_answer(site, axis, other) &&
            site_offer(site, phrase_key(site, axis), "axis %d of %s answers for axis %d", other,
                       phrase_memory(site, site_operand(site, 0)), axis)) {
            // The results may differ in width.
            MlirValue answer = ir_result(site->op, axis);
            site_replace_value(answer, ir_make_convert(site->after, ir_result(site->op, other),
                                                       ir_type_of(answer)->format));
            return;
        }
    }
}

// Where the ABI passes a buffer's sizes, `x.shape[1]` is no op but a parameter. This gives the
// parameter for another axis of the same buffer, or a null value.
static MlirValue other_size(struct site *site, MlirValue value) {
    const struct subject_operand *size = parameter_operand(site->launch, value);
    if (!parameter_is_implicit(size)) {
        return (MlirValue){NULL};
    }
    const struct subject_operand *pointer = size;
    while (pointer > site->launch->operands.items && !pointer->is_pointer) {
        pointer--;
    }
    int axis = (int)(size - pointer) - 1;
    int rank = site->subject->buffers.items[pointer->buffer].rank;
    if (!pointer->is_pointer || rank < 2 || axis >= rank) {
        return (MlirValue){NULL};
    }
    return ir_argument(ir_body(site_entry(site), 0), ir_value_index(value) + (axis ? -1 : 1));
}

void mutate_shape_query_swapped(struct site *site) {
    if (ir_is(site->op, IR_GET_TENSOR_SHAPE) || ir_is(site->op, IR_GET_INDEX_SPACE_SHAPE)) {
        swap_query(site);
        return;
    }
    if (ir_is(site->op, IR_MAKE_TENSOR_VIEW) || site_is_plumbing(site)) {
        return;
    }
    for (int i = 0; i < ir_operand_count(site->op); i++) {
        MlirValue size = site_operand(site, i);
        MlirValue other = other_size(site, match_source(size));
        site_name_offers_by_operand(site, i);
        if (other.ptr && ir_type_of(other) == ir_type_of(size) &&
            !product_equal(product_of_value(site->subject, site->launch, size),
                           product_of_value(site->subject, site->launch, other)) &&
            site_offer(site, phrase_key(site, i), "%s stands for %s", phrase_value(site, other),
                       phrase_value(site, size))) {
            site_set_operand(site, i, other);
            return;
        }
    }
}
