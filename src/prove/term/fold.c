// A reduction, a scan or a matrix product is one term with a bound variable, like a sum written
// with a sigma, so its size does not depend on the tile's. A fold's level is above that of every
// fold inside it, so substitution never captures a variable. Float folds are never unrolled or
// reordered: two with the same label are taken to combine their lanes in the same order.
#include "prove/term/fold.h"

#include "prove/range/transfer.h"
#include "prove/term/float_op.h"
#include "prove/term/rewrite.h"

#include <math.h>

enum {
    PICK_DEPTH = 6,
};

int fold_level(struct graph *graph, int count, const struct term *const *tiles) {
    int level = 1;
    for (int i = 0; i < count; i++) {
        level = tiles[i]->height < level ? level : tiles[i]->height + 1;
    }
    graph->is_too_deep |= level > TERM_MAX_LEVEL;
    return level > TERM_MAX_LEVEL ? TERM_MAX_LEVEL : level;
}

const struct term *fold_position(struct graph *graph, struct label label) {
    return term_node(graph, (struct label){.kind = TERM_BOUND, .level = label.level},
                     interval_between(0, label.extent - 1), NULL, NULL);
}

// The body at the first position, which a maximum or minimum is at least as extreme as.
static const struct term *fold_witness(struct graph *graph, struct label label,
                                       const struct term *const *operands) {
    const struct term *witness =
        rewrite_bound(graph, operands[FOLD_BODY], label.level, operands[FOLD_FIRST]);
    return graph->solver ? rewrite_refine(graph, witness) : witness;
}

static struct float_range extreme_range(struct graph *graph, struct label label,
                                        const struct term *const *operands) {
    bool is_maximum = label.operation.opcode == IR_MAXF;
    struct float_range all = operands[FOLD_BODY]->range;
    if (label.operation.flushes) {
        return float_range_of_format(label.operation.format);
    }
    struct float_range witness = fold_witness(graph, label, operands)->range;
    all = is_maximum ? all : float_range_negate(all);
    witness = is_maximum ? witness : float_range_negate(witness);
    // A maximum is at least any lane that is a number, and is then NaN only if NaNs propagate.
    if (!witness.nan) {
        all.low = fmax(all.low, witness.low);
        all.nan &= label.operation.keeps_nan;
    } else if (!label.operation.keeps_nan) {
        // Of NaNs alone, the identity is all that is left, if the backend mixes it in.
        all = float_range_hull(all, float_range_of_value(-INFINITY));
    }
    return float_range_tidy(is_maximum ? all : float_range_negate(all));
}

static const struct term *fold_floats(struct graph *graph, struct term draft) {
    enum likeness likeness = fold_passes_a_lane(&draft) ? LIKE_BITS : LIKE_VALUE;
    const struct term *x[] = {draft.operands[FOLD_FIRST], draft.operands[FOLD_LAST],
                              float_op_strip(graph, draft.operands[FOLD_BODY], likeness)};
    struct operation *operation = &draft.label.operation;
    const struct term *body = x[FOLD_BODY];
    draft.operands = x;
    if (operation->opcode == IR_ADDF) {
        draft.range = transfer_sum(*operation, body->range, draft.label.extent);
    } else if (operation->opcode != IR_MULF) {
        operation->keeps_nan &= body->range.nan;
        // The extreme of copies of one number is that number. A NaN could leave the identity.
        if (!(body->free & FREE_BOUND(draft.label.level)) && !body->range.nan &&
            !operation->flushes) {
            return body;
        }
        draft.range = extreme_range(graph, draft.label, x);
    }
    return term_settle(graph, &draft);
}

