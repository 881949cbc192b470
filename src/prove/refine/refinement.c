#include "prove/refine/refinement.h"

static bool same_kind(const struct event *a, const struct event *b) {
    return hash_equal(a->signature, b->signature) && a->count == b->count && a->epoch == b->epoch;
}

static bool is_identical(const struct event *a, const struct event *b) {
    for (int i = 0; i < a->count && same_kind(a, b); i++) {
        if (a->operands[i] != b->operands[i]) {
            return false;
        }
    }
    return same_kind(a, b) && a->guard == b->guard;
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

static bool has_identical(const event_list *events, const struct event *event) {
    for (size_t i = 0; i < events->count; i++) {
        if (is_identical(&events->items[i], event)) {
            return true;
        }
    }
    return false;
}

static bool never_happens(struct matcher *matcher, const struct event *event) {
    return match_where(matcher, event->guard, term_integer(matcher->graph, 0), event->guard,
                       LIKE_BITS);
}

// Whether each of the mutant's events is one that the original has too.
static bool adds_nothing(struct matcher *matcher, const event_list *original,
                         const event_list *mutant) {
    for (size_t i = 0; i < mutant->count; i++) {
        const struct event *event = &mutant->items[i];
        bool is_found = has_identical(original, event) || never_happens(matcher, event);
        for (size_t j = 0; j < original->count && !is_found; j++) {
            is_found = original->items[j].site == event->site &&
                       covers(matcher, &original->items[j], event);
        }
        if (!is_found) {
            return false;
        }
    }
    return true;
}

// A read that may fault ends the launch, so the mutant must make it too.
static bool keeps_faults(struct matcher *matcher) {
    const event_list *reads = &matcher->mutant->reads;
    for (size_t i = 0; i < matcher->original->reads.count; i++) {
        const struct event *read = &matcher->original->reads.items[i];
        bool is_kept = read->is_in_bounds || has_identical(reads, read);
        for (size_t j = 0; j < reads->count && !is_kept; j++) {
            is_kept =
                reads->items[j].site == read->site && match_events(matcher, read, &reads->items[j]);
        }
        if (!is_kept) {
            return false;
        }
    }
    return true;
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
    holds = holds && adds_nothing(&matcher, &original->reads, &mutant->reads) &&
            keeps_faults(&matcher) && adds_nothing(&matcher, &original->harms, &mutant->harms);
    map_free(&matcher.memo);
    return holds && !graph->is_too_deep;
}
