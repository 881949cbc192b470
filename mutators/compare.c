// Faults in comparisons, and in what is chosen by them.
#include "mutators/catalogue.h"

static bool is_comparison(MlirOperation op) {
    return ir_is(op, IR_CMPI) || ir_is(op, IR_CMPF);
}

static enum ir_predicate predicate_of(MlirOperation op) {
    return (enum ir_predicate)ir_number(op, IR_ATTR_PREDICATE);
}

// As in `a < b ? a : b`, which gives the same number at a tie whichever arm it takes.
static bool only_picks_an_operand(struct site *site) {
    MlirOperation user = match_sole_user(site_result(site));
    if (!ir_is(user, IR_SELECT) ||
        (ir_is(site->op, IR_CMPF) && (site->subject->pins & PIN_SIGNED_ZERO))) {
        return false;
    }
    int first = !match_same(site_operand(site, 0), ir_operand_at(user, 1));
    return match_same(site_operand(site, first), ir_operand_at(user, 1)) &&
           match_same(site_operand(site, !first), ir_operand_at(user, 2));
}

static bool offer_predicate(struct site *site, enum ir_predicate predicate) {
    if (!site_offer(site, "", "%s compares with %s", phrase_op(site, site->op),
                    phrase_predicate(predicate))) {
        return false;
    }
    ir_set_number(site->op, IR_ATTR_PREDICATE, predicate);
    return true;
}

void mutate_compare_boundary(struct site *site) {
    static const enum ir_predicate neighbours[] = {
        [IR_LESS] = IR_LESS_EQUAL,
        [IR_LESS_EQUAL] = IR_LESS,
        [IR_GREATER] = IR_GREATER_EQUAL,
        [IR_GREATER_EQUAL] = IR_GREATER,
    };
    if (is_comparison(site->op) && predicate_of(site->op) >= IR_LESS &&
        !only_picks_an_operand(site)) {
        offer_predicate(site, neighbours[predicate_of(site->op)]);
    }
}

void mutate_compare_negated(struct site *site) {
    static const enum ir_predicate opposites[] = {
        [IR_EQUAL] = IR_NOT_EQUAL,    [IR_NOT_EQUAL] = IR_EQUAL,    [IR_LESS] = IR_GREATER_EQUAL,
        [IR_LESS_EQUAL] = IR_GREATER, [IR_GREATER] = IR_LESS_EQUAL, [IR_GREATER_EQUAL] = IR_LESS,
    };
    if (!is_comparison(site->op) || site_is_plumbing(site)) {
        return;
    }
    // Those two have mutators of their own.
    MlirOperation user = match_sole_user(site_result(site));
    if (!ir_is(user, IR_ASSERT) && !match_is_loop_test(user) &&
        offer_predicate(site, opposites[predicate_of(site->op)]) && ir_is(site->op, IR_CMPF)) {
        ir_set_number(site->op, IR_ATTR_ORDERED, !ir_number(site->op, IR_ATTR_ORDERED));
    }
}

void mutate_select_forced(struct site *site) {
    if (!ir_is(site->op, IR_SELECT) || match_is_constant(site_operand(site, 0)) ||
        match_same(site_operand(site, 1), site_operand(site, 2))) {
        return;
    }
    MlirOperation remainder = match_floored_remainder(site->op);
    if (remainder.ptr && flow_of(site->flow, site_operand(site, 0)).is_expansion) {
        if ((ir_is(remainder, IR_REMF) || site_may_be_negative(site, ir_result(remainder, 0))) &&
            site_offer(site, "", "%s takes the sign of the dividend", phrase_op(site, remainder))) {
            site_replace(site, site_operand(site, 2));
        }
        return;
    }
    for (int arm = 1; arm <= 2; arm++) {
        if (site_offer(site, phrase_key(site, arm), "%s always gives %s, as if %s",
                       phrase_op(site, site->op), phrase_value(site, site_operand(site, arm)),
                       arm == 1 ? "true" : "false")) {
            site_replace(site, site_operand(site, arm));
            return;
        }
    }
}

void mutate_cmpf_ordering_flipped(struct site *site) {
    if (!ir_is(site->op, IR_CMPF)) {
        return;
    }
    bool is_ordered = ir_number(site->op, IR_ATTR_ORDERED);
    if (site_offer(site, "", "%s is %s for a NaN", phrase_op(site, site->op),
                   is_ordered ? "true" : "false")) {
        ir_set_number(site->op, IR_ATTR_ORDERED, !is_ordered);
    }
}

// A combiner has the same identity whether it ignores NaNs or propagates them, and is associative.
void mutate_nan_propagation_toggled(struct site *site) {
    MlirOperation combiner = match_combiner(site->op);
    MlirOperation op = combiner.ptr ? combiner : site->op;
    int64_t propagates = ir_number(op, IR_ATTR_PROPAGATE_NAN);
    if (propagates != IR_ABSENT && site_offer(site, "", "%s %s a NaN", phrase_op(site, site->op),
                                              propagates ? "ignores" : "propagates")) {
        ir_set_number(op, IR_ATTR_PROPAGATE_NAN, !propagates);
    }
}
