// What a run has to say in a code review, for the formats that put it on source lines.
#pragma once

#include "report/diagnostic.h"
#include "report/faults.h"
#include "result/gap.h"

struct review_comment {
    struct fault_kind rule; // a mutant's is named after its mutator
    const char *title;      // of the rule
    enum severity severity; // only a survivor that the baseline has is a note
    struct place place;     // its file is as repository_path gives it, or NULL
    LIST(struct place) callers;
    const char *text;                   // raw, for the format to escape
    const char *identity;               // the same from commit to commit, though lines move
    const struct mutant_result *mutant; // NULL for a fault
    const struct gap *gap;              // of a survivor
    bool leads;                         // it speaks for that finding
    LIST(struct place) others;          // if so, where the finding's other survivors are
    int rank;                           // among comments of its severity; the highest is first
    size_t order;
};

typedef LIST(struct review_comment) review_comment_list;

// One for each defect, and then for each survivor, error and omission, the most serious first. Of
// the survivors, those that lead a finding are first.
review_comment_list review_comments(struct arena *arena, const struct run_result *run);
