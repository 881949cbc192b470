// Private to src/engine/findings: one mutant's sites, and what the tests did there.
#pragma once

#include "engine/findings/needs.h"
#include "engine/findings/upstream.h"
#include "engine/table.h"

// What is worked out once for all the mutants of a specialisation.
struct background {
    const struct subject *subject;
    const struct tested *tested;
    MlirOperation **ops;    // for each module, for each origin
    struct map epsilons;    // the ops that add one
    struct upstream maxima; // all that feeds one over lanes
    struct upstream minima;
    // All that matters otherwise than through an exponential; and all that matters otherwise than
    // through a maximum that does not.
    struct upstream beside_exponentials;
    struct upstream beside_shifts;
    bool has_shift;
};

// One copy of the site, in one specialisation.
struct spot {
    const struct background *background;
    const struct subject_launch *launch; // NULL at a global
    MlirOperation op;                    // null for a mutant of the launch
    const struct mutant *mutant;
    LIST(const struct plan_step *) steps; // that launch its entry
};

struct inquiry {
    struct arena *arena; // of the result
    struct arena scratch;
    bool has_tests;
    LIST(struct spot) spots;
    // Of the first spot:
    const struct spot *first;
    MlirOperation op;
    struct guess *guess;
};

static inline bool inquiry_is_of(const struct inquiry *inquiry, const char *mutator) {
    return strcmp(inquiry->first->mutant->mutator->name, mutator) == 0;
}

// Which of its mutator's offers at the op it is, where those are numbered.
static inline int spot_offer(const struct spot *spot) {
    return (int)strtol(spot->mutant->key, NULL, 10);
}

// Returns true, so that a rule can end with it.
static inline bool inquiry_decide(struct inquiry *inquiry, enum need_kind kind) {
    inquiry->guess->need.kind = need_table[kind].name;
    return true;
}

// ---- background.c

void background_open(struct arena *arena, struct background *background,
                     const struct specialisation *own, const struct tested *tested);
void background_close(struct background *background);
// Whether the op is a maximum that only serves to keep exponentials in range. `context` is a
// background.
bool background_is_shift(const void *context, MlirOperation op);

// ---- clues.c

// Copies the texts. A name that it already has is passed over.
void clues_add(struct inquiry *inquiry, const char *name, const char *seen, const char *wanted);
// What the user calls this parameter of the entry, or NULL for any other value.
const char *clues_name(const struct inquiry *inquiry, const struct spot *spot, MlirValue value);
// Such as "64", or "8, 16 or 32".
const char *clues_list_numbers(struct inquiry *inquiry, const double *numbers, size_t count);
// The values that the parameter of that name had, or NULL if they are not known.
const char *clues_parameter(struct inquiry *inquiry, const char *name, bool *is_single);
// The floats that the buffer of that name held.
struct tested_values clues_values(const struct inquiry *inquiry, const char *name);
// The shapes, scalars and grids that these values come from, in the first spot.
clue_list clues_sizes(struct inquiry *inquiry, const struct upstream *upstream, bool with_grid);
// Adds the range of each array whose values reach the site.
void clues_add_arrays(struct inquiry *inquiry);
// Whether a case's first input would stay in the domain with this value of that param. Of tests
// there is no telling, so it is true.
bool clues_is_legal(struct inquiry *inquiry, const char *name, double size);
// For an upstream that is to end at what was loaded.
bool clues_is_read(const void *context, MlirOperation op);

// ---- edges.c

// The rule for masks, padding, extents and counts of tiles. Returns whether it decided.
bool edges_decide(struct inquiry *inquiry);

// ---- rules.c

// Sets the guess. The first spot must have been launched.
void rules_decide(struct inquiry *inquiry);
