// A small decision procedure in the manner of DPLL(T). It assumes the condition, and looks for a
// contradiction among the facts by Fourier-Motzkin elimination. If there is none, it splits a
// disjunction, a select or a two-valued quotient into cases, and must refute each. It is incomplete
// on purpose: "no" means only that it found no proof.
#include "prove/solve/solver.h"

#include "prove/solve/elimination.h"
#include "prove/term/logic.h"

enum {

    MAX_SPLITS = 6,
    QUICK_STEPS = 150,
    THOROUGH_STEPS = 4000,
};

struct search {
    struct graph *graph;

    int64_t floor; // of the graph's budget, at which this search stops
    int split_count;
    const struct term *splits[MAX_SPLITS]; // the terms that this branch has taken a case of
};

static bool is_plainly_false(const struct graph *graph, const struct term *fact) {
    return term_is_integer(fact, 0) ||
           (term_is(fact, TERM_ORDERING) &&
            logic_orderings(graph, fact->operands[0], fact->operands[1]) == 0);
}

// The first candidate that this branch has not yet taken a case of.
static const struct term *choose_split(const struct search *search,
                                       const struct splits *candidates) {
    for (int i = 0; i < candidates->count; i++) {
        bool is_taken = false;
        for (int j = 0; j < search->split_count; j++) {
            is_taken |= search->splits[j] == candidates->terms[i];
        }
        if (!is_taken) {
            return candidates->terms[i];
        }
    }
    return NULL;
}

// The cases of a term cover every value. Returns NULL after the last.
static const struct term *case_of(struct graph *graph, const struct term *term, int index) {
    if (term_is(term, TERM_NOT)) {
        const struct term *all = term->operands[0];
        return index < all->count ? logic_not(graph, all->operands[index]) : NULL;
    }
    if (index > 1) {
        return NULL;
    }
    if (term_is(term, TERM_SELECT)) {
        const struct term *test = index ? logic_not(graph, term->operands[0]) : term->operands[0];
        return logic_and(graph, test,
                         logic_compare(graph, IR_EQUAL, term, term->operands[1 + index]));
    }
    return logic_compare_to(graph, index ? IR_LESS : IR_GREATER_EQUAL, term, term->interval.high);
}

static bool refute(struct search *search) {
    struct graph *graph = search->graph;
    const struct facts *facts = graph->facts;
    const struct term *literals[ELIMINATION_MAX_LITERALS];
    int count = 0;
    struct splits candidates = {0};
    // Leaving older facts out is safe, since that only makes the rest easier to satisfy.
    for (const struct facts *each = facts; each && count < ELIMINATION_MAX_LITERALS;
         each = each->rest) {
        literals[count++] = each->condition;
        if (is_plainly_false(graph, each->condition)) {
            return true;
        }
        if (term_is(each->condition, TERM_NOT)) {
            candidates.terms[candidates.count++] = each->condition;
        }
    }
    if (elimination_refutes(graph, literals, count, &candidates)) {
        return true;
    }
    const struct term *term = choose_split(search, &candidates);
    if (!term || search->split_count == MAX_SPLITS || graph->steps < search->floor) {
        return false;
    }
    search->splits[search->split_count++] = term;
    bool is_refuted = true;
    const struct term *each;
    for (int i = 0; is_refuted && (each = case_of(graph, term, i)); i++) {
        graph_assume(graph, each);
        is_refuted = refute(search);
        graph->facts = facts;
    }
    search->split_count--;
    return is_refuted;
}

bool solver_refutes(struct graph *graph, const struct term *condition) {
    int steps = graph->is_thorough ? THOROUGH_STEPS : QUICK_STEPS;
    uint64_t key =
        hash_mix(condition->hash.low + (uint64_t)steps + (graph->facts ? graph->facts->key : 0));
    uint64_t answer;
    if ((graph->base && map_find(&graph->base->answers, key, &answer)) ||
        map_find(&graph->answers, key, &answer)) {
        return answer;
    }
    if (graph_is_spent(graph)) {
        return term_is_integer(condition, 0);
    }
    struct search search = {.graph = graph, .floor = graph->steps - steps};
    const struct facts *facts = graph->facts;
    graph_assume(graph, condition);
    refuter *solver = graph_mute(graph);
    answer = refute(&search);
    graph->solver = solver;
    graph->facts = facts;
    map_put(&graph->answers, key, answer);
    return answer;
}
