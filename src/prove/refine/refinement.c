// A refinement check, as in translation validation. Effects must pair off in order, under equal
// guards and with operands that are alike wherever the guard holds. A mutant may have fewer racing
// reads and less undefined behaviour than the original, but no more. If one arbitrary block does
// the same in both, so does every block.
#include "prove/refine/refinement.h"

static bool same_kind(const struct event *a, const struct event *b) {
    return hash_equal(a->signature, b->signature) && a->count == b->count && a->epoch == b->epoch;
}

static bool is_identical(const struct event *a, const struct event *b) {
    return same_kind(a, b) && a->guard == b->guard &&
           (a->count == 0 || !memcmp(a->operands, b->operands, a->count * sizeof *a->operands));
}

static bool match_operands(struct matcher *matcher, const struct event *a, const struct event *b,
                           const struct term *guard) {
    enum likeness likeness = a->likeness < b->likeness ? a->likeness : b->likeness;
    for (int i = 0; i < a->count; i++) {
        if (!match_where(matcher, guard, a->operands[i], b->operands[i], likeness)) {
            return false;
        }
    }
    return true;
}

static bool match_events(struct matcher *matcher, const struct event *a, const struct event *b) {
    return same_kind(a, b) && match_terms(matcher, a->guard, b->guard, LIKE_BITS) &&
           match_operands(matcher, a, b, a->guard);
}

// Whether the original's event happens wherever the mutant's does.
static bool covers(struct matcher *matcher, const struct event *a, const struct event *b) {
    return same_kind(a, b) &&
           (match_terms(matcher, a->guard, b->guard, LIKE_BITS) ||
            match_where(matcher, b->guard, a->guard, term_integer(matcher->graph, 1), LIKE_BITS)) &&
           match_operands(matcher, a, b, b->guard);
}

static bool never_holds(struct matcher *matcher, const struct term *condition) {
    return match_where(matcher, condition, term_integer(matcher->graph, 0), condition, LIKE_BITS);
}

// Whether one of `events` in the same loop happens wherever this one does and the condition holds.
static bool is_covered_where(struct matcher *matcher, const event_list *events, struct event event,
                             const struct term *condition) {
    event.guard = logic_and(matcher->graph, event.guard, condition);
    bool is_found = never_holds(matcher, event.guard);
    for (size_t i = 0; i < events->count && !is_found; i++) {
        const struct event *other = &events->items[i];
        is_found = other->fused == event.fused && covers(matcher, other, &event);
    }
    return is_found;
}

// The point at which a loop is split may have moved. In some trips an op of the other part then
// does what this one did.
static bool is_in_either_part(struct matcher *matcher, const event_list *events,
                              const struct event *event, const struct trace *trace) {
    const struct trace_loop *loop = event->fused ? trace_find_loop(trace, event->fused) : NULL;
    return loop && loop->is_early && is_covered_where(matcher, events, *event, loop->is_early) &&
           is_covered_where(matcher, events, *event, logic_not(matcher->graph, loop->is_early));
}

// Whether `events` has one that stands for `event`. One of the mutant's needs only to be covered,
// or never to happen. One of the original's must be matched exactly.
static bool has_event(struct matcher *matcher, const event_list *events, const struct event *event,
                      bool is_mutants) {
    for (size_t i = 0; i < events->count; i++) {
        if (is_identical(&events->items[i], event)) {
            return true;
        }
    }
    bool is_found = is_mutants && never_holds(matcher, event->guard);
    for (size_t i = 0; i < events->count && !is_found; i++) {
        const struct event *other = &events->items[i];
        is_found = other->site == event->site && (is_mutants ? covers(matcher, other, event)
                                                             : match_events(matcher, event, other));
    }
    return is_found || is_in_either_part(matcher, events, event,
                                         is_mutants ? matcher->original : matcher->mutant);
}

// A loop of the mutant's own might run for any length of time.
static bool loops_run_in_step(const struct trace *original, const struct trace *mutant) {
    for (size_t i = 0; i < mutant->loops.count; i++) {
        const struct trace_loop *model = trace_find_loop(original, mutant->loops.items[i].site);
        if (!model || model->trip != mutant->loops.items[i].trip) {
            return false;
        }
    }
    return true;
}

bool refinement_holds(struct graph *graph, const struct trace *original, const struct trace *mutant,
                      enum tactic tactic) {
    struct matcher matcher = {graph, original, mutant, tactic, .depth = 0};
    bool holds = !original->is_lost && !mutant->is_lost &&
                 original->effects.count == mutant->effects.count &&
                 loops_run_in_step(original, mutant);
    for (size_t i = 0; holds && i < original->effects.count; i++) {
        holds = match_events(&matcher, &original->effects.items[i], &mutant->effects.items[i]);
    }
    for (size_t i = 0; holds && i < mutant->reads.count; i++) {
        holds = has_event(&matcher, &original->reads, &mutant->reads.items[i], true);
    }
    // A read that may fault ends the launch, so the mutant must make it too.
    for (size_t i = 0; holds && i < original->reads.count; i++) {
        const struct event *read = &original->reads.items[i];
        holds = read->is_in_bounds || has_event(&matcher, &mutant->reads, read, false);
    }
    for (size_t i = 0; holds && i < mutant->undefined.count; i++) {
        holds = has_event(&matcher, &original->undefined, &mutant->undefined.items[i], true);
    }
    map_free(&matcher.memo);
    return holds && !graph->is_too_deep;
}
