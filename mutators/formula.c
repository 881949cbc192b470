// Faults in a formula: the wrong operation or function, or a term that is lost.
#include "mutators/catalogue.h"

#include "mutate/replacement.h"

void mutate_float_op_replaced(struct site *site) {
    static const struct replacement replacements[] = {
        {IR_ADDF, IR_SUBF, IR_MAXF},  {IR_SUBF, IR_ADDF, IR_NO_OP}, {IR_MULF, IR_DIVF, IR_ADDF},
        {IR_DIVF, IR_MULF, IR_NO_OP}, {IR_MAXF, IR_MINF, IR_MINF},  {IR_MINF, IR_MAXF, IR_MAXF},
    };
    if (!ir_is(site->op, IR_FMA)) {
        replacement_offer(site, replacements, COUNT_OF(replacements));
        return;
    }
    // Where the sum is not fused, it is the second operand whose sign changes.
    const struct aligned_op *own = alignment_op(site->alignment, site->op);
    if (!own->product || own->slots[2].node->text.start < own->product->text.start) {
        site_name_offers(site, "addend");
    }
    if (match_number(site_operand(site, 2)) != 0 &&
        site_offer(site, "", "%s has the wrong sign in %s",
                   phrase_value(site, site_operand(site, 2)), phrase_op(site, site->op))) {
        site_set_operand(site, 2, ir_make_unary(site->before, IR_NEGF, site_operand(site, 2)));
    }
}

// A shift is left out: its amount would be out of range, and the result unspecified.
static bool order_matters(struct site *site) {
    switch (ir_opcode(site->op)) {
    case IR_SUBF:
    case IR_SUBI:
        return !match_sign_is_lost(site_result(site));
    case IR_DIVF:
    case IR_DIVI:
    case IR_REMF:
    case IR_REMI:
    case IR_FPOWF:
    case IR_ATAN2:
        return true;
    case IR_MMAF:
    case IR_MMAI:
        return ir_type_of(site_operand(site, 0)) == ir_type_of(site_operand(site, 1));
    default:
        return false;
    }
}

void mutate_operands_swapped(struct site *site) {
    if (order_matters(site) && !match_same(site_operand(site, 0), site_operand(site, 1)) &&
        site_offer(site, "", "%s has its operands the other way round",
                   phrase_op(site, site->op))) {
        site_swap_operands(site, 0, 1);
        ir_set_attr(site->op, IR_ATTR_OVERFLOW, (MlirAttribute){NULL});
    }
}

static bool may_lose_operand(struct site *site) {
    switch (ir_opcode(site->op)) {
    case IR_ADDF:
    case IR_SUBF:
    case IR_MULF:
    case IR_DIVF:
    case IR_MAXF:
    case IR_MINF:
    case IR_ADDI:
    case IR_SUBI:
    case IR_MULI:
    case IR_DIVI:
    case IR_REMI:
    case IR_MAXI:
    case IR_MINI:
    case IR_SHLI:
    case IR_SHRI:
    case IR_ORI:
    case IR_XORI:
        return !site_is_plumbing(site);
    case IR_ANDI:
        return site_type(site)->format != FORMAT_I1; // that is mask-term-dropped
    default:
        return false;
    }
}

// What gets lost is the lesser operand: a constant before a scalar, and a scalar before a tile.
static int weight(MlirValue value) {
    return match_is_constant(value) ? 0 : match_is_uniform(value) ? 1 : 2;
}

static bool may_lose(struct site *site, int side) {
    MlirValue lost = site_operand(site, side);
    MlirValue kept = site_operand(site, !side);
    if (match_number(lost) == 0 &&
        (ir_is(site->op, IR_ADDF) || (ir_is(site->op, IR_SUBF) && side))) {
        return false;
    }
    if (weight(lost) != weight(kept)) {
        return weight(lost) < weight(kept);
    }
    return side == 1 || (ir_has_trait(site->op, IR_TRAIT_COMMUTES) && !match_same(lost, kept));
}

