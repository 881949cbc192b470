// Ids from source text. A case names a mutant by the ops that feed its site, which differ from one
// specialisation to the next. This id comes from the code on the site's line instead, and not from
// its number, so it is the same in all of them and outlasts moved lines and edited comments.
#pragma once

#include "base/map.h"
#include "mutate/mutant.h"
#include "subject/place.h"

enum {
    SOURCE_ID_DIGITS = 0xffffff, // the bits of a hash that either kind of id shows
};

struct source_function {
    const char *name;
    struct place start; // stands for a mutant that has no line of its own
};

// Whether the mutant lies at an op that has a line.
bool source_id_has_line(const struct mutant *mutant);

// Sets the `source_id` and the `source_alias` of each copy, and the `source_id` and `named_id` of
// each merged mutant, which are none of those. Mutants that look alike are told apart by the order
// of their places, so give all of a function's at once.
void source_id_assign(struct arena *arena, const struct source_function *function,
                      mutant_list copies, mutant_list merged);

// A zeroed one has none.
struct id_claims {
    struct map taken;
    // For each hash that was asked for, where the last search from it ended.
    struct map highs;
    struct map lows;
};

// Rehashes until the bits under `mask` are free among those of `group`, then takes and returns
// them.
uint64_t source_id_claim(struct id_claims *claims, struct hash *hash, uint64_t group,
                         uint64_t mask);
void source_id_free_claims(struct id_claims *claims);
