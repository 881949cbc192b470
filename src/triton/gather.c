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

static MlirValue as_bits(const struct ir_builder *builder, MlirValue tile) {
    enum format format = ir_type_of(tile)->format;
    return format_is_float(format) ? ir_make_bitcast(builder, tile, format_integer(format)) : tile;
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
    bits = ir_make_or_along(&lowering, bits, (int)axis + 1);
    MlirValue result =
        ir_type_is_float(source) ? ir_make_bitcast(&lowering, bits, source->format) : bits;
    return importer_charge(importer, step->statement, LONGEST_EXPANSION) &&
           importer_give(importer, step, result);
}
