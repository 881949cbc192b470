// Memoised bottom-up rewriting. A term is rebuilt through the same constructors that made it, so
// their rules apply again to the new operands. This serves for substitution, and for simplifying
// under the graph's facts: once a mask is taken to be true, a select on it becomes its first arm.
#include "prove/term/rewrite.h"

#include "prove/term/float_op.h"
#include "prove/term/fold.h"
#include "prove/term/integer_op.h"
#include "prove/term/lanes.h"

enum {
    FEW_OPERANDS = 8,
};

struct rewrite {
    struct graph *graph;
    uint64_t key;
    uint64_t free; // a term with none of these bits stays as it is; 0 to visit all
    int count;
    const struct term *const *atoms;
    const struct term *const *values;
    bool refines;
};

static const struct term *rebuild_poly(struct graph *graph, const struct term *term,
                                       const struct term *const *x) {
    struct poly sum;
    poly_clear(&sum);
    sum.constant = term->factors[term->count];
    for (int i = 0; i < term->count; i++) {
        poly_add_term(&sum, x[i], term->factors[i]);
    }
    if (!sum.is_lost) {
        return poly_term(graph, &sum);
    }
    const struct term *total = term_integer(graph, term->factors[term->count]);
    for (int i = 0; i < term->count; i++) {
        total = poly_combine(graph, total, term->factors[i], x[i]);
    }
    return total;
}

static const struct term *rebuild_chain(struct graph *graph, const struct term *term,
                                        const struct term *const *x) {
    const struct term *result = x[0];
    for (int i = 1; i < term->count; i++) {
        result = term_is(term, TERM_ALL) ? logic_and(graph, result, x[i])
                                         : poly_times(graph, result, x[i]);
    }
    return result;
}

static const struct term *rebuild(struct graph *graph, const struct term *term,
                                  const struct term *const *x) {
    struct term draft = *term;
    draft.operands = x;
    switch (term->label.kind) {
    case TERM_POLY:
        return rebuild_poly(graph, term, x);
    case TERM_PRODUCT:
    case TERM_GROUP:
    case TERM_ALL:
        return rebuild_chain(graph, term, x);
    case TERM_QUOTIENT:
        return integer_divide(graph, x[0], x[1]);
    case TERM_REMAINDER:
        return integer_remainder(graph, x[0], x[1]);
    case TERM_POWER:
        return integer_power_of_two(graph, x[0]);
    case TERM_BITWISE:
        return integer_bitwise(graph, term->label.operation.opcode, x[0], x[1]);
    case TERM_NONNEGATIVE:
        return logic_nonnegative(graph, x[0]);
    case TERM_ORDERING:
        return logic_order(graph, term->label.index, x[0], x[1]);
    case TERM_NOT:
        return logic_not(graph, x[0]);
    case TERM_SELECT:
        return logic_select(graph, x[0], x[1], x[2]);
    case TERM_INTEGER_OP:
        return integer_op_value(graph, term->label.operation, x);
    case TERM_FLOAT_OP:
        return float_op_value(graph, term->label.operation, x);
    case TERM_FOLD:
        return fold_make(graph, term->label, term->count, x);
    case TERM_PRODUCTS:
        return fold_products(graph, term->label, x[0], x[1]);
    case TERM_TABLE:
        return lanes_of_table(graph, term, x[0]);
    default:

        return term_is(term, TERM_ZERO) && float_range_is_zero(x[0]->range)
                   ? x[0]
                   : term_make(graph, &draft);
    }
}

// A float that the facts make equal to a constant. Equal numbers are the same value, except for the
// two zeros, so a zero keeps its term to stand for its sign.
static const struct term *pin_float(struct graph *graph, const struct term *term) {
    for (const struct facts *facts = graph->facts; facts; facts = facts->rest) {
        const struct term *fact = facts->condition;
        if (!term_is(fact, TERM_ORDERING) ||
            (fact->operands[0] != term && fact->operands[1] != term)) {
            continue;
        }
        const struct term *other = fact->operands[fact->operands[0] == term];
        if (!term_is(other, TERM_CONSTANT) ||
            logic_orderings(graph, term, other) != ORDERING_EQUAL) {
            continue;
        }
        if (other->range.low != 0) {
            return other;
        }
        struct term zero = {{.kind = TERM_ZERO}, .is_float = true, .count = 1, .operands = &term};
        zero.range = float_range_of_value(0);
        zero.range.negative_zero = term->range.negative_zero;
        return term_settle(graph, &zero);
    }
    return term;
}

