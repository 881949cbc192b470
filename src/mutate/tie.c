#include "mutate/tie.h"

#include "mutate/match.h"

static bool is_comparison(MlirOperation op) {
    return ir_is(op, IR_CMPI) || ir_is(op, IR_CMPF);
}

static bool is_ordering(MlirOperation op) {
    return is_comparison(op) && ir_number(op, IR_ATTR_PREDICATE) >= IR_LESS;
}

static bool is_equality(MlirOperation op) {
    return is_comparison(op) && ir_number(op, IR_ATTR_PREDICATE) == IR_EQUAL;
}

static bool is_extreme(MlirOperation op) {
    return ir_is(op, IR_MAXF) || ir_is(op, IR_MINF) || ir_is(op, IR_MAXI) || ir_is(op, IR_MINI);
}

static bool is_compared(MlirOperation comparison, MlirValue value) {
    return ir_same(match_source(ir_operand_at(comparison, 0)), match_source(value)) ||
           ir_same(match_source(ir_operand_at(comparison, 1)), match_source(value));
}

// Whether the two are its operands, in either order.
static bool are_compared(MlirOperation comparison, MlirValue a, MlirValue b) {
    return is_compared(comparison, a) && is_compared(comparison, b) &&
           !ir_same(match_source(a), match_source(b));
}

// The ops that take just the two arguments of the combiner that stand for one operand.
struct pair_uses {
    int count;
    MlirOperation last;
};

static struct pair_uses find_pair_uses(MlirOperation fold, int operand) {
    struct pair_uses uses = {0};
    MlirBlock body = ir_body(fold, 0);
    IR_EACH_NESTED_OP (op, fold) {
        if ((is_comparison(op) || is_extreme(op)) &&
            are_compared(op, ir_argument(body, 2 * operand), ir_argument(body, 2 * operand + 1))) {
            uses.count++;
            uses.last = op;
        }
    }
    return uses;
}

// Counts what a `select` or an `if` on the comparison picks: its operands, or two other integers.
struct picks {
    int values;
    int places;
};

static void count_pick(MlirOperation comparison, MlirValue a, MlirValue b, struct picks *picks) {
    picks->values += are_compared(comparison, a, b);
    picks->places += !is_compared(comparison, a) && !is_compared(comparison, b) &&
                     ir_type_is_integer(ir_type_of(a)) && !ir_same(a, b);
}

static void count_picks(MlirOperation comparison, MlirValue condition, struct picks *picks) {
    IR_EACH_USE (use, condition) {
        MlirOperation user = mlirOpOperandGetOwner(use);
        if (match_is_transparent(user)) {
            count_picks(comparison, ir_result(user, 0), picks);
        } else if (ir_is(user, IR_SELECT) && mlirOpOperandGetOperandNumber(use) == 0) {
            count_pick(comparison, ir_operand_at(user, 1), ir_operand_at(user, 2), picks);
        } else if (ir_is(user, IR_IF) && !match_exit(user, 0).ptr && !match_exit(user, 1).ptr) {
            for (int i = 0; i < ir_result_count(user); i++) {
                count_pick(comparison, ir_operand_at(ir_terminator(ir_body(user, 0)), i),
                           ir_operand_at(ir_terminator(ir_body(user, 1)), i), picks);
            }
        }
    }
}

// The better value is picked by the same comparison, or else by a maximum or minimum beside it.
static bool picks_value_and_place(MlirOperation comparison) {
    struct picks picks = {0};
    count_picks(comparison, ir_result(comparison, 0), &picks);
    IR_EACH_OP (op, mlirOperationGetBlock(comparison)) {
        picks.values += picks.places > 0 && is_extreme(op) &&
                        are_compared(comparison, ir_operand_at(op, 0), ir_operand_at(op, 1));
    }
    return picks.values > 0 && picks.places > 0;
}

