// Ops that move lanes, as changes of variables: each lane of the result reads the operand at a
// position that is worked out from its own. Taints move in the same way.
#include "prove/translate/translator.h"

// A tile that is the op's operand, or that says which of the operand's lanes are undefined.
struct source {
    const struct term *tile;
    const struct ir_type *type;
};

static const struct term *read(struct graph *graph, struct source source, const struct lane *lane) {
    return lanes_read(graph, source.tile, source.type, lane);
}

static const struct term *reshape(struct graph *graph, struct source source,
                                  const struct ir_type *result) {
    // Axes of length 1 have no variable, so adding or removing them changes nothing.
    if (hash_equal(lanes_shape_hash(source.type), lanes_shape_hash(result))) {
        return source.tile;
    }
    struct lane lane = lanes_from_number(graph, source.type, lanes_own_number(graph, result));
    return read(graph, source, &lane);
}

// The remainders change no position that is used, and keep the others in range.
static const struct term *concatenate(struct graph *graph, const struct source *sources,
                                      struct lane lane, int axis) {
    const struct term *at = lane.at[axis];
    const struct term *length = term_integer(graph, sources[0].type->shape[axis]);
    lane.at[axis] = integer_remainder(graph, at, length);
    const struct term *first = read(graph, sources[0], &lane);
    lane.at[axis] = integer_remainder(graph, poly_minus(graph, at, length),
                                      term_integer(graph, sources[1].type->shape[axis]));
    return logic_select(graph, logic_compare(graph, IR_LESS, at, length), first,
                        read(graph, sources[1], &lane));
}

// The number of the slice on one axis, which stays in range even where the op is undefined.
static const struct term *slice_index(struct translator *translator, MlirOperation op, int axis,
                                      int64_t slices) {
    struct graph *graph = translator->graph;
    MlirValue value = ir_operand_at(op, ir_operands(op, IR_INDICES).first + axis);
    const struct term *index = translator_term(translator, value);
    const struct term *strays = logic_outside(graph, index, interval_between(0, slices - 1));
    translator_undefined(translator, op,
                         logic_or(graph, strays, translator_taint(translator, value)));
    return integer_remainder(graph, index, term_integer(graph, slices));
}

static const struct term *insert(struct translator *translator, MlirOperation op,
                                 const struct source *sources, struct lane lane) {
    struct graph *graph = translator->graph;
    const struct term *is_inside = term_integer(graph, 1);
    for (int axis = 0; axis < sources[0].type->rank; axis++) {
        int64_t length = sources[0].type->shape[axis];
        const struct term *index =
            slice_index(translator, op, axis, sources[1].type->shape[axis] / length);
        const struct term *slice =
            integer_divide(graph, lane.at[axis], term_integer(graph, length));
        is_inside = logic_and(graph, is_inside, logic_compare(graph, IR_EQUAL, slice, index));
        lane.at[axis] = integer_remainder(graph, lane.at[axis], term_integer(graph, length));
    }
    return logic_select(graph, is_inside, read(graph, sources[0], &lane), sources[1].tile);
}

static const struct term *move(struct translator *translator, MlirOperation op,
                               const struct source *sources) {
    struct graph *graph = translator->graph;
    enum ir_opcode opcode = ir_opcode(op);
    bool is_uniform = !(sources[0].tile->free & FREE_LANES);
    if (is_uniform && (opcode == IR_RESHAPE || opcode == IR_BROADCAST || opcode == IR_PERMUTE)) {
        return sources[0].tile;
    }
    const struct ir_type *result = ir_type_of(ir_result(op, 0));
    if (opcode == IR_RESHAPE) {
        return reshape(graph, sources[0], result);
    }
    struct lane own = lanes_own(graph, result);
    if (opcode == IR_CAT) {
        return concatenate(graph, sources, own, (int)ir_number(op, IR_ATTR_DIM));
    }
    if (opcode == IR_INSERT) {
        return insert(translator, op, sources, own);
    }
    struct lane lane = own;
    for (int axis = 0; axis < result->rank; axis++) {
        int64_t length = sources[0].type->shape[axis];
        if (opcode == IR_PERMUTE) {
            lane.at[ir_array_at(op, IR_ATTR_PERMUTATION, axis)] = own.at[axis];
        } else if (opcode == IR_EXTRACT) {
            lane.at[axis] =
                poly_combine(graph, own.at[axis], result->shape[axis],
                             slice_index(translator, op, axis, length / result->shape[axis]));
        } else if (length == 1) {
            lane.at[axis] = term_integer(graph, 0);
        }
    }
    return read(graph, sources[0], &lane);
}

void translate_shape(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    int count = ir_is(op, IR_CAT) || ir_is(op, IR_INSERT) ? 2 : 1;
    struct source sources[2] = {0};
    for (int i = 0; i < count; i++) {
        MlirValue value = ir_operand_at(op, i);
        sources[i] = (struct source){translator_term(translator, value), ir_type_of(value)};
    }
    translator_result(translator, op, move(translator, op, sources));
    if (translator->taints.count > 0) {
        for (int i = 0; i < count; i++) {
            sources[i].tile =
                logic_number(graph, translator_taint(translator, ir_operand_at(op, i)));
        }
        translator_set_taint(translator, ir_result(op, 0),
                             logic_truth(graph, move(translator, op, sources)));
    }
}

static const struct term *bits_of(struct graph *graph, const struct term *value, enum format from,
                                  enum format to) {
    struct operation cast = {.opcode = IR_BITCAST, .format = (uint8_t)to, .source = (uint8_t)from};
    return float_op_value(graph, cast, &value);
}

static const struct term *read_bits(struct graph *graph, struct source source,
                                    const struct term *number) {
    struct lane lane = lanes_from_number(graph, source.type, number);
    enum format format = format_integer(source.type->format);
    const struct term *bits =
        bits_of(graph, read(graph, source, &lane), source.type->format, format);
    return integer_read(graph, bits, format, false);
}

// Lanes lie in order from the low bits up.
void translate_packing(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    MlirValue operand = ir_operand_at(op, 0);
    struct source source = {translator_term(translator, operand), ir_type_of(operand)};
    const struct ir_type *result = ir_type_of(ir_result(op, 0));
    int from = format_bits(source.type->format);
    int to = format_bits(result->format);
    translator->trace.inspects_bits |= source.tile->is_float;
    refuter *solver = graph_mute(graph); // the solver knows nothing of the bits of data
    const struct term *own = lanes_own_number(graph, result);
    const struct term *bits = term_integer(graph, 0);
    if (from > to) {
        const struct term *parts = term_integer(graph, from / to);
        const struct term *shift = poly_scale(graph, integer_remainder(graph, own, parts), to);
        bits = integer_divide(graph, read_bits(graph, source, integer_divide(graph, own, parts)),
                              integer_power_of_two(graph, shift));
    }
    for (int part = 0; part < to / from; part++) {
        const struct term *number = poly_offset(graph, poly_scale(graph, own, to / from), part);
        bits =
            poly_combine(graph, bits, (wide)1 << (part * from), read_bits(graph, source, number));
    }
    enum format format = format_integer(result->format);
    translator_result(translator, op,
                      bits_of(graph, integer_wrap(graph, bits, format), format, result->format));
    graph->solver = solver;
}
