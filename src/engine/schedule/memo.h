// What tests said of mutants, kept on disk so that only what changed runs again. An entry is one
// test's word on one mutant in one round, and is written as soon as it is known. Its key is made of
// the mutant's code and its id, never of its line.
#pragma once

#include "engine/schedule/state.h"

// Prepares the judge, given a hash of all that its test depends on, and recalls its first control.
void memo_open_judge(struct tileref_schedule *schedule, struct suite *suite, struct judge *judge,
                     struct hash test);
void memo_keep_control(const struct tileref_schedule *schedule, const struct judge *judge,
                       const struct launch_log *log);
// Puts the entries of a test that proved unreliable out of reach.
void memo_forget_test(const struct tileref_schedule *schedule, const char *test);

// Of the entry for the round that the task is in.
struct hash memo_key(const struct task *task, const struct judge *judge);
// Keeps what the worker's test has just made of its mutant.
void memo_keep(const struct tileref_schedule *schedule, const struct task *task,
               const struct launch_log *examination);
// Adds to the task's observations what the judge made of it in this round, if that is known. With
// `only_kill`, an acceptance is passed over.
bool memo_recall(const struct tileref_schedule *schedule, const struct task *task,
                 const struct judge *judge, bool only_kill);
