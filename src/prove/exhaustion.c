// Terms that depend on only a few small unknowns are alike if they are at every value of those.
#include "prove/match.h"
#include "prove/rewrite.h"
#include "prove/solver.h"

enum {
    MAX_UNKNOWNS = 4,
    MAX_POINTS = 1 << 12,
    MAX_NODES = 96,
};

struct survey {
    int count;
    const struct term *unknowns[MAX_UNKNOWNS];
    int64_t sizes[MAX_UNKNOWNS];
    int64_t points;
    int node_count;
    const struct term *nodes[MAX_NODES];
};

static bool is_computed(const struct term *term) {
    return term_is(term, TERM_TABLE) ||
           (term->label.kind >= TERM_POLY && term->label.kind <= TERM_REAL_OP);
}

// 0 for too many.
static int64_t count_values(const struct term *term) {
    if (!term->is_real) {
        wide span = term->interval.high - term->interval.low;
        return span < MAX_POINTS ? (int64_t)span + 1 : 0;
    }
    enum format format = term->label.operation.format;
    bool is_small = term_is(term, TERM_INPUT) && format_bits(format) <= 8;
    return is_small ? (int64_t)1 << format_bits(format) : 0;
}

static bool take_survey(struct survey *survey, const struct term *term) {
    for (int i = 0; i < survey->node_count; i++) {
        if (survey->nodes[i] == term) {
            return true;
        }
    }
    if (term_is(term, TERM_CONSTANT) || survey->node_count == MAX_NODES) {
        return term_is(term, TERM_CONSTANT);
    }
    survey->nodes[survey->node_count++] = term;
    for (int i = 0; is_computed(term) && i < term->count; i++) {
        if (!take_survey(survey, term->operands[i])) {
            return false;
        }
    }
    if (is_computed(term)) {
        return true;
    }
    int64_t size = count_values(term);
    if (size == 0 || survey->count == MAX_UNKNOWNS || survey->points * size > MAX_POINTS) {
        return false;
    }
    survey->unknowns[survey->count] = term;
    survey->sizes[survey->count++] = size;
    survey->points *= size;
    return true;
}

// Returns false for a point outside the unknowns' ranges.
static bool values_at(struct graph *graph, const struct survey *survey, int64_t point,
                      const struct term **values) {
    for (int i = 0; i < survey->count; i++) {
        const struct term *unknown = survey->unknowns[i];
        int64_t digit = point % survey->sizes[i];
        point /= survey->sizes[i];
        values[i] = unknown->is_real
                        ? term_of_bits(graph, unknown->label.operation.format, (uint64_t)digit)
                        : term_integer(graph, unknown->interval.low + digit);
        if (unknown->is_real && !spread_within(values[i]->spread, unknown->spread) &&
            !(spread_orderings(values[i]->spread, unknown->spread) & ORDERING_EQUAL)) {
            return false;
        }
    }
    return true;
}

static bool is_excluded(struct graph *graph, const struct survey *survey,
                        const struct term *const *values) {
    const struct term *is_there = term_integer(graph, 1);
    for (int i = 0; i < survey->count; i++) {
        if (!values[i]->is_real) {
            is_there = logic_and(graph, is_there,
                                 logic_compare(graph, IR_EQUAL, survey->unknowns[i], values[i]));
        }
    }
    return solver_refutes(graph, is_there);
}

bool match_exhaustively(struct matcher *matcher, const struct term *a, const struct term *b,
                        enum likeness likeness) {
    struct graph *graph = matcher->graph;
    struct survey survey = {.points = 1};
    if (!take_survey(&survey, a) || !take_survey(&survey, b)) {
        return false;
    }
    for (int64_t point = 0; point < survey.points; point++) {
        const struct term *values[MAX_UNKNOWNS];
        if (!values_at(graph, &survey, point, values)) {
            continue;
        }
        const struct term *left = rewrite_atoms(graph, a, survey.count, survey.unknowns, values);
        const struct term *right = rewrite_atoms(graph, b, survey.count, survey.unknowns, values);
        if (left->is_real) {
            left = real_op_strip(graph, left, likeness);
            right = real_op_strip(graph, right, likeness);
        }
        if (graph_is_spent(graph) || (left != right && !is_excluded(graph, &survey, values))) {
            return false;
        }
    }
    return true;
}
