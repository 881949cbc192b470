// Faults in reductions and scans, and in the statistics that are made of them.
#include "mutators/catalogue.h"

#include <math.h>

static const double largest_epsilon = 0.01;

static bool needs_epsilon(MlirOperation user, enum ir_role role) {
    return ir_is(user, IR_SQRT) || ir_is(user, IR_RSQRT) ||
           (ir_is(user, IR_DIVF) && role == IR_RHS);
}

static bool is_epsilon(struct site *site, MlirValue value) {
    double number = match_number(value);
    return (number > 0 && number <= largest_epsilon) ||
           parameter_operand(site->launch, match_source(value));
}

void mutate_epsilon_dropped(struct site *site) {
    bool is_fused = ir_is(site->op, IR_FMA);
    if ((!is_fused && !ir_is(site->op, IR_ADDF) && !ir_is(site->op, IR_MAXF)) ||
        !match_any_use(site_result(site), needs_epsilon)) {
        return;
    }
    int side = is_fused ? 2 : is_epsilon(site, site_operand(site, 1));
    MlirValue epsilon = site_operand(site, side);
    if (is_epsilon(site, epsilon) &&
        site_offer(site, "", "the epsilon, %s, is left out", phrase_value(site, epsilon))) {
        site_replace(site, is_fused ? ir_make_binary(site->before, IR_MULF, site_operand(site, 0),
                                                     site_operand(site, 1))
                                    : site_operand(site, !side));
    }
}

static bool is_sum(MlirValue value) {
    value = match_source(value);
    MlirOperation op = ir_definer(value);
    if (ir_is(op, IR_FOR) || ir_is(op, IR_LOOP)) {
        MlirValue last = match_source(carry_update(value));
        op = carry_of(last).loop.ptr ? match_op(carry_update(last)) : ir_definer(last);
        return ir_is(op, IR_ADDF) || ir_is(op, IR_FMA);
    }
    return ir_is(op, IR_REDUCE) && ir_is(match_combiner(op), IR_ADDF);
}

static bool is_count(MlirValue value) {
    double number = match_number(value);
    return ir_is(match_op(value), IR_ITOF) || (number > 2 && number == trunc(number));
}

static bool is_reciprocal_count(MlirValue value) {
    MlirOperation op = match_op(value);
    double count = 1 / match_number(value);
    return (count > 2.5 && fabs(count / round(count) - 1) < 1e-6) ||
           (ir_is(op, IR_DIVF) && match_number(ir_operand_at(op, 0)) == 1 &&
            is_count(ir_operand_at(op, 1)));
}

// The operand that divides a sum by a count, or multiplies it by the reciprocal; or -1.
static int find_divisor(struct site *site) {
    if (ir_is(site->op, IR_DIVF)) {
        return is_sum(site_operand(site, 0)) && is_count(site_operand(site, 1)) ? 1 : -1;
    }
    for (int side = 0; side < 2 && (ir_is(site->op, IR_MULF) || ir_is(site->op, IR_FMA)); side++) {
        if (is_sum(site_operand(site, !side)) && is_reciprocal_count(site_operand(site, side))) {
            return side;
        }
    }
    return -1;
}

void mutate_divisor_off_by_one(struct site *site) {
    int side = find_divisor(site);
    if (side < 0 || !site_offer(site, "", "the mean is taken over one element fewer")) {
        return;
    }
    // 1 / (n - 1) is r / (1 - r), where r is 1 / n.
    const struct ir_builder *before = site->before;
    MlirValue old = site_operand(site, side);
    MlirValue one = ir_make_number(before, site_type(site), 1);
    site_set_operand(
        site, side,
        ir_is(site->op, IR_DIVF)
            ? ir_make_binary(before, IR_SUBF, old, one)
            : ir_make_binary(before, IR_DIVF, old, ir_make_binary(before, IR_SUBF, one, old)));
}

static int axis_of(struct site *site) {
    return (int)ir_number(site->op, IR_ATTR_DIM);
}

// Whether the site is an op of this kind along an axis of several lanes.
static bool combines(struct site *site, enum ir_opcode opcode) {
    return ir_is(site->op, opcode) && ir_type_of(site_operand(site, 0))->shape[axis_of(site)] > 1;
}

static MlirValue make_identity(struct site *site, int index, const struct ir_type *type) {
    return ir_make_bits(site->before, type,
                        (uint64_t)ir_array_at(site->op, IR_ATTR_IDENTITIES, index));
}

// Whether the result goes straight into another reduction of the same kind, down to one number.
static bool reduces_everything(struct site *site) {
    MlirOperation next = match_sole_user(site_result(site));
    return ir_is(site->op, IR_REDUCE) && ir_is(next, IR_REDUCE) && match_combiner(next).ptr &&
           ir_opcode(match_combiner(next)) == ir_opcode(match_combiner(site->op)) &&
           ir_type_of(ir_result(next, 0))->lanes == 1;
}

