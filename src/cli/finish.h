// The end of a run, or of a merge: its reports, its findings and its exit status.
#pragma once

#include "base/pool.h"
#include "cli/command.h"

// `pool` may be NULL.
enum exit_code finish_run(const struct run_result *run, const struct arguments *arguments,
                          struct pool *pool, struct error *error);
