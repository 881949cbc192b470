// Findings, for people.
#pragma once

#include "report/diagnostic.h"
#include "result/gap.h"

// A note if the baseline has all its survivors.
enum severity gaps_severity(const struct gap *gap);
// "6 survivors", or "6 survivors, 2 new" if the baseline has some.
const char *gaps_count(struct arena *arena, const struct gap *gap);
// "ct.exp(x - top)  ->  ct.exp(x)", or else its description.
const char *gaps_change(struct arena *arena, const struct mutant_result *mutant);
// A few, of different mutators where it can. Those that the baseline has are taken only if all are
// such.
survivor_list gaps_examples(struct arena *arena, const struct gap *gap);
// On one line.
const char *gaps_remedy(struct arena *arena, const struct gap *gap);

// Each with a few survivors as examples, or else followed by all of them in full.
void gaps_show(struct page *page, const struct case_result *result, bool lists_all);
