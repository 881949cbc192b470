// The reports of a run, or of a merge: the old ones go at its start, and its end gives the new
// ones, its findings and its exit status.
#pragma once

#include "base/pool.h"
#include "cli/command.h"

// Spares a baseline or a shard that lies in `--out`.
bool finish_clear_reports(const struct arguments *arguments, struct error *error);

// `pool` may be NULL.
enum exit_code finish_run(struct run_result *run, const struct arguments *arguments,
                          struct pool *pool, struct error *error);
