// Equality by congruence and case splitting. Two terms are alike if they do the same to operands
// that are alike, or if the solver equates them. When that fails, the failure names the innermost
// select that it may have turned on. The proof then assumes that select's condition, simplifies
// both terms and tries again, and does the same for its negation. This is how a difference in
// padding goes away: it lies in an arm that the store's mask rules out.
#include "prove/refine/match.h"

#include "prove/solve/solver.h"
#include "prove/term/lanes.h"
#include "prove/term/rewrite.h"

enum {
    MAX_SPLITS = 7,
    MAX_DEPTH = 600,
    MAX_PAIRED = 48,
    CHOICE_DEPTH = 3,
};

static bool match(struct matcher *matcher, const struct term *a, const struct term *b,
                  enum likeness likeness);

const struct term *match_choose(struct matcher *matcher, int64_t extent) {
    struct label label = {.kind = TERM_CHOSEN, .index = ++matcher->chosen};
    return term_node(matcher->graph, label, interval_between(0, extent - 1), NULL, NULL);
}

static bool same_label(const struct term *a, const struct term *b) {
    return a->count == b->count && a->is_float == b->is_float &&
           memcmp(&a->label, &b->label, sizeof a->label) == 0;
}

// How alike an operand must be. A comparison cannot tell zeros or NaNs apart, and a select passes
// an arm on as it is.
static enum likeness demand(const struct term *a, const struct term *b, int position,
                            enum likeness likeness) {
    if (term_is(a, TERM_FLOAT_OP)) {
        enum likeness left = float_op_demand(a, position, likeness);
        enum likeness right = float_op_demand(b, position, likeness);
        return left < right ? left : right;
    }
    if (term_is(a, TERM_ORDERING)) {
        return LIKE_NUMBER;
    }
    return term_is(a, TERM_SELECT) || term_is(a, TERM_ZERO) ? likeness : LIKE_BITS;
}

static bool match_in_order(struct matcher *matcher, const struct term *a, const struct term *b,
                           int first, enum likeness likeness) {
    for (int i = first; i < a->count; i++) {
        if (!match(matcher, a->operands[i], b->operands[i], demand(a, b, i, likeness))) {
            return false;
        }
    }
    return true;
}

// Pairs off two lists in any order. Where there are factors, those of a pair must be equal.
static bool match_in_any_order(struct matcher *matcher, int count, const struct term *const *a,
                               const struct term *const *b, const wide *a_factors,
                               const wide *b_factors, enum likeness likeness) {
    bool a_paired[MAX_PAIRED] = {0};
    bool b_paired[MAX_PAIRED] = {0};
    if (count > MAX_PAIRED) {
        return false;
    }
    // Those that are the same first, then those of one kind, then the rest.
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count && !a_paired[i]; j++) {
                int closeness = a[i] == b[j] ? 0 : same_label(a[i], b[j]) ? 1 : 2;
                if (closeness == pass && !b_paired[j] &&
                    (!a_factors || a_factors[i] == b_factors[j]) &&
                    match(matcher, a[i], b[j], likeness)) {
                    a_paired[i] = true;
                    b_paired[j] = true;
                }
            }
            if (pass == 2 && !a_paired[i]) {
                return false;
            }
        }
    }
    return true;
}

static bool match_float_ops(struct matcher *matcher, const struct term *a, const struct term *b,
                            enum likeness likeness) {
    struct graph *graph = matcher->graph;
    struct operation operation = a->label.operation;
    if (!(ir_op_table[operation.opcode].traits & IR_TRAIT_COMMUTES) && operation.opcode != IR_FMA) {
        // A backend's cos and cosh are taken to be exactly even, as the interpreter's are.
        bool is_even = operation.opcode == IR_COS || operation.opcode == IR_COSH;
        return is_even ? match(matcher, a->operands[0], b->operands[0], LIKE_MAGNITUDE)
                       : match_in_order(matcher, a, b, 0, likeness);
    }
    enum likeness each = demand(a, b, 0, likeness);
    if (match_in_any_order(matcher, 2, a->operands, b->operands, NULL, NULL, each)) {
        return match_in_order(matcher, a, b, 2, likeness);
    }
    // |a + b| = |-a + -b| under symmetric rounding, overflow included. So |a - b| = |b - a|.
    if (operation.opcode != IR_ADDF || likeness != LIKE_MAGNITUDE ||
        !float_op_is_symmetric(operation)) {
        return false;
    }
    const struct term *negated[] = {float_op_negate(graph, b->operands[0]),
                                    float_op_negate(graph, b->operands[1])};
    return match_in_any_order(matcher, 2, a->operands, negated, NULL, NULL, each);
}

