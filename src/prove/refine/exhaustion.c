// Proof by enumeration. Terms that depend on only a few small unknowns are alike if they fold to
// the same term at every value of those, or the facts exclude that value. Unknowns are taken to be
// independent, which only adds points.
#include "prove/refine/match.h"
#include "prove/solve/solver.h"
#include "prove/term/rewrite.h"

enum {
    MAX_UNKNOWNS = 4,
    MAX_POINTS = 1 << 12,
    MAX_NODES = 96,
};

struct unknowns {
    int count;
    const struct term *terms[MAX_UNKNOWNS];

    int64_t points;
    int node_count;
    const struct term *nodes[MAX_NODES];
};

static bool is_computed(const struct term *term) {
    return term_is(term, TERM_TABLE) ||
           (term->label.kind >= TERM_POLY && term->label.kind <= TERM_FLOAT_OP);
}

// 0 for too many.
static int64_t count_values(const struct term *term) {
    if (!term->is_float) {
        wide span = term->interval.high - term->interval.low;
        return span < MAX_POINTS ? (int64_t)span + 1 : 0;
    }
    enum format format = term->label.operation.format;
    bool is_small = term_is(term, TERM_INPUT) && format_bits(format) <= 8;
    return is_small ? (int64_t)1 << format_bits(format) : 0;
}

static bool find_unknowns(struct unknowns *unknowns, const struct term *term) {
    for (int i = 0; i < unknowns->node_count; i++) {
        if (unknowns->nodes[i] == term) {
            return true;
        }
    }
    if (term_is(term, TERM_CONSTANT) || unknowns->node_count == MAX_NODES) {
        return term_is(term, TERM_CONSTANT);
    }
    unknowns->nodes[unknowns->node_count++] = term;
    for (int i = 0; is_computed(term) && i < term->count; i++) {
        if (!find_unknowns(unknowns, term->operands[i])) {
            return false;
        }
    }
    if (is_computed(term)) {
        return true;
    }
    int64_t size = count_values(term);
    if (size == 0 || unknowns->count == MAX_UNKNOWNS || unknowns->points * size > MAX_POINTS) {
        return false;
    }
    unknowns->terms[unknowns->count++] = term;
    unknowns->points *= size;
    return true;
}

// Returns false for a point outside the unknowns' ranges.
static bool values_at(struct graph *graph, const struct unknowns *unknowns, int64_t point,
                      const struct term **values) {
    for (int i = 0; i < unknowns->count; i++) {
        const struct term *unknown = unknowns->terms[i];
        int64_t digit = point % count_values(unknown);
        point /= count_values(unknown);
        values[i] = unknown->is_float
                        ? term_of_bits(graph, unknown->label.operation.format, (uint64_t)digit)
                        : term_integer(graph, unknown->interval.low + digit);
        if (unknown->is_float && !float_range_within(values[i]->range, unknown->range) &&
            !(float_range_orderings(values[i]->range, unknown->range) & ORDERING_EQUAL)) {
            return false;
        }
    }
    return true;
}

static bool is_excluded(struct graph *graph, const struct unknowns *unknowns,
                        const struct term *const *values) {
    const struct term *is_there = term_integer(graph, 1);
    for (int i = 0; i < unknowns->count; i++) {
        if (!values[i]->is_float) {
            is_there = logic_and(graph, is_there,
                                 logic_compare(graph, IR_EQUAL, unknowns->terms[i], values[i]));
        }
    }
    return solver_refutes(graph, is_there);
}

bool match_exhaustively(struct matcher *matcher, const struct term *a, const struct term *b,
                        enum likeness likeness) {
    struct graph *graph = matcher->graph;
    struct unknowns unknowns = {.points = 1};
    if (!find_unknowns(&unknowns, a) || !find_unknowns(&unknowns, b)) {
        return false;
    }
    for (int64_t point = 0; point < unknowns.points; point++) {
        const struct term *values[MAX_UNKNOWNS];
        if (!values_at(graph, &unknowns, point, values)) {
            continue;
        }
        const struct term *left = rewrite_atoms(graph, a, unknowns.count, unknowns.terms, values);
        const struct term *right = rewrite_atoms(graph, b, unknowns.count, unknowns.terms, values);
        if (left->is_float) {
            left = float_op_strip(graph, left, likeness);
            right = float_op_strip(graph, right, likeness);
        }
        if (graph_is_spent(graph) || (left != right && !is_excluded(graph, &unknowns, values))) {
            return false;
        }
    }
    return true;
}
