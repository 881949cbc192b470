// `tl.gather`. Tile IR cannot index a tile by values, so each index is compared with every position
// on a new axis, and a bitwise or along that axis leaves the one lane that matched. Triton leaves
// an index out of range undefined; here it gives zero.
#include "triton/importer.h"

// The tile, copied along one axis of `wide` that it lacks.
static MlirValue widen(const struct ir_builder *builder, MlirValue tile, const struct ir_type *wide,
                       int64_t axis) {
    struct ir_type thin = *wide;
    thin.shape[axis] = 1;
    tile = ir_make_reshape(builder, tile, thin.rank, thin.shape);
    return ir_make(builder, IR_BROADCAST, ir_type_as(wide, ir_type_of(tile)->format), 1, &tile);
}

static MlirValue or_along(const struct ir_builder *builder, MlirValue tile, int64_t axis,
                          const struct ir_type *result) {
    struct ir_draft draft = {.opcode = IR_REDUCE};
    ir_draft_add(&draft, IR_VALUES, tile);
    ir_draft_result(&draft, result);
    draft.attrs[IR_ATTR_IDENTITIES] = ir_array_attr(builder->context, 1, &(int64_t){0});
    MlirOperation fold = ir_build(builder, &draft);
    ir_set_number(fold, IR_ATTR_DIM, axis);
    struct ir_builder body = ir_at_end(ir_body(fold, 0));
    body.location = builder->location;
    const struct ir_type *lane = ir_type_scalar(builder->context, result->format);
    MlirValue first = ir_add_argument(body.block, lane);
    MlirValue either = ir_make_binary(&body, IR_ORI, first, ir_add_argument(body.block, lane));
    ir_make_terminator(&body, IR_YIELD, 1, &either);
    return ir_result(fold, 0);
}

static MlirValue as_bits(const struct ir_builder *builder, MlirValue tile) {
    const struct ir_type *type = ir_type_of(tile);
    int bits = format_bits(type->format);
    enum format format = bits == 64   ? FORMAT_I64
                         : bits == 32 ? FORMAT_I32
                         : bits == 16 ? FORMAT_I16
                                      : FORMAT_I8;
    return ir_type_is_float(type) ? ir_make_bitcast(builder, tile, format) : tile;
}

// A narrow index has no sign, as in Triton's own code.
static MlirValue as_position(const struct ir_builder *builder, MlirValue index) {
    bool is_narrow = format_bits(ir_type_of(index)->format) < 32;
    index = ir_make_convert(builder, index, FORMAT_I32);
    return is_narrow ? ir_with(index, IR_ATTR_SIGNEDNESS, IR_UNSIGNED) : index;
}

static bool agree_off_axis(const struct ir_type *a, const struct ir_type *b, int64_t axis) {
    bool agree = true;
    for (int i = 0; i < a->rank; i++) {
        agree &= i == axis || a->shape[i] == b->shape[i];
    }
    return agree;
}

bool import_gather(struct importer *importer, struct step *step) {
    const struct ir_type *source = ir_type_of(step->tiles[0]);
    const struct ir_type *indices = ir_type_of(step->tiles[1]);
    int64_t axis;
    if (source->is_pointer) {
        return importer_fail(importer, step->statement,
                             "Triton's op '%s' has no counterpart in Tile IR for pointers",
                             step->statement->op);
    }
    if (!ir_type_is_integer(indices) || indices->rank != source->rank ||
        source->rank == IR_MAX_RANK) {
        return importer_malformed(importer, step);
    }
    if (!importer_integer(importer, step, "axis", 0, source->rank - 1, &axis)) {
        return false;
    }
    if (!agree_off_axis(source, indices, axis)) {
        return importer_malformed(importer, step);
    }
    if (indices->lanes * source->shape[axis] > IR_MAX_LANES) {
        return importer_fail(importer, step->statement,
                             "Triton's op '%s' is too large: its indices times the length of its "
                             "axis may be at most %d",
                             step->statement->op, IR_MAX_LANES);
    }
    int64_t shape[IR_MAX_RANK];
    for (int i = 0; i <= source->rank; i++) {
        shape[i] = i <= axis ? indices->shape[i] : source->shape[i - 1];
    }
    struct ir_builder lowering = places_lowering(importer);
    const struct ir_type *wide =
        ir_type_tile(lowering.context, FORMAT_I32, source->rank + 1, shape);
    MlirValue wanted = widen(&lowering, as_position(&lowering, step->tiles[1]), wide, axis + 1);
    MlirValue matches = ir_make_compare(&lowering, IR_EQUAL, wanted,
                                        ir_make_lane_index(&lowering, wide, (int)axis + 1));
    MlirValue bits = widen(&lowering, as_bits(&lowering, step->tiles[0]), wide, axis);
    bits = ir_make_select(&lowering, matches, bits, ir_make_bits(&lowering, ir_type_of(bits), 0));
    bits = or_along(&lowering, bits, axis + 1, ir_type_as(indices, ir_type_of(bits)->format));
    MlirValue result =
        ir_type_is_float(source) ? ir_make_bitcast(&lowering, bits, source->format) : bits;
    return importer_charge(importer, step->statement, LONGEST_EXPANSION) &&
           importer_give(importer, step, result);
}
