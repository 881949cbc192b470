// A run beside an earlier report, so that a project with many survivors can refuse only new ones.
#pragma once

#include "base/json.h"
#include "result/result.h"

struct comparison {
    json_t *report; // NULL if there is nothing to compare with
};

// `path` is a report.json, the folder of one, or NULL.
bool comparison_read(struct comparison *comparison, const char *path, struct error *error);
void comparison_free(struct comparison *comparison);

// Marks the survivors that the report has too, and lists those that it alone has. Nothing is said
// of a mutant that this run left out.
void comparison_apply(const struct comparison *comparison, struct run_result *run);
