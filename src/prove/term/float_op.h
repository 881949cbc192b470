// The IR's lanewise ops on floats, and conversions to and from them.
#pragma once

#include "prove/term/integer.h"

// How alike two floats must be for a use. Each allows all that the one before it does.
enum likeness {
    LIKE_BITS,      // but for a NaN that an op computes, whose bits Tile IR leaves open
    LIKE_VALUE,     // any NaN will do for another
    LIKE_NUMBER,    // and either zero
    LIKE_MAGNITUDE, // and either sign
};

const struct term *float_op_value(struct graph *graph, struct operation operation,
                                  const struct term *const *operands);
// The condition under which the result of an `ftoi` is undefined.
const struct term *float_op_undefined(struct graph *graph, struct operation operation,
                                      const struct term *operand);
const struct term *float_op_negate(struct graph *graph, const struct term *a);

// A float that is alike, with the ops on top that make no difference taken off.
const struct term *float_op_strip(struct graph *graph, const struct term *term,
                                  enum likeness likeness);
// How alike a TERM_FLOAT_OP's operand must be for its result to be that alike.
enum likeness float_op_demand(const struct term *term, int position, enum likeness likeness);

// Whether a sum may be rounded the same after both its operands change sign.
static inline bool float_op_is_symmetric(struct operation operation) {
    return operation.rounding != ROUND_NEGATIVE_INF && operation.rounding != ROUND_POSITIVE_INF;
}
