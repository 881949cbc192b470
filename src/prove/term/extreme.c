// Apart from NaN, floats are totally ordered, with -0 below +0, so their maximum and minimum form a
// distributive lattice. Any chain of clamps to constants then comes to min(max(x, low), high). A
// conversion that saturates is given such a clamp, and one that the kernel wrote merges into it.
#include "prove/term/extreme.h"

#include "prove/term/float_op.h"
#include "prove/term/fold.h"

#include <math.h>

enum {
    NAN_DEPTH = 4,
};

static const struct term *make(struct graph *graph, enum ir_opcode opcode, const struct term *a,
                               const struct term *b) {
    struct operation operation = {.opcode = (uint8_t)opcode, .format = FORMAT_F64};
    return float_op_value(graph, operation, (const struct term *[]){a, b});
}

const struct term *extreme_clamp(struct graph *graph, const struct term *value, double low,
                                 double high) {
    return make(graph, IR_MINF, make(graph, IR_MAXF, value, term_float(graph, low)),
                term_float(graph, high));
}

// The same term, except that it may be the op's identity where that was a NaN, or the other way
// round. A fold that passes NaNs over keeps to this, whether or not a backend mixes its identity
// in: any other lane wins over both, and with no other lane it gives one of the two.
static const struct term *without_nan(struct graph *graph, enum ir_opcode opcode,
                                      const struct term *term, int depth) {
    if (!term->range.nan || depth == 0) {
        return term;
    }
    term = float_op_strip(graph, term, LIKE_VALUE);
    if (float_range_is_nan(term->range)) {
        return term_float(graph, opcode == IR_MAXF ? -INFINITY : INFINITY);
    }
    const struct term *const *x = term->operands;
    if (term_is(term, TERM_SELECT)) {
        return logic_select(graph, x[0], without_nan(graph, opcode, x[1], depth - 1),
                            without_nan(graph, opcode, x[2], depth - 1));
    }
    struct operation operation = term->label.operation;
    if (!term_is(term, TERM_FOLD) || operation.opcode != opcode || operation.keeps_nan ||
        operation.flushes) {
        return term;
    }
    const struct term *body = without_nan(graph, opcode, x[FOLD_BODY], depth - 1);
    return body == x[FOLD_BODY]
               ? term
               : fold_make(graph, term->label, term->count,
                           (const struct term *[]){x[FOLD_FIRST], x[FOLD_LAST], body});
}

// `opcode(inner, bound)`, where `inner` may itself be held to a constant.
static const struct term *merge_bounds(struct graph *graph, enum ir_opcode opcode,
                                       const struct term *inner, const struct term *bound) {
    if ((!term_is_op(inner, IR_MAXF) && !term_is_op(inner, IR_MINF)) ||
        inner->label.operation.flushes) {
        return NULL;
    }
    int side = term_is(inner->operands[1], TERM_CONSTANT);
    const struct term *other = inner->operands[side];
    const struct term *value = inner->operands[!side];
    if (!term_is(other, TERM_CONSTANT) || term_is(value, TERM_CONSTANT) || value->range.nan) {
        return NULL;
    }
    if (term_is_op(inner, opcode)) {
        const struct term *both = make(graph, opcode, other, bound);
        return term_is(both, TERM_CONSTANT) ? make(graph, opcode, value, both) : NULL;
    }
    return opcode == IR_MAXF && bound->range.low < other->range.low
               ? make(graph, IR_MINF, make(graph, IR_MAXF, value, bound), other)
               : NULL;
}

const struct term *extreme_simplify(struct graph *graph, struct operation operation,
                                    const struct term *const *operands) {
    for (int side = 0; side < 2; side++) {
        const struct term *kept = operands[side];
        const struct term *other = operands[!side];
        // Beside a number, an op that passes a NaN over cannot tell it from its identity.
        if (!operation.keeps_nan && !kept->range.nan && other->range.nan) {
            const struct term *simpler = without_nan(graph, operation.opcode, other, NAN_DEPTH);
            if (simpler != other) {
                return make(graph, operation.opcode, kept, simpler);
            }
        }
        const struct term *merged = term_is(kept, TERM_CONSTANT)
                                        ? merge_bounds(graph, operation.opcode, other, kept)
                                        : NULL;
        if (merged) {
            return merged;
        }
    }
    return NULL;
}
