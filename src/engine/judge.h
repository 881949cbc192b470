// Judging a table by oracles that the tool can call itself, as a case's are. schedule.h does the
// same where only a test can say whether it accepts.
#pragma once

#include "engine/bench.h"
#include "engine/table.h"

// The table must be built, and the original must have run on each of the bench's inputs.
bool judge_table(struct table *table, const struct bench *bench, struct error *error);
