// Transfer functions: the float range of a result, from those of its operands. It holds whatever a
// conforming backend may compute.
#pragma once

#include "prove/range/float_range.h"

// The result of a lanewise op on floats; `itof` takes the exact values of its integers. A rounding
// mode or a flush that can change nothing is taken off `operation`.
struct float_range transfer_op(struct operation *operation, const struct float_range *operands);

// A sum of at most `count` such values, in any order.
struct float_range transfer_sum(struct operation operation, struct float_range each, int64_t count);

// A matrix product's result, from its accumulator and `count` such exact products.
struct float_range transfer_products(struct operation operation, struct float_range accumulator,
                                     struct float_range each, int64_t count);
