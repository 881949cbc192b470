// Induction on the trips, over a product of the two loops. Two carried values are alike in every
// trip if they start alike, and if a trip that starts with them alike ends with them alike. A step
// may need the same of other slots, so hypotheses are added as they are met and proved together.
// The loops run in step: they share a trip variable, and a trip that one of them does not make
// leaves its values as they were.
#include "prove/refine/match.h"
#include "prove/term/lanes.h"

enum {
    MAX_HYPOTHESES = 16,
};

// That two slots are alike in the current trip.
struct hypothesis {
    const struct trace_slot *a;
    const struct trace_slot *b;
    const struct term *number; // of the lane, or NULL for every lane
    enum likeness likeness;
    int level;
    int count; // this one and the rest
    uint64_t key;
    const struct hypothesis *rest;
};

uint64_t match_context_key(const struct matcher *matcher) {
    const struct facts *facts = matcher->graph->facts;
    return (matcher->hypotheses ? matcher->hypotheses->key : 0) + (facts ? facts->key : 0);
}

static const struct trace_loop *loop_of(const struct matcher *matcher, const struct term *term) {
    return trace_find_loop(term->label.is_diverged ? matcher->mutant : matcher->original,
                           (int)term->label.index);
}

// The claim is to hold in every trip, so what is known of one trip goes.
static void forget_trip(struct matcher *matcher, int level) {
    struct graph *graph = matcher->graph;
    LIST(const struct term *) kept = {0};
    for (const struct facts *facts = graph->facts; facts; facts = facts->rest) {
        if (!(facts->condition->free & FREE_LOOP(level))) {
            LIST_ADD(&graph->arena, kept, facts->condition);
        }
    }
    graph->facts = NULL;
    while (kept.count > 0) {
        graph_assume(graph, kept.items[--kept.count]);
    }
    while (matcher->hypotheses && matcher->hypotheses->level > level) {
        matcher->hypotheses = matcher->hypotheses->rest;
    }
}

static bool match_at(struct matcher *matcher, const struct hypothesis *claim, const struct term *a,
                     const struct term *b, const struct term *number) {
    struct graph *graph = matcher->graph;
    return match_terms(matcher, lanes_open(graph, a, claim->a->type, number),
                       lanes_open(graph, b, claim->b->type, number), claim->likeness);
}

static bool prove_claim(struct matcher *matcher, struct hypothesis claim,
                        const struct trace_loop *left, const struct trace_loop *right) {
    const struct facts *facts = matcher->graph->facts;
    const struct hypothesis *hypotheses = matcher->hypotheses;
    forget_trip(matcher, claim.level);
    const struct term *number =
        claim.number ? claim.number : match_choose(matcher, claim.a->type->lanes);
    claim.rest = matcher->hypotheses;
    claim.count = claim.rest ? claim.rest->count + 1 : 1;
    claim.key = hash_mix(++matcher->chosen);
    bool holds = claim.count <= MAX_HYPOTHESES &&
                 (!claim.a->initial ||
                  match_at(matcher, &claim, claim.a->initial, claim.b->initial, number));
    if (holds && left->goes_on != right->goes_on && matcher->tactic >= TACTIC_CASES) {
        // One loop makes trips that the other does not, and those must be shown to be idle.
        match_assume_results(matcher, trace_find_loop(matcher->original, left->site));
        match_assume_invariants(matcher, left);
        match_assume_invariants(matcher, right);
    }
    matcher->hypotheses = claim.a->initial ? &claim : claim.rest;
    holds = holds && match_at(matcher, &claim, claim.a->next, claim.b->next, number);
    matcher->hypotheses = hypotheses;
    matcher->graph->facts = facts;
    return holds;
}

bool match_loop_values(struct matcher *matcher, const struct term *a, const struct term *b,
                       enum likeness likeness) {
    const struct trace_loop *left = loop_of(matcher, a);
    const struct trace_loop *right = loop_of(matcher, b);
    if (!left || !right || left->trip != right->trip) {
        return false;
    }
    struct hypothesis claim = {&left->slots[a->label.extent], &right->slots[b->label.extent],
                               a->operands[0], likeness, .level = a->label.level};
    if (claim.a->type != claim.b->type || !claim.a->initial != !claim.b->initial ||
        !match_terms(matcher, a->operands[0], b->operands[0], LIKE_BITS)) {
        return false;
    }
    bool is_another_lane = claim.number->free & FREE_LOOP(claim.level);
    for (const struct hypothesis *each = matcher->hypotheses; each; each = each->rest) {
        if (each->a != claim.a || each->b != claim.b) {
            continue;
        }
        bool covers = !each->number || each->number == claim.number;
        if (covers && each->likeness <= likeness) {
            // A hypothesis speaks of the current trip. To use it for the result would be circular.
            return term_is(a, TERM_CARRIED);
        }
        is_another_lane |= !covers;
    }
    // If a trip reads other lanes than it writes, the claim must be about all of them.
    claim.number = is_another_lane ? NULL : claim.number;
    return prove_claim(matcher, claim, left, right);
}