void mutate_reduce_axis_swapped(struct site *site) {
    if ((!combines(site, IR_REDUCE) && !combines(site, IR_SCAN)) || reduces_everything(site)) {
        return;
    }
    const struct ir_type *type = ir_type_of(site_operand(site, 0));
    int axis = axis_of(site);
    for (int other = axis - 1; other <= axis + 1; other += 2) {
        if (other >= 0 && other < type->rank && type->shape[other] == type->shape[axis] &&
            site_offer(site, phrase_key(site, other), "%s runs along axis %d, not axis %d",
                       phrase_op(site, site->op), other, axis)) {
            ir_set_number(site->op, IR_ATTR_DIM, other);
            return;
        }
    }
}

void mutate_reduce_half_dropped(struct site *site) {
    if (!combines(site, IR_REDUCE) ||
        !site_offer(site, "", "%s leaves out the upper half of the lanes",
                    phrase_op(site, site->op))) {
        return;
    }
    const struct ir_type *indices = ir_type_as(ir_type_of(site_operand(site, 0)), FORMAT_I32);
    MlirValue lane = ir_make_lane_index(site->before, indices, axis_of(site));
    MlirValue half =
        ir_make_bits(site->before, indices, (uint64_t)indices->shape[axis_of(site)] / 2);
    MlirValue is_kept = ir_make_compare(site->before, IR_LESS, lane, half);
    for (int i = 0; i < ir_operand_count(site->op); i++) {
        MlirValue lanes = site_operand(site, i);
        site_set_operand(site, i,
                         ir_make_select(site->before, is_kept, lanes,
                                        make_identity(site, i, ir_type_of(lanes))));
    }
}

void mutate_scan_direction_flipped(struct site *site) {
    if (combines(site, IR_SCAN) &&
        site_offer(site, "", "%s runs from the other end", phrase_op(site, site->op))) {
        ir_set_number(site->op, IR_ATTR_REVERSE, !ir_number(site->op, IR_ATTR_REVERSE));
    }
}

// The even or the odd lanes of a tile of the shape [outer, pairs, 2, inner].
static MlirValue every_other(struct site *site, MlirValue pairs, int parity) {
    const struct ir_type *index = ir_type_scalar(site->before->context, FORMAT_I32);
    const int64_t *shape = ir_type_of(pairs)->shape;
    struct ir_draft draft = {.opcode = IR_EXTRACT};
    ir_draft_add(&draft, IR_SOURCE, pairs);
    for (int axis = 0; axis < 4; axis++) {
        ir_draft_add(&draft, IR_INDICES, ir_make_bits(site->before, index, axis == 2 && parity));
    }
    ir_draft_result(
        &draft, ir_type_shaped(ir_type_of(pairs), 4, (int64_t[]){shape[0], shape[1], 1, shape[3]}));
    return ir_result(ir_build(site->before, &draft), 0);
}

// Moves each of `length` lanes one step in the scan's direction, and the identity in. No op does
// that, but half the lanes only move within their pair, and the rest are the same job, half as
// long.
static MlirValue delayed(struct site *site, int index, MlirValue value, int64_t length,
                         int64_t inner) {
    const struct ir_type *type = ir_type_of(value);
    if (length == 1) {
        return make_identity(site, index, type);
    }
    int64_t shape[] = {type->lanes / length / inner, length / 2, 2, inner};
    MlirValue pairs = ir_make_reshape(site->before, value, 4, shape);
    int leading = ir_number(site->op, IR_ATTR_REVERSE) != 0;
    MlirValue halves[2];
    halves[!leading] = every_other(site, pairs, leading);
    halves[leading] = delayed(site, index, every_other(site, pairs, !leading), length / 2, inner);
    MlirValue joined =
        ir_with(ir_make(site->before, IR_CAT, ir_type_of(pairs), 2, halves), IR_ATTR_DIM, 2);
    return ir_make_reshape(site->before, joined, type->rank, type->shape);
}

void mutate_scan_exclusive(struct site *site) {
    if (!ir_is(site->op, IR_SCAN) ||
        !site_offer(site, "", "%s leaves out each lane's own element", phrase_op(site, site->op))) {
        return;
    }
    MlirOperation combiner = match_combiner(site->op);
    if (ir_is(combiner, IR_ADDI) || ir_is(combiner, IR_ADDF)) {
        site_replace(site, ir_make_binary(site->after, ir_is(combiner, IR_ADDI) ? IR_SUBI : IR_SUBF,
                                          site_result(site), site_operand(site, 0)));
        return;
    }
    const struct ir_type *type = site_type(site);
    int64_t inner = 1;
    for (int axis = axis_of(site) + 1; axis < type->rank; axis++) {
        inner *= type->shape[axis];
    }
    for (int i = 0; i < ir_operand_count(site->op); i++) {
        site_set_operand(
            site, i, delayed(site, i, site_operand(site, i), type->shape[axis_of(site)], inner));
    }
}
