#include "prove/solve/solver.h"

#include "prove/solve/elimination.h"
#include "prove/term/logic.h"

enum {
    MAX_LITERALS = 64,
    MAX_SPLITS = 6,
    QUICK_STEPS = 150,
    THOROUGH_STEPS = 4000,
};

struct search {
    struct graph *graph;
    int count;
    const struct term *literals[MAX_LITERALS]; // none is an ALL
    int64_t floor;                             // of the graph's budget, at which this search stops
    int split_count;
    const struct term *splits[MAX_SPLITS]; // the terms that this branch has taken a case of
};

// Leaving a condition out is safe, since that only makes the rest easier to satisfy.
static void add_condition(struct search *search, const struct term *condition) {
    if (term_is(condition, TERM_ALL)) {
        for (int i = 0; i < condition->count; i++) {
            add_condition(search, condition->operands[i]);
        }
    } else if (search->count < MAX_LITERALS && !term_is_integer(condition, 1)) {
        search->literals[search->count++] = condition;
    }
}

static bool has_plain_conflict(const struct search *search) {
    for (int i = 0; i < search->count; i++) {
        const struct term *literal = search->literals[i];
        if (term_is_integer(literal, 0)) {
            return true;
        }
        unsigned orderings = literal->label.index;
        for (int j = 0; j < i && term_is(literal, TERM_ORDERING); j++) {
            const struct term *other = search->literals[j];
            if (term_is(other, TERM_ORDERING) && other->operands[0] == literal->operands[0] &&
                other->operands[1] == literal->operands[1]) {
                orderings &= other->label.index;
            }
            if (orderings == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool is_split(const struct search *search, const struct term *term) {
    for (int i = 0; i < search->split_count; i++) {
        if (search->splits[i] == term) {
            return true;
        }
    }
    return false;
}

static const struct term *choose_split(const struct search *search, const struct forks *forks) {
    for (int i = 0; i < search->count; i++) {
        if (term_is(search->literals[i], TERM_NOT) && !is_split(search, search->literals[i])) {
            return search->literals[i];
        }
    }
    for (int i = 0; i < forks->count; i++) {
        if (!is_split(search, forks->atoms[i])) {
            return forks->atoms[i];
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
    return logic_compare(graph, index ? IR_LESS : IR_GREATER_EQUAL, term,
                         term_integer(graph, term->interval.high));
}

static bool refute(struct search *search) {
    struct forks forks = {0};
    if (has_plain_conflict(search) ||
        elimination_refutes(search->graph, search->literals, search->count, &forks)) {
        return true;
    }
    const struct term *term = choose_split(search, &forks);
    if (!term || search->split_count == MAX_SPLITS || search->graph->steps < search->floor) {
        return false;
    }
    search->splits[search->split_count++] = term;
    int count = search->count;
    bool is_refuted = true;
    const struct term *each;
    for (int i = 0; is_refuted && (each = case_of(search->graph, term, i)); i++) {
        add_condition(search, each);
        is_refuted = refute(search);
        search->count = count;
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
    add_condition(&search, condition);
    for (const struct facts *facts = graph->facts; facts; facts = facts->rest) {
        add_condition(&search, facts->condition);
    }
    refuter *solver = graph_mute(graph);
    answer = refute(&search);
    graph->solver = solver;
    map_put(&graph->answers, key, answer);
    return answer;
}
