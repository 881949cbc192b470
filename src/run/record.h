// Results as JSON with nothing left out, for the verdict cache and for merging shards.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "run/result.h"

void record_write_case(const struct case_result *result, struct buffer *text);
void record_write_run(const struct run_result *result, struct buffer *text);

// Each fills a zeroed result, which the caller frees either way. `path` is for messages.
bool record_read_case(const char *path, const struct buffer *text, struct case_result *result,
                      struct error *error);
bool record_read_run(const char *path, const struct buffer *text, struct run_result *result,
                     struct error *error);
