#include "audit/cover.h"

#include "audit/tolerance.h"

// What is asked of the chosen inputs for one survivor.
enum goal {
    GOAL_NONE,
    GOAL_EXPOSE,      // its error rises into the tolerance window
    GOAL_KILL,        // by any candidate
    GOAL_KILL_CALMLY, // by one that leaves the window nearly as wide as it was
};

struct covering {
    struct search *search;
    double floor;
    enum goal *goals;
    int *met; // by how many chosen candidates
    candidate_list chosen;
};

static bool meets(const struct covering *c, const struct candidate *candidate, size_t survivor,
                  enum goal goal) {
    const struct cell *cell = &candidate->cells[survivor];
    bool is_calm = TOLERANCE_MARGIN * candidate->original_error <= 2 * c->floor;
    if (goal == GOAL_EXPOSE) {
        return is_calm && cell->error > tolerance_threshold(2 * c->floor);
    }
    return goal != GOAL_NONE && cell->detects && (is_calm || goal == GOAL_KILL);
}

static enum goal best_goal(const struct covering *c, size_t survivor, double error) {
    enum goal least = error > tolerance_threshold(2 * c->floor) ? GOAL_KILL : GOAL_EXPOSE;
    for (enum goal goal = GOAL_KILL_CALMLY; goal >= least; goal--) {
        for (size_t i = 0; i < c->search->candidates.count; i++) {
            if (meets(c, &c->search->candidates.items[i], survivor, goal)) {
                return goal;
            }
        }
    }
    return GOAL_NONE;
}

// The goals that it meets and that this many chosen candidates meet.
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

static const struct candidate *most_gainful(const struct covering *c) {
    const struct candidate *best = NULL;
    size_t best_gain = 0;
    for (size_t i = 0; i < c->search->candidates.count; i++) {
        const struct candidate *each = &c->search->candidates.items[i];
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

// Turns each size down as far as the candidate still meets the goals that only it meets.
static void shrink(struct covering *c, struct candidate *candidate) {
    const struct search_space *space = &c->search->space;
    count_in(c, candidate, -1);
    size_t needed = gain(c, candidate, 0);
    for (size_t d = 0; d < space->parameters.count; d++) {
        const struct parameter *parameter = &space->parameters.items[d];
        for (size_t v = 0;
             parameter->is_size && !parameter_is_stuck(parameter) && v < parameter->values.count;
             v++) {
            struct proposal smaller = proposal_copy(space, &candidate->proposal);
            smaller.params.items[parameter->param].value = parameter->values.items[v];
            struct candidate trial;
            if (proposal_settle(space, &smaller) &&
                parameters_weigh(space->file, &smaller.params) < candidate->weight &&
                search_try(c->search, smaller, &trial) && gain(c, &trial, 0) >= needed) {
                *candidate = trial;
            }
        }
    }
    count_in(c, candidate, 1);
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
    for (const struct candidate *next = most_gainful(&c); next; next = most_gainful(&c)) {
        LIST_ADD(arena, c.chosen, *next);
        count_in(&c, next, 1);
    }
    drop_redundant(&c);
    for (size_t i = 0; i < c.chosen.count; i++) {
        shrink(&c, &c.chosen.items[i]);
    }
    return c.chosen;
}