// Each term leaves out the orderings that its own ranges exclude, and so those of both do not
// occur.
static bool match_orderings(struct matcher *matcher, const struct term *a, const struct term *b) {
    const struct term *const *x = a->operands;
    const struct term *const *y = b->operands;
    for (int swap = 0; swap < 2; swap++) {
        unsigned wanted = swap ? float_range_mirror(b->label.index) : b->label.index;
        unsigned possible = float_range_orderings(x[0]->range, x[1]->range) &
                            float_range_orderings(y[swap]->range, y[1 - swap]->range);
        if (((a->label.index ^ wanted) & possible) == 0 && x[0] != y[1 - swap] && x[1] != y[swap] &&
            match(matcher, x[0], y[swap], LIKE_NUMBER) &&
            match(matcher, x[1], y[1 - swap], LIKE_NUMBER)) {
            return true;
        }
    }
    return false;
}

static bool match_sealed(struct matcher *matcher, const struct term *a, const struct term *b,
                         enum likeness likeness) {
    struct graph *graph = matcher->graph;
    if (same_label(a, b) && a->operands[0] == b->operands[0] &&
        match(matcher, a->operands[1], b->operands[1], LIKE_BITS)) {
        return true;
    }
    // Opening a tile for each lane that reads it can take exponential time, so try all lanes at
    // once.
    if (same_label(a, b) && a->operands[1] == b->operands[1]) {
        const struct ir_type *type = a->payload;
        uint64_t key = hash_mix(a->operands[0]->hash.low + likeness) + b->operands[0]->hash.high +
                       match_context_key(matcher);
        uint64_t is_alike;
        if (!map_find(&matcher->memo, key, &is_alike)) {
            const struct term *number = match_choose(matcher, type->lanes);
            is_alike = match_terms(matcher, lanes_open(graph, a->operands[0], type, number),
                                   lanes_open(graph, b->operands[0], type, number), likeness);
            map_put(&matcher->memo, key, is_alike);
        }
        if (is_alike) {
            return true;
        }
    }
    const struct term *x[] = {a, b};
    for (int i = 0; i < 2; i++) {
        if (term_is(x[i], TERM_SEALED)) {
            x[i] = lanes_open(graph, x[i]->operands[0], x[i]->payload, x[i]->operands[1]);
        }
    }
    return match_terms(matcher, x[0], x[1], likeness);
}

// Whether the terms do the same to operands that are alike.
static bool is_congruent(struct matcher *matcher, const struct term *a, const struct term *b,
                         enum likeness likeness) {
    enum term_kind kind = a->label.kind;
    if (term_is(a, TERM_SEALED) || term_is(b, TERM_SEALED)) {
        return match_sealed(matcher, a, b, likeness);
    }
    if (!term_is(b, kind)) {
        return false;
    }
    if (kind == TERM_FOLD || kind == TERM_PRODUCTS) {
        return match_folds(matcher, a, b, likeness);
    }
    if (kind == TERM_ORDERING) {
        return match_orderings(matcher, a, b);
    }
    if ((kind == TERM_CARRIED || kind == TERM_RESULT) && !same_label(a, b)) {
        return match_loop_values(matcher, a, b, likeness);
    }
    // An input with the domain's range is not what a stray read gives.
    bool ranges_differ =
        kind == TERM_INPUT && memcmp(&a->interval, &b->interval, term_range_size(a)) != 0;
    if (a->count == 0 || !same_label(a, b) || ranges_differ) {
        return false;
    }
    switch (kind) {
    case TERM_POLY:
        return a->factors[a->count] == b->factors[b->count] &&
               match_in_any_order(matcher, a->count, a->operands, b->operands, a->factors,
                                  b->factors, LIKE_BITS);
    case TERM_PRODUCT:
    case TERM_BITWISE:
    case TERM_ALL:
    case TERM_JOIN:
        return match_in_any_order(matcher, a->count, a->operands, b->operands, NULL, NULL,
                                  LIKE_BITS);
    case TERM_FLOAT_OP:
        return match_float_ops(matcher, a, b, likeness);
    default:
        return match_in_order(matcher, a, b, 0, likeness);
    }
}