static void drop_from_multiply_add(struct site *site) {
    MlirValue lhs = site_operand(site, 0);
    MlirValue rhs = site_operand(site, 1);
    MlirValue addend = site_operand(site, 2);
    MlirValue factor = weight(lhs) < weight(rhs) ? lhs : rhs;
    if (match_number(addend) != 0 &&
        site_offer(site, "addend", "%s is left out of %s", phrase_value(site, addend),
                   phrase_op(site, site->op))) {
        site_replace(site, ir_make_binary(site->before, IR_MULF, lhs, rhs));
    } else if (match_number(factor) != 1 &&
               site_offer(site, "factor", "%s is left out of the product in %s",
                          phrase_value(site, factor), phrase_op(site, site->op))) {
        site_replace(
            site, ir_make_binary(site->before, IR_ADDF, ir_same(factor, rhs) ? lhs : rhs, addend));
    }
}

void mutate_operand_dropped(struct site *site) {
    if (ir_is(site->op, IR_FMA)) {
        drop_from_multiply_add(site);
        return;
    }
    for (int side = 1; side >= 0 && may_lose_operand(site); side--) {
        if (may_lose(site, side) &&
            site_offer(site, phrase_key(site, side), "%s gives only its %s operand",
                       phrase_op(site, site->op), side ? "left" : "right")) {
            site_replace(site, site_operand(site, !side));
            return;
        }
    }
}

static bool may_be_skipped(struct site *site) {
    switch (ir_opcode(site->op)) {
    case IR_NEGF:
    case IR_NEGI:
    case IR_ABSF:
    case IR_ABSI:
        return !match_sign_is_lost(site_result(site));
    case IR_SQRT:
    case IR_RSQRT:
    case IR_FLOOR:
    case IR_CEIL:
        return true;
    default:
        return false;
    }
}

void mutate_unary_dropped(struct site *site) {
    bool subtracts = alignment_op(site->alignment, site->op)->is_subtraction;
    if (may_be_skipped(site) &&
        site_offer(site, "", "%s %s", phrase_op(site, site->op),
                   subtracts ? "adds where it should subtract" : "gives its operand unchanged")) {
        site_replace(site, site_operand(site, 0));
    }
}

void mutate_math_fn_replaced(struct site *site) {
    static const enum ir_opcode pairs[][2] = {
        {IR_SIN, IR_COS},    {IR_EXP, IR_EXP2},  {IR_LOG, IR_LOG2}, {IR_SQRT, IR_RSQRT},
        {IR_FLOOR, IR_CEIL}, {IR_SINH, IR_COSH}, {IR_TAN, IR_TANH},
    };
    enum ir_opcode opcode = ir_opcode(site->op);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        enum ir_opcode other = pairs[i][pairs[i][0] == opcode];
        if ((pairs[i][0] == opcode || pairs[i][1] == opcode) &&
            site_offer(site, "", "%s takes the place of %s", phrase_name(site, other),
                       phrase_name(site, ir_opcode(site->op)))) {
            site_change_opcode(site, other);
            return;
        }
    }
}

void mutate_remf_floored(struct site *site) {
    if (!ir_is(site->op, IR_REMF) ||
        !site_offer(site, "", "%s takes the sign of the divisor", phrase_op(site, site->op))) {
        return;
    }
    const struct ir_builder *after = site->after;
    MlirValue remainder = site_result(site);
    MlirValue divisor = site_operand(site, 1);
    MlirValue zero = ir_make_number(after, site_type(site), 0);
    MlirValue is_negative = ir_make_compare(after, IR_LESS, remainder, zero);
    MlirValue differs =
        ir_make_binary(after, IR_XORI, is_negative, ir_make_compare(after, IR_LESS, divisor, zero));
    MlirValue moves = ir_make_binary(after, IR_ANDI, differs,
                                     ir_make_compare(after, IR_NOT_EQUAL, remainder, zero));
    site_replace(site,
                 ir_make_select(after, moves, ir_make_binary(after, IR_ADDF, remainder, divisor),
                                remainder));
}
