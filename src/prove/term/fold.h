// Terms that combine many lanes. Each binds a TERM_BOUND of its own level, which runs from 0 to
// below its label's extent.
//
// A TERM_FOLD has the operands (first, last, body): it combines the body at each position from
// first to last, with the op in its label. Integers are combined without wrapping. With IR_NO_OP
// there are several bodies, then what the combiner yields for each, then each one's identity; the
// label's index says which result this is.
#pragma once

#include "prove/term/term.h"

enum {
    FOLD_FIRST,
    FOLD_LAST,
    FOLD_BODY,
};

// The order in which lanes are combined differs between these. It is the label's `source`.
enum fold_order {
    FOLD_REDUCE,
    FOLD_SCAN,
    FOLD_REVERSE_SCAN,
};

// A level for a fold over these tiles.
int fold_level(struct graph *graph, int count, const struct term *const *tiles);
const struct term *fold_position(struct graph *graph, struct label label);

const struct term *fold_make(struct graph *graph, struct label label, int count,
                             const struct term *const *operands);
// A float matrix product. `product` comes from fold_multiply.
const struct term *fold_products(struct graph *graph, struct label label,
                                 const struct term *accumulator, const struct term *product);
// A product inside the matrix unit, which need not be rounded. It may overflow as in `format`.
const struct term *fold_multiply(struct graph *graph, enum format format, const struct term *a,
                                 const struct term *b);

// A combiner computes a new NaN, so the bits of one in a lane do not count. But the first lane of a
// scan, and the only lane of an axis, may meet no combiner.
static inline bool fold_passes_a_lane(const struct term *fold) {
    return fold->label.operation.source != FOLD_REDUCE || fold->label.extent == 1;
}

static inline int fold_body_count(const struct term *fold) {
    return fold->label.operation.opcode == IR_NO_OP ? (fold->count - FOLD_BODY) / 3 : 1;
}
