// Greedy set cover. Each survivor gets a goal: the best thing that any candidate does to it. The
// candidate that meets the most unmet goals is picked, the lighter one on a tie, until all are met.
// Picks that later ones made redundant are then dropped, and the sizes of the rest are shrunk.
// Each kind of data among them also keeps an input of full size.
#include "audit/cover.h"

#include "audit/tolerance.h"

#include <math.h>

// What the chosen inputs must do to one survivor, from worst to best. An input is precise if the
// original's error on it is small, so that adding it leaves room to tighten the tolerance.
enum goal {
    GOAL_NONE,
    GOAL_EXPOSE, // a precise input raises its error to where a tighter tolerance kills it
    GOAL_KILL,
    GOAL_KILL_PRECISELY,
};

struct covering {
    struct search *search;
    double floor;
    enum goal *goals;
    int *met; // for each survivor: how many chosen candidates meet its goal
    candidate_list chosen;
};

static bool meets(const struct covering *c, const struct candidate *candidate, size_t survivor,
                  enum goal goal) {
    const struct cell *cell = &candidate->cells[survivor];
    bool is_precise = TOLERANCE_MARGIN * candidate->original_error <= 2 * c->floor;
    if (goal == GOAL_EXPOSE) {
        return is_precise && cell->error > tolerance_threshold(2 * c->floor);
    }
    return goal != GOAL_NONE && cell->detects && (is_precise || goal == GOAL_KILL);
}

static enum goal best_goal(const struct covering *c, size_t survivor, double error) {
    enum goal least = error > tolerance_threshold(2 * c->floor) ? GOAL_KILL : GOAL_EXPOSE;
    for (enum goal goal = GOAL_KILL_PRECISELY; goal >= least; goal--) {
        LIST_EACH (candidate, c->search->candidates) {
            if (meets(c, candidate, survivor, goal)) {
                return goal;
            }
        }
    }
    return GOAL_NONE;
}

// Counts the candidate's goals that exactly `met` chosen candidates meet. With 0 that is what
// choosing it would gain, and for a chosen one 1 gives what dropping it would lose.
static size_t gain(const struct covering *c, const struct candidate *candidate, int met) {
    size_t count = 0;
    for (size_t i = 0; i < c->search->survivor_count; i++) {
        count += c->met[i] == met && meets(c, candidate, i, c->goals[i]);
    }
    return count;
}

static void count_in(struct covering *c, const struct candidate *candidate, int sign) {
    for (size_t i = 0; i < c->search->survivor_count; i++) {
        c->met[i] += sign * meets(c, candidate, i, c->goals[i]);
    }
}

static const struct candidate *best_next(const struct covering *c) {
    const struct candidate *best = NULL;
    size_t best_gain = 0;
    LIST_EACH (each, c->search->candidates) {
        size_t its_gain = gain(c, each, 0);
        if (its_gain > best_gain ||
            (best && its_gain == best_gain && each->weight < best->weight)) {
            best = each;
            best_gain = its_gain;
        }
    }
    return best;
}

// A later choice may do all that an earlier one did.
static void drop_redundant(struct covering *c) {
    size_t kept = 0;
    for (size_t i = 0; i < c->chosen.count; i++) {
        if (gain(c, &c->chosen.items[i], 1) > 0) {
            c->chosen.items[kept++] = c->chosen.items[i];
        } else {
            count_in(c, &c->chosen.items[i], -1);
        }
    }
    c->chosen.count = kept;
}

// Lowers each size as far as the candidate still meets the goals that only it meets.
static void shrink(struct covering *c, struct candidate *candidate) {
    const struct search_space *space = &c->search->space;
    count_in(c, candidate, -1);
    size_t needed = gain(c, candidate, 0);
    LIST_EACH (size, space->parameters) {
        for (size_t i = 0; size->is_size && !parameter_is_stuck(size) && i < size->values.count;
             i++) {
            struct proposal smaller =
                proposal_with(space, &candidate->proposal, size, size->values.items[i]);
            struct candidate trial;
            if (proposal_complete(space, &smaller) &&
                parameters_weigh(space->subject, &smaller.params) < candidate->weight &&
                search_try(c->search, smaller, &trial) && gain(c, &trial, 0) >= needed) {
                *candidate = trial;
            }
        }
    }
    count_in(c, candidate, 1);
}

// Whether the original's error on it leaves no room for a tolerance that would kill some survivor.
static bool hides_a_survivor(const struct covering *c, const double *errors,
                             const struct candidate *candidate) {
    for (size_t i = 0; i < c->search->survivor_count; i++) {
        double error = errors[i];
        LIST_EACH (chosen, c->chosen) {
            error = fmax(error, chosen->cells[i].error);
        }
        if (c->goals[i] < GOAL_KILL && error > tolerance_threshold(c->floor) &&
            error <= tolerance_threshold(TOLERANCE_MARGIN * candidate->original_error)) {
            return true;
        }
    }
    return false;
}

// An input of one element may kill a mutant, and still miss the fault that the mutant stands for.
// So each kind of data is kept once with sizes no smaller than those of the case's first input.
static void keep_full_sizes(struct covering *c, const double *errors) {
    const struct search_space *space = &c->search->space;
    double full = parameters_weigh(space->subject, &space->subject->first_params);
    for (size_t i = 0, count = c->chosen.count; i < count; i++) {
        size_t kind = proposal_kind(space, &c->chosen.items[i].proposal);
        bool is_kept = kind == PROPOSAL_AS_MODEL;
        LIST_EACH (other, c->chosen) {
            is_kept |= other->weight >= full && proposal_kind(space, &other->proposal) == kind;
        }
        struct proposal proposal = c->chosen.items[i].proposal;
        LIST_EACH (size, space->parameters) {
            struct number first = space->subject->first_params.items[size->index].value;
            proposal = size->is_size ? proposal_with(space, &proposal, size, first) : proposal;
        }
        struct candidate unreduced;
        if (!is_kept && search_try(c->search, proposal, &unreduced) &&
            !hides_a_survivor(c, errors, &unreduced)) {
            unreduced.is_unreduced = true;
            LIST_ADD(space->arena, c->chosen, unreduced);
        }
    }
}

candidate_list cover_choose(struct search *search, const double *errors, double floor) {
    struct arena *arena = search->space.arena;
    struct covering c = {
        .search = search,
        .floor = floor,
        .goals = ARENA_NEW(arena, enum goal, search->survivor_count),
        .met = ARENA_NEW(arena, int, search->survivor_count),
    };
    for (size_t i = 0; i < search->survivor_count; i++) {
        c.goals[i] = best_goal(&c, i, errors[i]);
    }
    for (const struct candidate *next = best_next(&c); next; next = best_next(&c)) {
        LIST_ADD(arena, c.chosen, *next);
        count_in(&c, next, 1);
    }
    drop_redundant(&c);
    LIST_EACH (chosen, c.chosen) {
        shrink(&c, chosen);
    }
    keep_full_sizes(&c, errors);
    return c.chosen;
}
