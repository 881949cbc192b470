#include "mutate/replacement.h"

#include "mutate/phrase.h"

// Whether the new op would give what the old one does, as with max(x, x), x + 0 or x * -1.
static bool is_no_change(struct site *site, enum ir_opcode to) {
    double rhs = match_number(site_operand(site, 1));
    switch (to) {
    case IR_ADDF:
    case IR_SUBF:
        return rhs == 0;
    case IR_MULF:
    case IR_DIVF:
        return rhs == -1;
    case IR_MAXF:
    case IR_MINF:
    case IR_MAXI:
    case IR_MINI:
        return match_same(site_operand(site, 0), site_operand(site, 1));
    default:
        return false;
    }
}

static void offer_combiner(struct site *site, MlirOperation combiner, enum ir_opcode to) {
    bool is_unsigned = ir_number(combiner, IR_ATTR_SIGNEDNESS) == IR_UNSIGNED;
    int64_t lanes = ir_type_of(site_operand(site, 0))->shape[ir_number(site->op, IR_ATTR_DIM)];
    if (to != IR_NO_OP && lanes > 1 &&
        site_offer(site, "", "%s takes the %s instead", phrase_op(site, site->op),
                   phrase_noun(site, to))) {
        site_change_combiner(site, to, is_unsigned ? IR_UNSIGNED : IR_SIGNED);
    }
}

void replacement_offer(struct site *site, const struct replacement *table, size_t count) {
    MlirOperation combiner = match_combiner(site->op);
    enum ir_opcode from = ir_opcode(combiner.ptr ? combiner : site->op);
    const struct replacement *row = table;
    while (row < table + count && row->from != from) {
        row++;
    }
    if (row == table + count || site_is_plumbing(site)) {
        return;
    }
    if (combiner.ptr) {
        offer_combiner(site, combiner, row->combiner);
    } else if (!is_no_change(site, row->to) &&
               site_offer(site, "", "%s becomes %s", phrase_op(site, site->op),
                          phrase_binary(site, row->to))) {
        site_change_opcode(site, row->to);
    }
}
