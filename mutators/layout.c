// Faults in where lanes and bits lie within a tile.
#include "mutators/catalogue.h"

static bool moves_nibbles(MlirOperation op) {
    if (!ir_is(op, IR_PACK) && !ir_is(op, IR_UNPACK)) {
        return false;
    }
    MlirValue unpacked = ir_is(op, IR_PACK) ? ir_operand_at(op, 0) : ir_result(op, 0);
    return format_bits(ir_type_of(unpacked)->format) == 4;
}

static MlirValue rotated(const struct ir_builder *builder, MlirValue bytes) {
    MlirValue four = ir_make_bits(builder, ir_type_of(bytes), 4);
    MlirValue high = ir_make_binary(builder, IR_SHLI, bytes, four);
    MlirValue low =
        ir_with(ir_make_binary(builder, IR_SHRI, bytes, four), IR_ATTR_SIGNEDNESS, IR_UNSIGNED);
    return ir_make_binary(builder, IR_ORI, high, low);
}

static void swap_nibbles(MlirOperation op) {
    if (ir_is(op, IR_UNPACK)) {
        struct ir_builder before = ir_before(op);
        ir_set_operand(op, IR_SOURCE, rotated(&before, ir_operand_at(op, 0)));
    } else {
        struct ir_builder after = ir_after(op);
        site_replace_value(ir_result(op, 0), rotated(&after, ir_result(op, 0)));
    }
}

void mutate_pack_halves_swapped(struct site *site) {
    if (!ir_is(site->op, IR_ENTRY)) {
        return;
    }
    LIST(MlirOperation) ops = {0};
    IR_EACH_NESTED_OP (op, site->op) {
        if (moves_nibbles(op) && site_could_be(site, op)) {
            LIST_ADD(site->arena, ops, op);
        }
    }
    if (ops.count == 0) {
        return;
    }
    site_blame(site, ops.items[0]);
    if (site_offer(site, "", "every pack and unpack takes the high nibble of a byte first")) {
        for (size_t i = 0; i < ops.count; i++) {
            swap_nibbles(ops.items[i]);
        }
    }
}

void mutate_unpack_halves_swapped(struct site *site) {
    if (moves_nibbles(site->op) &&
        site_offer(site, "", "this %s takes the high nibble of a byte first",
                   phrase_name(site, ir_opcode(site->op)))) {
        swap_nibbles(site->op);
    }
}

// Moving only axes of size 1 is a reshape already.
static bool moves_lanes(MlirOperation permute) {
    const struct ir_type *type = ir_type_of(ir_operand_at(permute, 0));
    int64_t previous = -1;
    for (int i = 0; i < type->rank; i++) {
        int64_t axis = ir_array_at(permute, IR_ATTR_PERMUTATION, i);
        if (type->shape[axis] > 1 && axis < previous) {
            return true;
        }
        previous = type->shape[axis] > 1 ? axis : previous;
    }
    return false;
}

void mutate_permute_dropped(struct site *site) {
    if (ir_is(site->op, IR_PERMUTE) && moves_lanes(site->op) &&
        !match_is_uniform(site_operand(site, 0)) &&
        site_offer(site, "", "%s is reshaped, not permuted",
                   phrase_value(site, site_operand(site, 0)))) {
        site_replace(site, ir_make_reshape(site->before, site_operand(site, 0),
                                           site_type(site)->rank, site_type(site)->shape));
    }
}

void mutate_cat_operands_swapped(struct site *site) {
    if (ir_is(site->op, IR_CAT) && !match_same(site_operand(site, 0), site_operand(site, 1)) &&
        site_offer(site, "", "%s is joined in the other order", phrase_op(site, site->op))) {
        site_swap_operands(site, 0, 1);
    }
}

void mutate_broadcast_axis_swapped(struct site *site) {
    if (!ir_is(site->op, IR_BROADCAST) || site_is_plumbing(site) ||
        match_is_uniform(site_operand(site, 0))) {
        return;
    }
    MlirValue source = site_operand(site, 0);
    const int64_t *thin = ir_type_of(source)->shape;
    const struct ir_type *type = site_type(site);
    for (int axis = 1; axis < type->rank; axis++) {
        int spread = thin[axis] == 1 ? axis : axis - 1;
        if (type->shape[axis - 1] == type->shape[axis] && thin[axis - 1] != thin[axis] &&
            site_offer(site, phrase_key(site, axis), "%s is repeated along axis %d, not axis %d",
                       phrase_value(site, source), 2 * axis - 1 - spread, spread)) {
            int64_t shape[IR_MAX_RANK];
            memcpy(shape, thin, sizeof shape);
            shape[axis - 1] = thin[axis];
            shape[axis] = thin[axis - 1];
            site_set_operand(site, 0, ir_make_reshape(site->before, source, type->rank, shape));
            return;
        }
    }
}

// Whether the nearest-even conversions take the format.
static bool converts_plainly(enum format format) {
    return format_bits(format) >= 8 && format != FORMAT_E8M0 && format != FORMAT_E5M3;
}

void mutate_bitcast_as_convert(struct site *site) {
    if (!ir_is(site->op, IR_BITCAST)) {
        return;
    }
    MlirValue value = site_operand(site, 0);
    enum format from = ir_type_of(value)->format;
    enum format to = site_type(site)->format;
    if (from == to || !converts_plainly(from) || !converts_plainly(to) ||
        !site_offer(site, "", "%s is converted to %s, not reinterpreted", phrase_value(site, value),
                    phrase_format(site, to))) {
        return;
    }
    if (format_bits(from) < 64) {
        value = ir_make_convert(site->before, value, FORMAT_F32);
    }
    site_replace(site, ir_make_convert(site->before, value, to));
}
