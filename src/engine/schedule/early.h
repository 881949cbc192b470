// A mutant may take a hundred times the original's work, as when every block does the whole grid's.
// On the interpreter its largest tests would then take minutes, or end in a timeout that no GPU
// shows. Such a mutant has its second round early, in one small test. If that detects it, it meets
// no more tests, and otherwise it goes on as if nothing had happened.
#pragma once

#include "engine/schedule/state.h"

// For a task that is too slow in the test it awaits. It then awaits a run of another, if it may.
void early_begin(struct task *task);
// Whether these detect the task's mutant, whatever the other tests may say.
bool early_detects(const struct task *task, enum finding finding,
                   const struct diagnosis *diagnosis);
// Call it once that other test has had its say. The task is done, or awaits the first one again.
void early_end(struct tileref_schedule *schedule, struct task *task);
// For a task that its `judge` has detected early, in this run or an earlier one.
void early_conclude(struct tileref_schedule *schedule, struct task *task);
// Harm detects nothing if the original does the same, which any test may yet show. Call this when
// one may have: it starts those tasks anew.
void early_review(struct tileref_schedule *schedule);