// c ? x : y is !c ? y : x.
static bool match_crossed_selects(struct matcher *matcher, const struct term *a,
                                  const struct term *b, enum likeness likeness) {
    return term_is(a, TERM_SELECT) && term_is(b, TERM_SELECT) && a->operands[0] != b->operands[0] &&
           match(matcher, a->operands[0], logic_not(matcher->graph, b->operands[0]), LIKE_BITS) &&
           match(matcher, a->operands[1], b->operands[2], likeness) &&
           match(matcher, a->operands[2], b->operands[1], likeness);
}

// Floats that compare equal are not NaN, and are the same value unless they are zeros of two signs.
static bool facts_equate(struct graph *graph, const struct term *a, const struct term *b,
                         enum likeness likeness) {
    if (a->is_float) {
        return logic_orderings(graph, a, b) == ORDERING_EQUAL &&
               (likeness >= LIKE_NUMBER || !(a->range.negative_zero || b->range.negative_zero));
    }
    if (term_is_condition(a) || term_is_condition(b)) {
        return solver_refutes(graph, logic_and(graph, a, logic_not(graph, b))) &&
               solver_refutes(graph, logic_and(graph, logic_not(graph, a), b));
    }
    return logic_holds(graph, logic_compare(graph, IR_EQUAL, a, b));
}

static bool stores_no_lane(struct matcher *matcher, const struct trace *trace,
                           const struct term *token) {
    size_t index = (size_t)token->label.extent - 1;
    const struct event *store = index < trace->effects.count ? &trace->effects.items[index] : NULL;
    if (!store || !store->token || !same_label(store->token, token) ||
        (token->count > 1 && token->operands[1] != store->token->operands[1])) {
        return false;
    }
    // The facts may speak of one lane of some tile, so this asks about another.
    const struct term *lane = match_choose(matcher, store->tile->lanes);
    return solver_refutes(matcher->graph,
                          lanes_open(matcher->graph, store->guard, store->tile, lane));
}

// The token that a store takes, if this is its result and the facts leave it no lane to write, as
// in a trip past the end of its array; or else the term. Both traces use the same term for that
// result, so both are asked.
static const struct term *skip_idle_store(struct matcher *matcher, const struct term *term) {
    bool is_idle = term_is(term, TERM_OPAQUE) && matcher->tactic >= TACTIC_CASES &&
                   stores_no_lane(matcher, matcher->mutant, term) &&
                   stores_no_lane(matcher, matcher->original, term);
    return is_idle ? term->operands[0] : term;
}

static bool match_past_idle_stores(struct matcher *matcher, const struct term *a,
                                   const struct term *b, enum likeness likeness) {
    const struct term *left = skip_idle_store(matcher, a);
    const struct term *right = skip_idle_store(matcher, b);
    return (left != a || right != b) && match(matcher, left, right, likeness);
}

// The condition of the nearest select, looking through the arithmetic on top.
static const struct term *find_choice(const struct term *term, const struct term *other,
                                      int depth) {
    if (term_is(term, TERM_SELECT)) {
        return term->operands[0];
    }
    bool is_arithmetic = term_is(term, TERM_FLOAT_OP) || term_is(term, TERM_POLY) ||
                         term_is(term, TERM_PRODUCT) || term_is(term, TERM_BITWISE) ||
                         term_is_condition(term);
    for (int i = 0; is_arithmetic && depth > 0 && i < term->count; i++) {
        const struct term *found =
            term->operands[i] == other ? NULL : find_choice(term->operands[i], other, depth - 1);
        if (found) {
            return found;
        }
    }
    return NULL;
}