// Values are tested twice, for order and for equality, and places only once.
static struct tie find_in_combiner(MlirOperation fold) {
    struct tie tie = {0};
    bool tests_values_twice = false;
    for (int i = 0; i < ir_operand_count(fold); i++) {
        struct pair_uses uses = find_pair_uses(fold, i);
        tests_values_twice |= uses.count > 1;
        if (uses.count == 1 && ir_type_is_integer(ir_type_of(ir_operand_at(fold, i))) &&
            (is_ordering(uses.last) || is_extreme(uses.last))) {
            tie = (struct tie){TIE_PLACES_ORDERED, uses.last, i};
        }
    }
    if (tie.form && tests_values_twice) {
        return tie;
    }
    IR_EACH_NESTED_OP (op, fold) {
        if (is_ordering(op) && picks_value_and_place(op)) {
            return (struct tie){.form = TIE_VALUES_ORDERED, op};
        }
    }
    return (struct tie){0};
}

// Whether the mask holds only in lanes that equal a maximum or minimum over lanes.
static bool marks_the_best(MlirValue mask, int depth) {
    MlirOperation op = match_op(mask);
    for (int side = 0; side < 2 && (ir_is(op, IR_ANDI) || is_comparison(op)); side++) {
        MlirValue operand = ir_operand_at(op, side);
        if (ir_is(op, IR_ANDI)) {
            if (depth > 0 && marks_the_best(operand, depth - 1)) {
                return true;
            }
            continue;
        }
        MlirOperation combiner = match_combiner(match_op(operand));
        bool is_maximum = ir_is(combiner, IR_MAXF) || ir_is(combiner, IR_MAXI);
        int64_t reaches = is_maximum == (side == 1) ? IR_GREATER_EQUAL : IR_LESS_EQUAL;
        if (is_extreme(combiner) &&
            (is_equality(op) || ir_number(op, IR_ATTR_PREDICATE) == reaches)) {
            return true;
        }
    }
    return false;
}

static struct tie find_reduced_places(MlirOperation reduce) {
    MlirOperation select = match_op(ir_operand_at(reduce, 0));
    if (!ir_is(select, IR_SELECT) || !ir_type_is_integer(ir_type_of(ir_result(select, 0))) ||
        ir_type_of(ir_result(select, 0))->lanes != ir_type_of(ir_operand_at(reduce, 0))->lanes) {
        return (struct tie){0};
    }
    MlirValue mask = ir_operand_at(select, 0);
    return match_is_uniform(ir_operand_at(select, 2)) &&
                   !match_is_uniform(ir_operand_at(select, 1)) && marks_the_best(mask, MATCH_DEPTH)
               ? (struct tie){.form = TIE_PLACES_REDUCED, select}
               : (struct tie){0};
}

static MlirOperation other_operand(MlirOperation op, MlirOperation known) {
    return match_op(ir_operand_at(op, match_op(ir_operand_at(op, 0)).ptr == known.ptr));
}

static bool is_condition(MlirOperation user, enum ir_role role) {
    return role == IR_CONDITION && !ir_is(user, IR_ASSERT);
}

// The last comparison of `a > b or (a == b and i < j)`, where that picks something.
static bool orders_equal_values(MlirOperation comparison) {
    MlirOperation both = match_sole_user(ir_result(comparison, 0));
    MlirOperation either =
        ir_is(both, IR_ANDI) ? match_sole_user(ir_result(both, 0)) : (MlirOperation){NULL};
    if (!ir_is(either, IR_ORI) || !match_any_use(ir_result(either, 0), is_condition)) {
        return false;
    }
    MlirOperation equality = other_operand(both, comparison);
    MlirOperation ordering = other_operand(either, both);
    return is_equality(equality) && is_ordering(ordering) &&
           are_compared(ordering, ir_operand_at(equality, 0), ir_operand_at(equality, 1));
}

struct tie tie_find(MlirOperation op) {
    if ((ir_is(op, IR_REDUCE) || ir_is(op, IR_SCAN)) && ir_operand_count(op) > 1) {
        return find_in_combiner(op);
    }
    if (ir_is(op, IR_REDUCE)) {
        return find_reduced_places(op);
    }
    if (is_ordering(op) && ir_is(op, IR_CMPI) && orders_equal_values(op)) {
        return (struct tie){.form = TIE_PLACES_ORDERED, op};
    }
    return is_ordering(op) && picks_value_and_place(op)
               ? (struct tie){.form = TIE_VALUES_ORDERED, op}
               : (struct tie){0};
}
