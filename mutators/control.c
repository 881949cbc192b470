// Faults in loops, branches, assertions and printing.
#include "mutators/catalogue.h"

static void set_condition(struct site *site, bool holds) {
    site_set_operand(site, 0, ir_make_bits(site->before, ir_type_of(site_operand(site, 0)), holds));
}

static void invert_condition(struct site *site) {
    MlirValue condition = site_operand(site, 0);
    site_set_operand(site, 0,
                     ir_make_binary(site->before, IR_XORI, condition,
                                    ir_make_bits(site->before, ir_type_of(condition), 1)));
}

void mutate_loop_break_condition_inverted(struct site *site) {
    if (match_is_loop_test(site->op) &&
        site_offer(site, "",
                   "the loop ends when it should go on, and goes on when it should end")) {
        invert_condition(site);
    }
}

void mutate_loop_carry_dropped(struct site *site) {
    for (int i = 0; i < carry_count(site->op); i++) {
        struct carry carry = {site->op, i};
        MlirValue argument = carry_argument(carry);
        MlirValue next = carry_next(carry);
        if (!site_is_used(site, argument) || !next.ptr || ir_same(next, argument)) {
            continue;
        }
        const char *name = alignment_value(site->alignment, argument).name;
        name = name ? name : phrase_value(site, match_is_constant(next) ? argument : next);
        site_name_offers(site, name);
        const char *start = phrase_value(site, carry_initial(carry));
        if (site_offer(site, phrase_key(site, i), "%s starts again from %s on every trip", name,
                       strcmp(name, start) != 0 ? start : "its first value")) {
            site_replace_value(argument, carry_initial(carry));
            return;
        }
    }
}

void mutate_loop_signedness_flipped(struct site *site) {
    if (!ir_is(site->op, IR_FOR) ||
        site_version(site) < ir_find_attr_use(IR_FOR, IR_ATTR_UNSIGNED)->since) {
        return;
    }
    bool is_unsigned = ir_number(site->op, IR_ATTR_UNSIGNED);
    if ((site_may_be_negative(site, ir_operand(site->op, IR_LOWER)) ||
         site_may_be_negative(site, ir_operand(site->op, IR_UPPER))) &&
        site_offer(site, "", "the loop compares its bounds as %s",
                   is_unsigned ? "signed" : "unsigned")) {
        ir_set_number(site->op, IR_ATTR_UNSIGNED, !is_unsigned);
    }
}

static bool returns(MlirOperation op, int arm) {
    return ir_is(match_exit(op, arm), IR_RETURN);
}

void mutate_branch_forced(struct site *site) {
    if (!ir_is(site->op, IR_IF) || match_is_constant(site_operand(site, 0))) {
        return;
    }
    for (int arm = 0; arm < 2; arm++) {
        // Never to return is early-return-dropped.
        if ((!returns(site->op, !arm) || returns(site->op, arm)) &&
            site_offer(site, phrase_key(site, arm), "the branch is always taken as if %s were %s",
                       phrase_value(site, site_operand(site, 0)), arm ? "false" : "true")) {
            set_condition(site, !arm);
            return;
        }
    }
}

void mutate_early_return_dropped(struct site *site) {
    if (!ir_is(site->op, IR_IF) || returns(site->op, 0) == returns(site->op, 1) ||
        match_is_constant(site_operand(site, 0))) {
        return;
    }
    site_blame(site, match_exit(site->op, returns(site->op, 1)));
    if (site_offer(site, "", "the kernel does not return early")) {
        set_condition(site, returns(site->op, 1));
    }
}

void mutate_assert_inverted(struct site *site) {
    if (ir_is(site->op, IR_ASSERT) && site_offer(site, "", "the assertion fails when it holds")) {
        invert_condition(site);
    }
}

void mutate_print_args_swapped(struct site *site) {
    int count = ir_is(site->op, IR_PRINT_TKO) ? ir_operands(site->op, IR_VALUES).count : 0;
    for (int i = 1; i < count; i++) {
        MlirValue first = site_operand(site, i - 1);
        MlirValue second = site_operand(site, i);
        if (ir_type_of(first) != ir_type_of(second) || match_same(first, second)) {
            continue;
        }
        const char *pair = arena_format(site->arena, "%s and %s", phrase_value(site, first),
                                        phrase_value(site, second));
        site_name_offers(site, pair);
        if (site_offer(site, phrase_key(site, i), "%s are printed in each other's place", pair)) {
            site_swap_operands(site, i - 1, i);
            return;
        }
    }
}
