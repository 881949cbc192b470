// A normal form for conditions. Every integer comparison becomes `polynomial >= 0`, which is what
// the solver reads: a > b is a - b - 1 >= 0. A float comparison is the set of outcomes that make it
// true, out of less, equal, greater and unordered. So negating one complements the set, which is
// right for NaN too, and the two zeros are equal. OR is written with AND and NOT.
#include "prove/term/logic.h"

enum {
    MAX_CONJUNCTS = 24,
};

#define TRUTH ((struct interval){0, 1, 1})

static bool selects_constants(const struct term *term) {
    return term_is(term, TERM_SELECT) && term_is(term->operands[1], TERM_CONSTANT) &&
           term_is(term->operands[2], TERM_CONSTANT);
}

const struct term *logic_nonnegative(struct graph *graph, const struct term *integer) {
    if (integer->interval.low >= 0 || integer->interval.high < 0) {
        return term_integer(graph, integer->interval.low >= 0);
    }
    struct poly poly;
    poly_load(&poly, integer);
    poly_reduce(&poly);
    // A test on a choice between two constants is decided in each arm.
    if (poly.count == 1 && selects_constants(poly.monomials[0])) {
        const struct term *const *parts = poly.monomials[0]->operands;
        bool if_true = poly.factors[0] * parts[1]->interval.low + poly.constant >= 0;
        bool if_false = poly.factors[0] * parts[2]->interval.low + poly.constant >= 0;
        if (if_true == if_false) {
            return term_integer(graph, if_true);
        }
        return if_true ? parts[0] : logic_not(graph, parts[0]);
    }
    const struct term *reduced = poly_term(graph, &poly);
    return term_node(graph, (struct label){.kind = TERM_NONNEGATIVE}, TRUTH, reduced, NULL);
}

const struct term *logic_compare(struct graph *graph, enum ir_predicate predicate,
                                 const struct term *a, const struct term *b) {
    switch (predicate) {
    case IR_GREATER_EQUAL:
        return logic_nonnegative(graph, poly_minus(graph, a, b));
    case IR_GREATER:
        return logic_nonnegative(graph, poly_offset(graph, poly_minus(graph, a, b), -1));
    case IR_LESS_EQUAL:
        return logic_compare(graph, IR_GREATER_EQUAL, b, a);
    case IR_LESS:
        return logic_compare(graph, IR_GREATER, b, a);
    case IR_EQUAL:
        return logic_and(graph, logic_compare(graph, IR_GREATER_EQUAL, a, b),
                         logic_compare(graph, IR_GREATER_EQUAL, b, a));
    default:
        return logic_not(graph, logic_compare(graph, IR_EQUAL, a, b));
    }
}

const struct term *logic_outside(struct graph *graph, const struct term *integer,
                                 struct interval interval) {
    if (interval_within(integer->interval, interval)) {
        return term_integer(graph, 0);
    }
    return logic_or(graph, logic_compare_to(graph, IR_LESS, integer, interval.low),
                    logic_compare_to(graph, IR_GREATER, integer, interval.high));
}

// A value equals itself, unless it is NaN.
static unsigned possible_orderings(const struct term *a, const struct term *b) {
    unsigned possible = float_range_orderings(a->range, b->range);
    return a == b ? possible & (ORDERING_EQUAL | ORDERING_NONE) : possible;
}

const struct term *logic_order(struct graph *graph, unsigned orderings, const struct term *a,
                               const struct term *b) {
    if (term_precedes(b, a)) {
        return logic_order(graph, float_range_mirror(orderings), b, a);
    }
    unsigned possible = possible_orderings(a, b);
    // Outcomes that the ranges exclude can be dropped, which makes equal tests the same term.
    orderings &= possible;
    if (orderings == 0 || orderings == possible) {
        return term_integer(graph, orderings != 0);
    }
    return term_node(graph, (struct label){.kind = TERM_ORDERING, .index = orderings}, TRUTH, a, b);
}

unsigned logic_orderings(const struct graph *graph, const struct term *a, const struct term *b) {
    unsigned orderings = possible_orderings(a, b);
    for (const struct facts *facts = graph->facts; facts; facts = facts->rest) {
        const struct term *fact = facts->condition;
        if (!term_is(fact, TERM_ORDERING)) {
            continue;
        }
        if (fact->operands[0] == a && fact->operands[1] == b) {
            orderings &= fact->label.index;
        } else if (fact->operands[0] == b && fact->operands[1] == a) {
            orderings &= float_range_mirror(fact->label.index);
        }
    }
    return orderings;
}

const struct term *logic_not(struct graph *graph, const struct term *condition) {
    const struct term *const *operands = condition->operands;
    switch (condition->label.kind) {
    case TERM_CONSTANT:
        return term_integer(graph, condition->interval.low == 0);
    case TERM_NONNEGATIVE:
        return logic_nonnegative(graph,
                                 poly_combine(graph, term_integer(graph, -1), -1, operands[0]));
    case TERM_ORDERING:
        return logic_order(graph, ~condition->label.index, operands[0], operands[1]);
    case TERM_NOT:
        return operands[0];
    default:
        return term_node(graph, (struct label){.kind = TERM_NOT}, TRUTH, condition, NULL);
    }
}