// Narrows a loop's variable or result by an invariant whose condition holds here.
static const struct term *apply_invariants(struct graph *graph, const struct term *carried) {
    for (const struct facts *facts = graph->facts; facts; facts = facts->rest) {
        const struct term *fact = facts->condition;
        if (term_is(fact, TERM_INVARIANT) &&
            memcmp(&fact->operands[0]->label, &carried->label, sizeof carried->label) == 0 &&
            logic_holds(graph, fact->operands[1])) {
            struct term draft = *carried;
            draft.range = fact->operands[0]->range;
            return term_make(graph, &draft);
        }
    }
    return carried;
}

static const struct term *apply_facts(struct graph *graph, const struct term *term) {
    if (term_is_condition(term)) {
        return logic_decide(graph, term);
    }
    if (term_is(term, TERM_CARRIED) || term_is(term, TERM_RESULT)) {
        term = apply_invariants(graph, term);
    }
    // The integer 0 converts to +0 in every rounding mode.
    if (term_is_op(term, IR_ITOF) && term->operands[0]->interval.low <= 0 &&
        logic_holds(graph, logic_compare_to(graph, IR_EQUAL, term->operands[0], 0))) {
        return term_float(graph, 0);
    }
    return term->is_float && !float_range_is_zero(term->range) ? pin_float(graph, term) : term;
}

static const struct term *replacement(const struct rewrite *rewrite, const struct term *term) {
    // Only the variables that are being replaced have those bits. A TERM_BOUND has the index 0.
    if (rewrite->free && (term_is(term, TERM_LANE) || term_is(term, TERM_BOUND))) {
        return rewrite->values[term->label.index];
    }
    for (int i = 0; i < rewrite->count; i++) {
        if (rewrite->atoms[i] == term) {
            return rewrite->values[i];
        }
    }
    return NULL;
}

static const struct term *visit(const struct rewrite *rewrite, const struct term *term);

static const struct term *visit_operands(const struct rewrite *rewrite, const struct term *term) {
    struct graph *graph = rewrite->graph;
    const struct term *few[FEW_OPERANDS];
    const struct term **x = term->count <= FEW_OPERANDS
                                ? few
                                : ARENA_NEW(&graph->arena, const struct term *, term->count);
    bool is_changed = false;
    for (int i = 0; i < term->count; i++) {
        x[i] = term_is(term, TERM_SEALED) && i == 0 ? term->operands[0]
                                                    : visit(rewrite, term->operands[i]);
        is_changed |= x[i] != term->operands[i];
        if (term_is(term, TERM_SELECT) && term_is(x[0], TERM_CONSTANT)) {
            return visit(rewrite, term->operands[term_is_integer(x[0], 0) ? 2 : 1]);
        }
    }
    bool asks_facts = rewrite->refines && term->label.kind >= TERM_QUOTIENT;
    return is_changed || asks_facts ? rebuild(graph, term, x) : term;
}

static const struct term *visit(const struct rewrite *rewrite, const struct term *term) {
    struct graph *graph = rewrite->graph;
    if ((rewrite->free && !(term->free & rewrite->free)) || term_is(term, TERM_CONSTANT) ||
        graph->is_too_deep) {
        return term;
    }
    const struct term *result = replacement(rewrite, term);
    if (result) {
        return result;
    }
    uint64_t key = hash_mix(rewrite->key) + term->id;
    uint64_t known;
    if (map_find(&graph->memo, key, &known)) {
        return (const struct term *)(uintptr_t)known;
    }
    result = visit_operands(rewrite, term);
    result = rewrite->refines ? apply_facts(graph, result) : result;
    map_put(&graph->memo, key, (uintptr_t)result);
    return result;
}

// Putting one position for another shows the solver nothing new, so it is not asked.
static const struct term *substitute(struct rewrite rewrite, const struct term *term) {
    struct graph *graph = rewrite.graph;
    refuter *solver = graph_mute(graph);
    rewrite.key = ++graph->rewrites;
    term = visit(&rewrite, term);
    graph->solver = solver;
    return term;
}

const struct term *rewrite_lanes(struct graph *graph, const struct term *term,
                                 const struct term *const *positions) {
    return substitute((struct rewrite){graph, .free = FREE_LANES, .values = positions}, term);
}

const struct term *rewrite_bound(struct graph *graph, const struct term *term, int level,
                                 const struct term *position) {
    return substitute((struct rewrite){graph, .free = FREE_BOUND(level), .values = &position},
                      term);
}

const struct term *rewrite_atoms(struct graph *graph, const struct term *term, int count,
                                 const struct term *const *atoms,
                                 const struct term *const *values) {
    return substitute((struct rewrite){graph, .count = count, .atoms = atoms, .values = values},
                      term);
}

const struct term *rewrite_refine(struct graph *graph, const struct term *term) {
    uint64_t key = graph->facts ? graph->facts->key : 0;
    return visit(&(struct rewrite){graph, .key = key, .refines = true}, term);
}