// Exact integer ops are associative, and the caller wraps the result, so the format does not
// matter. On 0 and 1, AND is the minimum and OR the maximum. A body that does not depend on the
// position sums to a multiple of itself, and is its own extreme.
static const struct term *fold_integers(struct graph *graph, struct term draft) {
    struct operation *operation = &draft.label.operation;
    const struct term *body = draft.operands[FOLD_BODY];
    struct interval each = body->interval;
    if (interval_within(each, interval_between(0, 1)) &&
        (operation->opcode == IR_ANDI || operation->opcode == IR_ORI)) {
        operation->opcode = operation->opcode == IR_ANDI ? IR_MINI : IR_MAXI;
    }
    const struct term *count = poly_offset(
        graph, poly_minus(graph, draft.operands[FOLD_LAST], draft.operands[FOLD_FIRST]), 1);
    bool is_uniform = !(body->free & FREE_BOUND(draft.label.level));
    switch (operation->opcode) {
    case IR_ADDI:
        if (is_uniform) {
            return poly_times(graph, body, count);
        }
        draft.interval = interval_multiply(each, interval_between(1, draft.label.extent));
        break;
    case IR_MAXI:
    case IR_MINI:
        if (is_uniform) {
            return body;
        }
        struct interval witness = fold_witness(graph, draft.label, draft.operands)->interval;
        draft.interval = each;
        if (operation->opcode == IR_MAXI) {
            draft.interval.low = wide_max(each.low, wide_min(witness.low, each.high));
        } else {
            draft.interval.high = wide_min(each.high, wide_max(witness.high, each.low));
        }
        break;
    case IR_MULI:
        draft.interval = interval_within(each, interval_between(0, 1)) ? each : interval_any();
        break;
    default:
        draft.interval = interval_is_bounded(each) ? interval_of_bits(each, each) : interval_any();
    }
    operation->format = FORMAT_I64;
    return term_settle(graph, &draft);
}

// Whether the combiner's result for one body is always one of its two arguments for that body.
static bool only_picks(const struct term *yielded, uint32_t body, int depth) {
    if (term_is(yielded, TERM_ARGUMENT)) {
        return yielded->label.index / 2 == body;
    }
    bool picks = term_is(yielded, TERM_SELECT) ||
                 ((term_is_op(yielded, IR_MAXF) || term_is_op(yielded, IR_MINF)) &&
                  !yielded->label.operation.flushes);
    return picks && depth > 0 &&
           only_picks(yielded->operands[yielded->count - 2], body, depth - 1) &&
           only_picks(yielded->operands[yielded->count - 1], body, depth - 1);
}

static const struct term *fold_generally(struct graph *graph, struct term draft) {
    int bodies = fold_body_count(&draft);
    const struct term *const *own = draft.operands + FOLD_BODY + draft.label.index;
    // By induction, the result is then one of the lanes, or the identity on a backend that uses it.
    if (only_picks(own[bodies], draft.label.index, PICK_DEPTH)) {
        term_copy_range(&draft, own[0]);
        term_widen_range(&draft, own[2 * bodies]);
    }
    return term_make(graph, &draft);
}

const struct term *fold_make(struct graph *graph, struct label label, int count,
                             const struct term *const *operands) {
    struct term draft = {.label = label, .count = count, .operands = operands};
    draft.label.kind = TERM_FOLD;
    term_set_format(&draft, label.operation.format);
    if (label.operation.opcode == IR_NO_OP) {
        return fold_generally(graph, draft);
    }
    return draft.is_float ? fold_floats(graph, draft) : fold_integers(graph, draft);
}

const struct term *fold_multiply(struct graph *graph, enum format format, const struct term *a,
                                 const struct term *b) {
    // With this rounding nothing is folded unless the product is exact.
    struct operation exact = {IR_MULF, (uint8_t)format, .rounding = ROUND_FULL};
    return float_op_value(graph, exact, (const struct term *[]){a, b});
}

const struct term *fold_products(struct graph *graph, struct label label,
                                 const struct term *accumulator, const struct term *product) {
    const struct term *operands[] = {float_op_strip(graph, accumulator, LIKE_VALUE), product};
    struct term draft = {.label = label, .is_float = true, .count = 2, .operands = operands};
    draft.label.kind = TERM_PRODUCTS;
    draft.range =
        transfer_products(label.operation, accumulator->range, product->range, label.extent);
    return float_op_strip(graph, term_make(graph, &draft), LIKE_BITS);
}
