// Loop invariants that hold once the first trip is over, as peeling that trip would show. A running
// maximum starts at minus infinity, so the range of all its trips cannot show that it is finite in
// the later ones. It is finite there if the first trip makes it so and each later one keeps it so.
// It then ends finite too, if the loop starts at all, which a second pass over the data needs.
#include "prove/refine/match.h"
#include "prove/term/lanes.h"
#include "prove/term/rewrite.h"

#include <math.h>

static void assume_range(struct graph *graph, const struct trace_slot *slot, enum term_kind kind,
                         struct float_range range, const struct term *condition) {
    struct term narrow = *slot->variable;
    narrow.label.kind = (uint8_t)kind;
    narrow.range = range;
    graph_assume(graph, term_node(graph, (struct label){.kind = TERM_INVARIANT},
                                  interval_between(0, 1), term_make(graph, &narrow), condition));
}

// Whether a trip in which the condition holds takes the slot from one range into another.
static bool leads(struct matcher *matcher, const struct trace_slot *slot,
                  const struct term *condition, struct float_range from, struct float_range to) {
    struct graph *graph = matcher->graph;
    const struct facts *facts = graph->facts;
    graph_assume(graph, condition);
    assume_range(graph, slot, TERM_CARRIED, from, term_integer(graph, 1));
    const struct term *next = rewrite_refine(
        graph, lanes_open(graph, slot->next, slot->type, match_choose(matcher, slot->type->lanes)));
    graph->facts = facts;
    return next->range.low >= to.low && next->range.high <= to.high && !next->range.nan;
}

// Whether a `for` makes its first trip. `goes_on` means nothing outside the range of its trip.
static const struct term *starts(struct graph *graph, const struct trace_loop *loop) {
    const struct term *first = poly_minus(graph, loop->trip, loop->done);
    return logic_and(graph, logic_not(graph, logic_outside(graph, first, loop->trip->interval)),
                     rewrite_atoms(graph, loop->goes_on, 1, &loop->trip, &first));
}

// Of the slots' values in later trips, or of their results, as `kind` says.
static void assume_finite(struct matcher *matcher, const struct trace_loop *loop,
                          enum term_kind kind) {
    struct graph *graph = matcher->graph;
    const struct term *has_started = logic_truth(graph, loop->done);
    const struct term *is_first = logic_and(graph, loop->goes_on, logic_not(graph, has_started));
    const struct term *is_later = logic_and(graph, loop->goes_on, has_started);
    for (int i = 0; i < loop->slot_count; i++) {
        const struct trace_slot *slot = &loop->slots[i];
        if (!slot->initial || !slot->initial->is_float ||
            !float_range_has_infinity(slot->initial->range)) {
            continue;
        }
        struct float_range finite = slot->variable->range;
        finite.low = fmax(finite.low, -finite.peak);
        finite.high = fmin(finite.high, finite.peak);
        finite.nan = false;
        if (leads(matcher, slot, is_first, slot->initial->range, finite) &&
            leads(matcher, slot, is_later, finite, finite)) {
            assume_range(graph, slot, kind, finite,
                         kind == TERM_CARRIED ? is_later : starts(graph, loop));
        }
    }
}

void match_assume_invariants(struct matcher *matcher, const struct trace_loop *loop) {
    assume_finite(matcher, loop, TERM_CARRIED);
}

void match_assume_results(struct matcher *matcher, const struct trace_loop *later) {
    for (const struct trace_loop *loop = matcher->original->loops.items; loop < later; loop++) {
        if (!loop->again && loop->trip->label.level == later->trip->label.level) {
            assume_finite(matcher, loop, TERM_RESULT);
        }
    }
}
