// The order in which mutants are taken up, and in which tests judge each.
#pragma once

#include "engine/schedule/state.h"

// Makes the schedule's suites, one for each table, and its tasks.
void order_work(struct tileref_schedule *schedule, struct table *const *tables,
                const struct tileref_use *uses, size_t use_count);

// Puts the tasks that the cache did not settle into cohorts of growing size. Until then each is
// one.
void order_cohorts(struct tileref_schedule *schedule);
