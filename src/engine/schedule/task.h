// A mutant's way through the tests. In its first round it meets them all, by their cost, until
// one kills it. If none does it goes round again, the smallest launches first, to be examined and
// to meet poison in the tests' uninitialised arrays.
#pragma once

#include "engine/schedule/state.h"

// Each of these leaves the task done, or waiting for a replay or a run of its `judge`.
void task_start(struct tileref_schedule *schedule, struct task *task);
// Call it once that test has had its say.
void task_go_on(struct tileref_schedule *schedule, struct task *task);
// Call it when that test has said nothing, and may since have been left out or changed its ways.
void task_reconsider(struct tileref_schedule *schedule, struct task *task);
// Call it when a replay has not settled its test. With `outruns`, it may turn to another first.
void task_await_run(struct task *task, bool outruns);

static inline bool task_is_in_second_round(const struct task *task) {
    return task->row->facts.seen.finding == FINDING_ACCEPTED || task->is_early;
}

// Whether the mutant has work left for a diagnosis.
bool task_may_examine(const struct task *task);
// Whether its test is to be run under poison.
bool task_needs_poison(const struct tileref_schedule *schedule, const struct task *task);