static int list_conjuncts(const struct term *condition, const struct term **conjuncts) {
    if (!term_is(condition, TERM_ALL) || condition->count > MAX_CONJUNCTS) {
        conjuncts[0] = condition;
        return 1;
    }
    memcpy(conjuncts, condition->operands, (size_t)condition->count * sizeof *conjuncts);
    return condition->count;
}

const struct term *logic_and(struct graph *graph, const struct term *a, const struct term *b) {
    if (a == b || term_is_integer(a, 0) || term_is_integer(b, 1)) {
        return a;
    }
    if (term_is(a, TERM_CONSTANT) || term_is(b, TERM_CONSTANT)) {
        return b;
    }
    const struct term *conjuncts[2 * MAX_CONJUNCTS];
    int count = list_conjuncts(a, conjuncts);
    count += list_conjuncts(b, conjuncts + count);
    struct term all = {{.kind = TERM_ALL}, .interval = TRUTH, .operands = conjuncts};
    all.count = term_sort(conjuncts, count, true);
    return term_make(graph, &all);
}

const struct term *logic_or(struct graph *graph, const struct term *a, const struct term *b) {
    return logic_not(graph, logic_and(graph, logic_not(graph, a), logic_not(graph, b)));
}

// Of a condition and its opposite, a select uses the one that this rejects.
static bool is_negative(const struct term *condition) {
    if (term_is(condition, TERM_NONNEGATIVE)) {
        const struct term *poly = condition->operands[0];
        return term_is(poly, TERM_POLY) && poly->factors[poly->count] < 0;
    }
    return term_is(condition, TERM_NOT) ||
           (term_is(condition, TERM_ORDERING) && condition->label.index & ORDERING_EQUAL);
}

// The range of `arm` where sign * tested >= least. This is what bounds a minimum or a clamp.
static struct interval arm_interval(const struct term *arm, const struct term *tested, int sign,
                                    wide least) {
    struct poly less;
    struct poly more;
    poly_load(&less, arm);
    poly_add_term(&less, tested, -sign);
    poly_load(&more, arm);
    poly_add_term(&more, tested, sign);
    struct interval below = interval_add(poly_bounds(&less), interval_between(least, least));
    struct interval above = interval_add(poly_bounds(&more), interval_between(-least, -least));
    struct interval both = interval_meet(arm->interval, interval_between(below.low, above.high));
    return both.low <= both.high ? both : arm->interval;
}

const struct term *logic_select(struct graph *graph, const struct term *condition,
                                const struct term *if_true, const struct term *if_false) {
    if (term_is(condition, TERM_CONSTANT) || if_true == if_false) {
        return term_is_integer(condition, 0) ? if_false : if_true;
    }
    if (is_negative(condition)) {
        const struct term *other = if_true;
        if_true = if_false;
        if_false = other;
        condition = logic_not(graph, condition);
    }
    // Within an arm, the condition is known.
    if (term_is(if_true, TERM_SELECT) && if_true->operands[0] == condition) {
        return logic_select(graph, condition, if_true->operands[1], if_false);
    }
    if (term_is(if_false, TERM_SELECT) && if_false->operands[0] == condition) {
        return logic_select(graph, condition, if_true, if_false->operands[2]);
    }
    const struct term *operands[] = {condition, if_true, if_false};
    struct term draft = {.label = {.kind = TERM_SELECT}, .count = 3, .operands = operands};
    term_copy_range(&draft, if_true);
    term_widen_range(&draft, if_false);
    if (!draft.is_float && term_is(condition, TERM_NONNEGATIVE)) {
        const struct term *tested = condition->operands[0];
        // `tested` is 0 for true and -1 for false, so the choice is linear in it.
        if (selects_constants(&draft) && tested->interval.low == -1 && tested->interval.high == 0) {
            return poly_plus(graph, if_true,
                             poly_times(graph, poly_minus(graph, if_true, if_false), tested));
        }
        draft.interval = interval_hull(arm_interval(if_true, tested, 1, 0),
                                       arm_interval(if_false, tested, -1, 1));
    }
    return term_settle(graph, &draft);
}

const struct term *logic_number(struct graph *graph, const struct term *condition) {
    return logic_select(graph, condition, term_integer(graph, 1), term_integer(graph, 0));
}

const struct term *logic_truth(struct graph *graph, const struct term *number) {
    return logic_nonnegative(graph, poly_offset(graph, number, -1));
}

const struct term *logic_opaque(struct graph *graph, struct label label, const struct term *a,
                                const struct term *b) {
    label.kind = TERM_OPAQUE;
    return logic_truth(graph, term_node(graph, label, TRUTH, a, b));
}

bool logic_holds(struct graph *graph, const struct term *condition) {
    if (term_is(condition, TERM_CONSTANT)) {
        return term_is_integer(condition, 1);
    }
    return graph->solver && graph->solver(graph, logic_not(graph, condition));
}

const struct term *logic_decide(struct graph *graph, const struct term *condition) {
    if (term_is(condition, TERM_CONSTANT) || !graph->solver) {
        return condition;
    }
    if (graph->solver(graph, condition)) {
        return term_integer(graph, 0);
    }
    return logic_holds(graph, condition) ? term_integer(graph, 1) : condition;
}
