// What each kind of defect is, when two are the same, and which of them fail a run.
#pragma once

#include "result/result.h"

struct defect_info {
    const char *name;
    bool is_certain; // on a legal input
    const char *meaning;
    const char *help;
};

extern const struct defect_info defect_table[DEFECT_KIND_COUNT];

// A place has one defect of a kind, however many inputs, copies and specialisations show it.
bool defect_is_listed(const defect_list *list, enum defect_kind kind, struct place place);
// Whether it is listed with no doubt, so that no other can take its place.
bool defect_is_settled(const defect_list *list, enum defect_kind kind, struct place place);
// Adds it, unless it is listed, or takes the place of one that is in more doubt. Its strings are
// copied into the arena.
void defect_add(struct arena *arena, defect_list *list, struct defect defect);

// All that reports list: the run's own, then those of each case that these do not cover.
defect_list defect_list_all(struct arena *arena, const struct run_result *run);

// Whether one of the case's defects says what that warning does.
bool defect_covers_warning(const struct case_result *result, const struct remark *warning);

bool defect_is_certain(const struct defect *defect);
bool defect_fails(const struct run_result *run, const struct defect *defect);
// Whether any defect does.
bool defect_fails_run(const struct run_result *run);
