// Conditions, and the choices that they make. The constants 0 and 1 are conditions too. Only
// logic_decide and logic_holds look at the graph's facts.
#pragma once

#include "prove/term/poly.h"

const struct term *logic_nonnegative(struct graph *graph, const struct term *integer);
const struct term *logic_compare(struct graph *graph, enum ir_predicate predicate,
                                 const struct term *a, const struct term *b);

static inline const struct term *logic_compare_to(struct graph *graph, enum ir_predicate predicate,
                                                  const struct term *a, wide b) {
    return logic_compare(graph, predicate, a, term_integer(graph, b));
}

// Whether an integer lies outside an interval.
const struct term *logic_outside(struct graph *graph, const struct term *integer,
                                 struct interval interval);
// `orderings` is a set of `enum ordering`.
const struct term *logic_order(struct graph *graph, unsigned orderings, const struct term *a,
                               const struct term *b);
const struct term *logic_not(struct graph *graph, const struct term *condition);
const struct term *logic_and(struct graph *graph, const struct term *a, const struct term *b);
const struct term *logic_or(struct graph *graph, const struct term *a, const struct term *b);
// The arms are values, not conditions.
const struct term *logic_select(struct graph *graph, const struct term *condition,
                                const struct term *if_true, const struct term *if_false);

// A condition of which nothing is known but that it is a function of its label and operands.
const struct term *logic_opaque(struct graph *graph, struct label label, const struct term *a,
                                const struct term *b);

// A condition as the integer 0 or 1, and back.
const struct term *logic_number(struct graph *graph, const struct term *condition);
const struct term *logic_truth(struct graph *graph, const struct term *number);

// Whether the facts imply the condition, as far as the solver can tell.
bool logic_holds(struct graph *graph, const struct term *condition);
// A constant if the facts settle the condition, else the condition.
const struct term *logic_decide(struct graph *graph, const struct term *condition);
// How two floats may compare, given the facts.
unsigned logic_orderings(const struct graph *graph, const struct term *a, const struct term *b);
