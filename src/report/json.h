// report.json. It holds no times, so two runs on the interpreter give the same bytes.
#pragma once

#include "base/json.h"
#include "result/gap.h"
#include "result/tally.h"

void report_json(const struct run_result *run, struct buffer *text);

// Parts that other JSON formats share. Each is a new reference.
json_t *report_json_summary(const struct tally *tally);
json_t *report_json_device(const struct machine *machine);
json_t *report_json_defects(const struct run_result *run);
json_t *report_json_finding(const struct gap *gap);
json_t *report_json_left_out(const struct run_result *run);
// The names of the inputs that detected the mutant.
json_t *report_json_killers(const struct case_result *result, const struct mutant_result *mutant);
