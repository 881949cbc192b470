// A tile is never expanded into its lanes. To read it at another position is to substitute that
// position for its lane variables. Substitution copies a term, and a chain of shape ops could copy
// it exponentially often, so a large tile is sealed instead: the term records the tile and the
// position, and the matcher opens it only if it must.
#include "prove/term/lanes.h"

#include "prove/term/integer.h"
#include "prove/term/rewrite.h"

enum {
    SEAL_WEIGHT = 300,
    SEAL_HEIGHT = TERM_MAX_LEVEL - 2,
};

struct lane lanes_own(struct graph *graph, const struct ir_type *type) {
    struct lane lane;
    uint32_t index = 0;
    for (int axis = 0; axis < type->rank; axis++) {
        lane.at[axis] = term_node(graph, (struct label){.kind = TERM_LANE, .index = index},
                                  interval_between(0, type->shape[axis] - 1), NULL, NULL);
        index += type->shape[axis] > 1;
    }
    return lane;
}

static const struct term *number_of(struct graph *graph, const struct ir_type *type,
                                    const struct lane *lane) {
    const struct term *number = term_integer(graph, 0);
    wide stride = 1;
    for (int axis = type->rank - 1; axis >= 0; axis--) {
        number = poly_combine(graph, number, stride, lane->at[axis]);
        stride *= type->shape[axis];
    }
    return number;
}

struct lane lanes_from_number(struct graph *graph, const struct ir_type *type,
                              const struct term *number) {
    refuter *solver = graph_mute(graph);
    struct lane lane;
    for (int axis = type->rank - 1; axis >= 0; axis--) {
        const struct term *length = term_integer(graph, type->shape[axis]);
        lane.at[axis] = integer_remainder(graph, number, length);
        number = axis ? integer_divide(graph, number, length) : number;
    }
    graph->solver = solver;
    return lane;
}

const struct term *lanes_own_number(struct graph *graph, const struct ir_type *type) {
    struct lane lane = lanes_own(graph, type);
    return number_of(graph, type, &lane);
}

struct hash lanes_shape_hash(const struct ir_type *type) {
    int64_t lengths[IR_MAX_RANK];
    size_t count = 0;
    for (int axis = 0; axis < type->rank; axis++) {
        if (type->shape[axis] > 1) {
            lengths[count++] = type->shape[axis];
        }
    }
    return count ? hash_bytes(lengths, count * sizeof *lengths) : (struct hash){0};
}

// Leaves out the axes of length 1. Returns whether the positions are the tile's own.
static bool list_positions(const struct ir_type *type, const struct lane *lane,
                           const struct term **positions) {
    bool is_own = true;
    uint32_t count = 0;
    for (int axis = 0; axis < type->rank; axis++) {
        const struct term *at = lane->at[axis];
        if (type->shape[axis] > 1) {
            is_own &= term_is(at, TERM_LANE) && at->label.index == count &&
                      at->interval.high == type->shape[axis] - 1;
            positions[count++] = at;
        }
    }
    return is_own;
}

const struct term *lanes_read(struct graph *graph, const struct term *tile,
                              const struct ir_type *type, const struct lane *lane) {
    const struct term *positions[IR_MAX_RANK];
    if (!(tile->free & FREE_LANES) || list_positions(type, lane, positions)) {
        return tile;
    }
    if (tile->weight <= SEAL_WEIGHT && tile->height < SEAL_HEIGHT) {
        return rewrite_lanes(graph, tile, positions);
    }
    const struct term *operands[] = {tile, number_of(graph, type, lane)};
    struct label label = {.kind = TERM_SEALED, .key = lanes_shape_hash(type)};
    struct term draft = {label, .count = 2, .operands = operands, .payload = type};
    term_copy_range(&draft, tile);
    return term_make(graph, &draft);
}

const struct term *lanes_open(struct graph *graph, const struct term *tile,
                              const struct ir_type *type, const struct term *number) {
    if (!(tile->free & FREE_LANES)) {
        return tile;
    }
    struct lane lane = lanes_from_number(graph, type, number);
    const struct term *positions[IR_MAX_RANK];
    return list_positions(type, &lane, positions) ? tile : rewrite_lanes(graph, tile, positions);
}

const struct term *lanes_of_table(struct graph *graph, const struct term *table,
                                  const struct term *number) {
    enum format format = table->label.operation.format;
    if (term_is(number, TERM_CONSTANT) && number->interval.low >= 0 &&
        number->interval.low < table->label.extent) {
        return term_of_bits(graph, format,
                            format_load(format, table->payload, (size_t)number->interval.low));
    }
    struct term draft = *table;
    draft.count = 1;
    draft.operands = &number;

    return term_make(graph, &draft);
}

const struct term *lanes_constant(struct graph *graph, struct ir_dense dense,
                                  const struct ir_type *type) {
    enum format format = dense.format;
    if (dense.count == 1) {
        return term_of_bits(graph, format, ir_dense_bits(dense, 0));
    }
    struct label label = {
        {.format = (uint8_t)format}, .kind = TERM_TABLE, .extent = (int64_t)dense.count};
    label.key = hash_bytes(dense.elements, dense.count * format_size(format));
    struct term table = {label, .payload = dense.elements};
    term_copy_range(&table, term_of_bits(graph, format, ir_dense_bits(dense, 0)));
    for (size_t i = 1; i < dense.count; i++) {
        uint64_t bits = ir_dense_bits(dense, i);
        if (table.is_float) {
            table.range =
                float_range_hull(table.range, float_range_of_value(codec_decode(format, bits)));
        } else {
            wide value = format == FORMAT_I1 ? bits != 0 : format_signed(format, bits);
            table.interval = interval_hull(table.interval, interval_between(value, value));
        }
    }
    // Its low bits may be set, and those are not part of the decoded value.
    if (format == FORMAT_TF32) {
        term_set_format(&table, format);
    }
    return lanes_of_table(graph, &table, lanes_own_number(graph, type));
}
