// report.json. It holds no times, so two runs on the interpreter give the same bytes.
#pragma once

#include "base/buffer.h"
#include "run/result.h"

void report_json(const struct run_result *run, struct buffer *text);
