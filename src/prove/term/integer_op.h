// The IR's lanewise ops on integers.
#pragma once

#include "prove/term/integer.h"

const struct term *integer_op_value(struct graph *graph, struct operation operation,
                                    const struct term *const *operands);
// The condition under which the op's behaviour is undefined.
const struct term *integer_op_undefined(struct graph *graph, struct operation operation,
                                        enum ir_overflow overflow,
                                        const struct term *const *operands);
