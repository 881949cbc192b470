// Results as JSON with nothing left out, for the verdict cache, for merging shards and for the
// page.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "result/result.h"

void record_write_case(const struct case_result *result, struct buffer *text);
void record_write_run(const struct run_result *result, struct buffer *text);

// Each fills a zeroed result, which the caller frees either way.
bool record_read_case(const struct buffer *text, struct case_result *result);
bool record_read_run(const char *path, struct run_result *result, struct error *error);
