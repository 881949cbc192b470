// Interval arithmetic on floats. A result holds whatever a conforming backend may compute.
#pragma once

#include "prove/spread.h"

// The result of a lanewise op on floats; `itof` takes the exact values of its integers. A rounding
// mode or a flush that can change nothing is taken off `operation`.
struct spread enclosure_of(struct operation *operation, const struct spread *operands);

// A sum of at most `count` such values, in any order.
struct spread enclosure_of_sum(struct operation operation, struct spread each, int64_t count);

// A matrix product's result, from its accumulator and `count` such exact products.
struct spread enclosure_of_products(enum format format, struct spread accumulator,
                                    struct spread each, int64_t count);
