// The files of a report.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "result/result.h"

// Removes the files that an earlier run wrote there, so that they cannot pass for the next one's.
// It spares those that are among the paths in `inputs`. The folder need not exist.
bool report_clear_folder(const char *folder, name_list inputs, struct error *error);

// Clears the folder and writes each format into it, each file whole or not at all. `pool` may be
// NULL.
bool report_write_folder(const struct run_result *run, const char *folder, name_list inputs,
                         struct pool *pool, struct error *error);
