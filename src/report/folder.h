// The files of a report.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "result/result.h"

// Writes each format into the folder, each file whole or not at all. `pool` may be NULL.
bool report_write_folder(const struct run_result *run, const char *folder, struct pool *pool,
                         struct error *error);
