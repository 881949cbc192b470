// Findings: the survivors of a kernel, grouped by their cause. The code calls one a gap, since
// `enum finding` is how a run ended. They follow from the record alone, so merged shards and cached
// verdicts give the same ones.
#pragma once

#include "result/result.h"

enum {
    GAP_MOST = 7, // of one case
};

typedef LIST(const struct mutant_result *) survivor_list;

struct gap {
    const struct case_result *result;
    enum need_kind kind;
    // The best example is first, and gives the finding its place, or that of its remedy. New ones
    // come before those that the baseline has.
    survivor_list survivors;
    size_t new_count;
    const char *title;
    const char *remedy;
    bool is_verified;
};

typedef LIST(struct gap) gap_list;

// Each survivor is in exactly one. The most serious of a case is first.
gap_list gaps_of_case(struct arena *arena, const struct case_result *result);
// Case by case, or with the most serious of all first.
gap_list gaps_of_run(struct arena *arena, const struct run_result *run);
gap_list gaps_by_seriousness(struct arena *arena, const struct run_result *run);

static inline struct place gap_place(const struct gap *gap) {
    const struct mutant_result *example = gap->survivors.items[0];
    return example->need.place.file && gap->kind != NEED_REST ? example->need.place
                                                              : example->place;
}

// Whether a test is likely to close it. The others are to be read, and then declared or waived.
static inline bool gap_wants_test(const struct gap *gap) {
    return gap->kind < NEED_CONTRACT || gap->kind == NEED_REST || gap->is_verified;
}
