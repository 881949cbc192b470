// Views as terms. An access through a view comes to an address, a mask and a padding for each lane,
// just as one through pointers does. So all that a view's type says ends up in those terms.
#include "prove/translate/access.h"

#include <math.h>

static const struct term *read_unsigned(struct translator *translator, MlirValue value) {
    return integer_read(translator->graph, translator_term(translator, value),
                        ir_type_of(value)->format, false);
}

void translate_tensor_view(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct ir_type *type = ir_type_of(ir_result(op, 0));
    struct view *view = ARENA_NEW(&graph->arena, struct view, 1);
    int operand = 0;
    view->base = translator_term(translator, ir_operand_at(op, operand++));
    for (int i = 0; i < 2 * type->rank; i++) {
        int axis = i % type->rank;
        int64_t known = i < type->rank ? type->shape[axis] : type->strides[axis];
        (i < type->rank ? view->sizes : view->strides)[axis] =
            known == IR_DYNAMIC ? read_unsigned(translator, ir_operand_at(op, operand++))
                                : term_integer(graph, known);
    }
    translator_result(translator, op, view);
}

// The elements between the tiles of neighbouring indices.
static int64_t traversal(const struct ir_type *type, int axis) {
    if (type->kind == IR_TYPE_GATHER_VIEW || type->kind == IR_TYPE_TENSOR_VIEW) {
        return 1;
    }
    return type->kind == IR_TYPE_STRIDED_VIEW ? type->strides[axis] : type->shape[axis];
}

void translate_shape_query(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct ir_type *type = ir_type_of(ir_operand_at(op, 0));
    const struct view *view = map_pointer(&translator->values, ir_operand_at(op, 0).ptr);
    for (int axis = 0; axis < ir_result_count(op); axis++) {
        enum format format = ir_type_of(ir_result(op, axis))->format;
        int64_t step = traversal(type, axis);
        const struct term *count =
            integer_divide(graph, poly_offset(graph, view->sizes[type->dim_map[axis]], step - 1),
                           term_integer(graph, step));
        translator_undefined(translator, op,
                             logic_outside(graph, count, interval_of_reading(format, false)));
        translator_define(translator, ir_result(op, axis), integer_wrap(graph, count, format));
    }
}

// The position in the tensor of a lane of the tile, on one axis.
static const struct term *place_on_axis(struct translator *translator, const struct access *access,
                                        const struct term *size, int axis, const struct term *at) {
    struct graph *graph = translator->graph;
    const struct ir_type *type = access->type;
    MlirOperation op = access->op;
    MlirValue value = ir_operand_at(op, ir_operands(op, IR_INDICES).first + axis);
    const struct term *index = read_unsigned(translator, value);
    bool gathers = type->kind == IR_TYPE_GATHER_VIEW;
    const struct term *start = poly_scale(graph, index, traversal(type, axis));
    const struct term *position =
        gathers && axis == type->sparse_dim
            ? lanes_read(graph, index, ir_type_of(value), &(struct lane){{at}})
            : poly_plus(graph, start, at);
    if (!gathers) {
        translator_undefined(translator, op, logic_compare(graph, IR_GREATER_EQUAL, start, size));
    }
    // `inbounds` changes no value. It makes a lane past the end undefined.
    int64_t inbounds = ir_number(op, IR_ATTR_INBOUNDS);
    if (inbounds != IR_ABSENT && inbounds >> axis & 1) {
        translator_undefined(translator, op,
                             logic_compare(graph, IR_GREATER_EQUAL, position, size));
    }
    return position;
}

void access_locate_in_view(struct translator *translator, struct access *access) {
    struct graph *graph = translator->graph;
    MlirValue value = ir_operand(access->op, IR_VIEW);
    const struct view *view = map_pointer(&translator->values, value.ptr);
    const struct ir_type *type = access->type = ir_type_of(value);
    struct lane lane = lanes_own(graph, type);
    const struct term *elements = term_integer(graph, 0);
    access->view = view;
    access->mask = term_integer(graph, 1);
    for (int axis = 0; axis < type->rank; axis++) {
        const struct term *size = view->sizes[type->dim_map[axis]];
        const struct term *position = place_on_axis(translator, access, size, axis, lane.at[axis]);
        access->positions[type->dim_map[axis]] = position;
        access->mask =
            logic_and(graph, access->mask,
                      logic_decide(graph, logic_compare(graph, IR_LESS, position, size)));
        elements = poly_plus(graph, elements,
                             poly_times(graph, position, view->strides[type->dim_map[axis]]));
    }
    // A 4-bit element may start in the middle of a byte, so its address counts those.
    bool is_packed = format_bits(type->format) == 4;
    access->address = poly_combine(graph, poly_scale(graph, view->base, is_packed ? 2 : 1),
                                   (wide)format_size(type->format), elements);
    access->storages = environment_provenance(view->base);
    if (type->padding) {
        uint64_t bits =
            type->padding == IR_PAD_ZERO
                ? 0
                : codec_encode(type->format, ir_padding_values[type->padding], ROUND_NEAREST_EVEN);
        access->padding = term_of_bits(graph, type->format, bits);
    }
}

// The positions are those of an element, and the address is the one that the buffer gives it.
bool access_stays_in_view(struct translator *translator, const struct access *access) {
    struct graph *graph = translator->graph;
    const struct environment *environment = translator->request->environment;
    const struct environment_buffer *layout = &environment->buffers[access->buffer->storage];
    enum format format = access->type->format;
    if (!access->view || access->type->rank != access->buffer->rank || format_bits(format) == 4) {
        return false;
    }
    const struct term *elements = term_integer(graph, 0);
    for (int axis = 0; axis < access->type->rank; axis++) {
        const struct term *size = layout->shape[axis];
        if (access->view->sizes[axis] != size &&
            !logic_holds(graph, logic_compare(graph, IR_LESS, access->positions[axis], size))) {
            return false;
        }
        elements = poly_plus(graph, elements,
                             poly_times(graph, access->positions[axis], layout->strides[axis]));
    }
    return access->address ==
           poly_plus(graph, layout->base, integer_bytes(graph, elements, format));
}
