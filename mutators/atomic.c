// Faults of the memory class that lie in atomics.
#include "mutators/catalogue.h"

static const struct {
    enum ir_opcode combiner; // IR_NO_OP for an exchange
    enum ir_signedness signedness;
    enum ir_atomic_mode replacement;
} modes[] = {
    [IR_ATOMIC_AND] = {IR_ANDI, IR_SIGNED, IR_ATOMIC_OR},
    [IR_ATOMIC_OR] = {IR_ORI, IR_SIGNED, IR_ATOMIC_AND},
    [IR_ATOMIC_XOR] = {IR_XORI, IR_SIGNED, IR_ATOMIC_OR},
    [IR_ATOMIC_ADD] = {IR_ADDI, IR_SIGNED, IR_ATOMIC_MAX},
    [IR_ATOMIC_ADDF] = {IR_ADDF, IR_SIGNED, IR_ATOMIC_EXCHANGE},
    [IR_ATOMIC_MAX] = {IR_MAXI, IR_SIGNED, IR_ATOMIC_MIN},
    [IR_ATOMIC_MIN] = {IR_MINI, IR_SIGNED, IR_ATOMIC_MAX},
    [IR_ATOMIC_UMAX] = {IR_MAXI, IR_UNSIGNED, IR_ATOMIC_UMIN},
    [IR_ATOMIC_UMIN] = {IR_MINI, IR_UNSIGNED, IR_ATOMIC_UMAX},
    [IR_ATOMIC_EXCHANGE] = {IR_NO_OP, IR_SIGNED, IR_ATOMIC_ADD},
};

static bool is_update(MlirOperation op) {
    return ir_is(op, IR_ATOMIC_RMW_TKO) || ir_is(op, IR_ATOMIC_RED_VIEW_TKO);
}

static const char *memory(struct site *site) {
    return phrase_memory(site, access_target(site->op));
}

// An address as a root plus constant multiples of the lane number and the block ids.
struct steps {
    double lane;
    double block[3];
};

static bool add_steps(struct steps *steps, MlirValue value, double scale, int64_t lanes,
                      int depth) {
    value = match_index_source(value);
    MlirOperation op = ir_definer(value);
    if (depth == 0) {
        return false;
    }
    switch (ir_opcode(op)) {
    case IR_IOTA:
        steps->lane += scale;
        return ir_type_of(value)->lanes == lanes;
    case IR_GET_TILE_BLOCK_ID:
        steps->block[ir_value_index(value)] += scale;
        return true;
    case IR_ADDI:
    case IR_OFFSET:
        return add_steps(steps, ir_operand_at(op, 0), scale, lanes, depth - 1) &&
               add_steps(steps, ir_operand_at(op, 1), scale, lanes, depth - 1);
    case IR_MULI: {
        int factor = match_is_constant(ir_operand_at(op, 1));
        double number = match_number(ir_operand_at(op, factor));
        return number > 0 &&
               add_steps(steps, ir_operand_at(op, !factor), scale * number, lanes, depth - 1);
    }
    default:
        return match_is_constant(value) || ir_is(op, IR_GET_GLOBAL) ||
               ir_is(ir_argument_owner(value), IR_ENTRY);
    }
}

static bool pointers_are_distinct(struct site *site, MlirValue pointers) {
    int64_t lanes = ir_type_of(pointers)->lanes;
    struct steps steps = {0};
    if (!add_steps(&steps, pointers, 1, lanes, MATCH_DEPTH) || (lanes > 1 && steps.lane == 0)) {
        return false;
    }
    int axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!parameter_axis_is_one(site->subject, site->launch, axis) &&
            (++axes > 1 || steps.block[axis] <= steps.lane * (double)(lanes - 1))) {
            return false;
        }
    }
    return true;
}

// Each axis of the grid is one of the indices of a view whose tiles do not overlap.
static bool tiles_are_distinct(struct site *site, MlirValue view) {
    struct ir_span indices = ir_operands(site->op, IR_INDICES);
    bool is_index[3] = {false};
    for (int i = 0; i < indices.count; i++) {
        MlirValue index = match_index_source(site_operand(site, indices.first + i));
        if (ir_is(ir_definer(index), IR_GET_TILE_BLOCK_ID)) {
            is_index[ir_value_index(index)] = true;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        if (!is_index[axis] && !parameter_axis_is_one(site->subject, site->launch, axis)) {
            return false;
        }
    }
    return ir_type_of(view)->kind == IR_TYPE_PARTITION_VIEW;
}

void mutate_atomic_as_plain_store(struct site *site) {
    if (!is_update(site->op)) {
        return;
    }
    MlirValue target = access_target(site->op);
    if ((ir_type_of(target)->is_pointer ? pointers_are_distinct(site, target)
                                        : tiles_are_distinct(site, target)) ||
        !site_offer(site, "", "%s is updated with a plain load and store", memory(site))) {
        return;
    }
    int64_t mode = ir_number(site->op, IR_ATTR_MODE);
    MlirOperation load = access_make_load(site->before, site->op, ir_operand(site->op, IR_TOKEN));
    MlirValue value = ir_operand(site->op, IR_VALUE);
    if (modes[mode].combiner != IR_NO_OP) {
        value = ir_make_binary(site->before, modes[mode].combiner, ir_result(load, 0), value);
    }
    if (modes[mode].signedness == IR_UNSIGNED) {
        ir_with(value, IR_ATTR_SIGNEDNESS, IR_UNSIGNED);
    }
    MlirOperation store = access_make_store(site->before, site->op, value, ir_result(load, 1));
    if (ir_result_count(site->op) == 2) {
        site_replace(site, ir_result(load, 0));
    }
    ir_replace_uses(ir_result(site->op, ir_result_count(site->op) - 1), ir_result(store, 0));
    site_remove(site);
}

void mutate_atomic_mode_replaced(struct site *site) {
    if (!is_update(site->op)) {
        return;
    }
    int64_t old = ir_number(site->op, IR_ATTR_MODE);
    MlirValue value = ir_operand(site->op, IR_VALUE);
    enum format format = ir_type_of(value)->format;
    enum ir_atomic_mode mode = modes[old].replacement;
    mode = mode == IR_ATOMIC_ADD && format_is_float(format) ? IR_ATOMIC_ADDF : mode;
    const char *const *words = ir_attr_table[IR_ATTR_MODE].words;
    // Views and 16-bit floats have no mode but the sum.
    if (mode == IR_ATOMIC_EXCHANGE &&
        (ir_is(site->op, IR_ATOMIC_RED_VIEW_TKO) || format_bits(format) < 32)) {
        if (site_offer(site, "", "the atomic on %s subtracts", memory(site))) {
            ir_set_operand(site->op, IR_VALUE, ir_make_unary(site->before, IR_NEGF, value));
        }
    } else if (site_offer(site, "", "the atomic on %s is %s, not %s", memory(site), words[mode],
                          words[old])) {
        ir_set_number(site->op, IR_ATTR_MODE, mode);
    }
}

void mutate_cas_compare_ignored(struct site *site) {
    if (ir_is(site->op, IR_ATOMIC_CAS_TKO) &&
        site_offer(site, "", "the swap on %s happens whatever it held", memory(site))) {
        struct ir_draft draft = ir_draft_of(site->op);
        draft.opcode = IR_ATOMIC_RMW_TKO;
        ir_draft_set(&draft, IR_COMPARAND, (MlirValue){NULL});
        draft.attrs[IR_ATTR_MODE] = ir_number_attr(site->before->context, IR_ATOMIC_EXCHANGE);
        site_rebuild(site, &draft);
    }
}
