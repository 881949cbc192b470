// Rules for the maximum and the minimum of two floats. They put clamps into one form.
#pragma once

#include "prove/term/term.h"

// `operation` is a `maxf` or a `minf` that does not flush. Returns an equal term that is nearer to
// that form, or NULL if the op is in it.
const struct term *extreme_simplify(struct graph *graph, struct operation operation,
                                    const struct term *const *operands);

// The value, which is never a NaN, held between two numbers.
const struct term *extreme_clamp(struct graph *graph, const struct term *value, double low,
                                 double high);
