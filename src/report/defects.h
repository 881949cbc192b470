// A run's defects, in words.
#pragma once

#include "report/diagnostic.h"
#include "report/faults.h"

// Each as a diagnostic, with an empty line after it.
void defects_show(struct page *page, const struct run_result *run);
// A line that counts them, if there are any, after that of defects_scrutiny.
void defects_count(struct page *page, const struct run_result *run);
// How much of the launches was searched, or NULL if all of each was.
const char *defects_scrutiny(struct arena *arena, const struct run_result *run);

// Its message, and what is known of the input.
const char *defects_evidence(struct arena *arena, const struct defect *defect);
// "seen in test_attend[100], where k has 100 rows and the tile 128"
const char *defects_where_seen(struct arena *arena, const struct defect *defect);
// For the formats that list faults.
fault_list defects_as_faults(struct arena *arena, const struct run_result *run);
