// Congruence for folds. Two folds of the same op over the same positions combine their lanes in the
// same order, so they are alike if their bodies are at an arbitrary position.
#include "prove/refine/match.h"
#include "prove/term/fold.h"
#include "prove/term/rewrite.h"

// A combiner computes a new NaN, and the sign of a zero lane reaches only the sign of a zero
// result. The signs of other lanes always count.
static enum likeness summand_likeness(enum likeness likeness) {
    return likeness >= LIKE_NUMBER ? LIKE_NUMBER : LIKE_VALUE;
}

static const struct term *body_at(struct graph *graph, const struct term *fold, int operand,
                                  const struct term *position) {
    return rewrite_bound(graph, fold->operands[operand], fold->label.level, position);
}

static bool match_products(struct matcher *matcher, const struct term *a, const struct term *b,
                           enum likeness likeness) {
    struct graph *graph = matcher->graph;
    const struct term *position = match_choose(matcher, a->label.extent);
    // The sign of a zero product shows only in a sum that is a negative zero.
    bool signs_show = a->range.negative_zero || b->range.negative_zero;
    return match_terms(matcher, body_at(graph, a, 1, position), body_at(graph, b, 1, position),
                       signs_show ? summand_likeness(likeness) : LIKE_NUMBER) &&
           match_terms(matcher, a->operands[0], b->operands[0], summand_likeness(likeness));
}

// A value that both results are at least as extreme as, or NULL. Lanes beyond it do not count.
static const struct term *common_limit(struct graph *graph, const struct term *a,
                                       const struct term *b) {
    enum ir_opcode opcode = a->label.operation.opcode;
    if (opcode == IR_MAXI || opcode == IR_MINI) {
        struct interval both = interval_hull(a->interval, b->interval);
        return term_integer(graph, opcode == IR_MAXI ? wide_max(INT64_MIN, both.low)
                                                     : wide_min(UINT64_MAX, both.high));
    }
    if ((opcode != IR_MAXF && opcode != IR_MINF) || a->range.nan || b->range.nan) {
        return NULL;
    }
    struct float_range both = float_range_hull(a->range, b->range);
    return term_float(graph, opcode == IR_MAXF ? both.low : both.high);
}

// The body, clamped to the limit. If max(lanes) >= limit, it equals the maximum of max(lane,
// limit). That result is no NaN, so a NaN lane was passed over, as the clamp passes over it.
static const struct term *held_to(struct graph *graph, struct operation operation,
                                  const struct term *body, const struct term *limit) {
    if (!body->is_float) {
        return integer_extreme(graph, operation.opcode, body, limit);
    }
    // A maximum that may be a negative zero is only at least that one.
    if (limit->range.low == 0 && operation.opcode == IR_MAXF) {
        limit = term_float(graph, -0.0);
    }
    operation.keeps_nan = false;
    return float_op_value(graph, operation, (const struct term *[]){body, limit});
}

static bool same_fold(const struct term *a, const struct term *b) {
    struct label left = a->label;
    struct label right = b->label;
    left.level = 0;
    right.level = 0;
    return a->count == b->count && memcmp(&left, &right, sizeof left) == 0;
}

bool match_folds(struct matcher *matcher, const struct term *a, const struct term *b,
                 enum likeness likeness) {
    struct graph *graph = matcher->graph;
    if (!same_fold(a, b)) {
        return false;
    }
    if (term_is(a, TERM_PRODUCTS)) {
        return match_products(matcher, a, b, likeness);
    }
    int bodies = fold_body_count(a);
    for (int i = 0; i < a->count; i++) {
        if ((i < FOLD_BODY || i >= FOLD_BODY + bodies) && a->operands[i] != b->operands[i]) {
            return false;
        }
    }
    const struct term *position = match_choose(matcher, a->label.extent);
    const struct term *is_covered =
        logic_and(graph, logic_compare(graph, IR_GREATER_EQUAL, position, a->operands[FOLD_FIRST]),
                  logic_compare(graph, IR_LESS_EQUAL, position, a->operands[FOLD_LAST]));
    struct operation operation = a->label.operation;
    bool bits_show = likeness == LIKE_BITS && fold_passes_a_lane(a);
    likeness = operation.opcode == IR_NO_OP || bits_show ? LIKE_BITS : summand_likeness(likeness);
    const struct term *limit = operation.flushes ? NULL : common_limit(graph, a, b);
    for (int i = FOLD_BODY; i < FOLD_BODY + bodies; i++) {
        const struct term *left = body_at(graph, a, i, position);
        const struct term *right = body_at(graph, b, i, position);
        if (!match_where(matcher, is_covered, left, right, likeness) &&
            !(limit && match_where(matcher, is_covered, held_to(graph, operation, left, limit),
                                   held_to(graph, operation, right, limit), likeness))) {
            return false;
        }
    }
    return true;
}
