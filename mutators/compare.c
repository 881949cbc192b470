// Faults in comparisons, and in what is chosen by them.
#include "mutators/catalogue.h"

#include "mutate/tie.h"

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

static enum ir_predicate neighbour_of(MlirOperation ordering) {
    static const enum ir_predicate neighbours[] = {
        [IR_LESS] = IR_LESS_EQUAL,
        [IR_LESS_EQUAL] = IR_LESS,
        [IR_GREATER] = IR_GREATER_EQUAL,
        [IR_GREATER_EQUAL] = IR_GREATER,
    };
    return neighbours[predicate_of(ordering)];
}

void mutate_compare_boundary(struct site *site) {
    if (is_comparison(site->op) && predicate_of(site->op) >= IR_LESS &&
        !only_picks_an_operand(site)) {
        offer_predicate(site, neighbour_of(site->op));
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

static bool is_unsigned(MlirOperation op) {
    return ir_number(op, IR_ATTR_SIGNEDNESS) == IR_UNSIGNED;
}

// A place that loses to every real one, where the later wins or where the earlier does.
static uint64_t losing_place(MlirOperation ordering, bool later_wins) {
    uint64_t ones = format_mask(ir_type_of(ir_operand_at(ordering, 0))->format);
    return is_unsigned(ordering) ? (later_wins ? 0 : ones) : later_wins ? ones : ones >> 1;
}

// Whether the combiner, given equal values, yields the lower of two places.
static bool prefers_lower(MlirOperation fold, struct tie tie) {
    if (!is_comparison(tie.op)) {
        return ir_is(tie.op, IR_MINI);
    }
    MlirValue yielded = ir_operand_at(ir_terminator(ir_body(fold, 0)), tie.places);
    bool picks_rhs = ir_is(ir_definer(yielded), IR_SELECT) &&
                     ir_same(ir_operand_at(ir_definer(yielded), 1), ir_operand_at(tie.op, 1));
    return (predicate_of(tie.op) == IR_LESS || predicate_of(tie.op) == IR_LESS_EQUAL) != picks_rhs;
}

// An identity must still lose every tie, or the result would depend on whether it is used.
static void reverse_places(struct site *site, struct tie tie) {
    if (!is_comparison(site->op)) {
        int count = ir_operand_count(site->op);
        int64_t *identities = ARENA_NEW(site->arena, int64_t, (size_t)count);
        for (int i = 0; i < count; i++) {
            identities[i] = ir_array_at(site->op, IR_ATTR_IDENTITIES, i);
        }
        identities[tie.places] = (int64_t)losing_place(tie.op, prefers_lower(site->op, tie));
        ir_set_attr(site->op, IR_ATTR_IDENTITIES,
                    ir_array_attr(site->before->context, count, identities));
    }
    if (is_comparison(tie.op)) {
        static const enum ir_predicate mirrors[] = {[IR_LESS] = IR_GREATER,
                                                    [IR_LESS_EQUAL] = IR_GREATER_EQUAL,
                                                    [IR_GREATER] = IR_LESS,
                                                    [IR_GREATER_EQUAL] = IR_LESS_EQUAL};
        ir_set_number(tie.op, IR_ATTR_PREDICATE, mirrors[predicate_of(tie.op)]);
    } else {
        struct ir_draft draft = ir_draft_of(tie.op);
        draft.opcode = ir_is(tie.op, IR_MINI) ? IR_MAXI : IR_MINI;
        ir_rebuild(tie.op, &draft);
    }
}

static void reverse_reduction(struct site *site, MlirOperation select) {
    MlirOperation combiner = match_combiner(site->op);
    bool takes_first = ir_is(combiner, IR_MINI);
    if ((!takes_first && !ir_is(combiner, IR_MAXI)) ||
        !site_offer(site, "", "%s picks the %s of equal elements", phrase_op(site, site->op),
                    takes_first ? "last" : "first")) {
        return;
    }
    MlirValue filler = ir_make_bits(site->before, ir_type_of(ir_result(select, 0)),
                                    losing_place(combiner, takes_first));
    MlirValue places =
        ir_make_select(site->before, ir_operand_at(select, 0), ir_operand_at(select, 1), filler);
    const struct ir_type *type = ir_type_of(site_operand(site, 0));
    site_set_operand(site, 0, ir_make_reshape(site->before, places, type->rank, type->shape));
    site_change_combiner(site, takes_first ? IR_MAXI : IR_MINI,
                         is_unsigned(combiner) ? IR_UNSIGNED : IR_SIGNED);
}

// Outside a combiner, compare-boundary makes the same mutant of a lone comparison, and keeps it.
void mutate_tie_break_changed(struct site *site) {
    struct tie tie = tie_find(site->op);
    if (tie.form == TIE_PLACES_REDUCED) {
        reverse_reduction(site, tie.op);
    } else if (tie.form && site_offer(site, "", "%s picks another of equal elements",
                                      phrase_op(site, site->op))) {
        if (tie.form == TIE_PLACES_ORDERED) {
            reverse_places(site, tie);
        } else {
            ir_set_number(tie.op, IR_ATTR_PREDICATE, neighbour_of(tie.op));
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