static bool match_afresh(struct matcher *matcher, const struct term *a, const struct term *b,
                         enum likeness likeness) {
    if (is_congruent(matcher, a, b, likeness) || match_crossed_selects(matcher, a, b, likeness) ||
        facts_equate(matcher->graph, a, b, likeness) ||
        match_past_idle_stores(matcher, a, b, likeness) ||
        (matcher->tactic >= TACTIC_EXHAUSTIVE && match_exhaustively(matcher, a, b, likeness))) {
        return true;
    }
    if (!matcher->split) {
        int depth = same_label(a, b) ? 0 : CHOICE_DEPTH;
        matcher->split = find_choice(a, b, depth);
        matcher->split = matcher->split ? matcher->split : find_choice(b, a, depth);
    }
    return false;
}

// Compares the terms as they stand. A failure leaves the innermost choice that led to it, if any.
static bool match(struct matcher *matcher, const struct term *a, const struct term *b,
                  enum likeness likeness) {
    struct graph *graph = matcher->graph;
    if (a == b || a->is_float != b->is_float) {
        return a == b;
    }
    if (a->is_float) {
        a = float_op_strip(graph, a, likeness);
        b = float_op_strip(graph, b, likeness);
    }
    if (a == b || graph_is_spent(graph) || matcher->depth == MAX_DEPTH) {
        return a == b;
    }
    graph->steps--;
    uint64_t key =
        hash_mix(hash_mix(a->hash.low + likeness) + b->hash.low) + match_context_key(matcher);
    const struct term *earlier = matcher->split;
    uint64_t known; // 1 for a success, else the split
    if (!map_find(&matcher->memo, key, &known)) {
        matcher->split = NULL;
        matcher->depth++;
        known = match_afresh(matcher, a, b, likeness) ? 1 : (uintptr_t)matcher->split;
        matcher->depth--;
        map_put(&matcher->memo, key, known);
    }
    matcher->split = earlier || known == 1 ? earlier : (const struct term *)(uintptr_t)known;
    return known == 1;
}

// A case that cannot arise needs no proof. The two cases of a split cover every input.
static bool match_in_case(struct matcher *matcher, const struct term *condition,
                          const struct term *a, const struct term *b, enum likeness likeness,
                          int splits) {
    struct graph *graph = matcher->graph;
    if (a == b || solver_refutes(graph, condition)) {
        return true;
    }
    const struct facts *facts = graph->facts;
    if (matcher->tactic >= TACTIC_CASES && !graph_is_spent(graph)) {
        graph_assume(graph, condition);
        a = rewrite_refine(graph, a);
        b = rewrite_refine(graph, b);
    }
    matcher->split = NULL;
    bool is_alike = match(matcher, a, b, likeness);
    const struct term *choice = matcher->split;
    if (!is_alike && choice && splits > 0 && matcher->tactic >= TACTIC_CASES) {
        is_alike = match_in_case(matcher, choice, a, b, likeness, splits - 1) &&
                   match_in_case(matcher, logic_not(graph, choice), a, b, likeness, splits - 1);
    }
    graph->facts = facts;
    return is_alike;
}

bool match_where(struct matcher *matcher, const struct term *condition, const struct term *a,
                 const struct term *b, enum likeness likeness) {
    const struct term *split = matcher->split;
    bool is_alike = match_in_case(matcher, condition, a, b, likeness, MAX_SPLITS);
    matcher->split = split;
    return is_alike;
}

bool match_terms(struct matcher *matcher, const struct term *a, const struct term *b,
                 enum likeness likeness) {
    return match_where(matcher, term_integer(matcher->graph, 1), a, b, likeness);
}
