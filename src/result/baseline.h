// A run beside an earlier report, so that a project with many survivors can refuse only new ones.
#pragma once

#include "base/json.h"
#include "result/result.h"

// The file that is read for a path, which may be a folder of reports.
const char *baseline_file(struct arena *arena, const char *path);

// `path` is a report.json or the folder of one. The caller releases `*baseline` either way. With a
// NULL path it is left alone.
bool baseline_read(json_t **baseline, const char *path, struct error *error);

// Marks the survivors that the baseline has too, and lists those that it alone has. Nothing is said
// of a mutant that this run left out. `baseline` may be NULL.
void baseline_apply(const json_t *baseline, struct run_result *run);
