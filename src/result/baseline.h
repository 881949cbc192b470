// A run beside an earlier report, so that a project with many survivors can refuse only new ones.
#pragma once

#include "base/json.h"
#include "result/result.h"

struct baseline {
    json_t *report; // NULL if there is nothing to compare with
};

// `path` is a report.json, the folder of one, or NULL.
bool baseline_read(struct baseline *baseline, const char *path, struct error *error);
void baseline_free(struct baseline *baseline);

// Marks the survivors that the report has too, and lists those that it alone has. Nothing is said
// of a mutant that this run left out.
void baseline_apply(const struct baseline *baseline, struct run_result *run);
