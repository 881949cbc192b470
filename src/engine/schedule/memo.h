// What tests said of mutants, kept on disk so that only what changed runs again. An entry is one
// test's word on one mutant in one round, and is written as soon as it is known. Its key is made of
// the mutant's code and its id, never of its line.
//
// A test that launches other kernels too has a key for each `enum reliance`. An entry goes under
// all that cover what its run relied on, so an edit to one kernel leaves most of another's entries.
#pragma once

#include "engine/schedule/state.h"

// Prepares the judge, given the hashes of what its test depends on, and recalls its first control.
void memo_open_judge(struct tileref_schedule *schedule, struct suite *suite, struct judge *judge,
                     const struct hash test[RELIANCE_COUNT]);
void memo_keep_control(const struct tileref_schedule *schedule, const struct judge *judge,
                       const struct launch_log *log);
// Puts the entries of a test that proved unreliable out of reach.
void memo_forget_test(const struct tileref_schedule *schedule, const char *test);

// Under poison, an edited kernel may hand on other bytes than before, although it does not in the
// ordinary run. So an entry that speaks of poison may wait for its test's vetting: one run with the
// original under poison, which must pass and show the same intake.
static inline bool memo_awaits_vetting(const struct judge *judge) {
    return judge->needs_vetting && !judge->has_intake && !judge->is_vetted;
}

// Call it when the test has passed with the original under poison.
static inline void memo_note_intake(struct judge *judge, uint64_t intake) {
    judge->intake = intake;
    judge->has_intake = true;
}

void memo_record_vetting(const struct tileref_schedule *schedule, struct judge *judge,
                         const struct tileref_result *result, const struct launch_log *log);

// The task's part in the key of the entry for its round.
struct hash memo_key(const struct task *task, const struct judge *judge);
// Keeps what the task's test has just made of its mutant.
void memo_keep(const struct tileref_schedule *schedule, const struct task *task,
               const struct launch_log *examination, enum reliance reliance);
// Adds to the task's observations what its `judge` made of it in this round, if that is known. With
// `only_detection`, an acceptance is passed over.
bool memo_recall(struct tileref_schedule *schedule, struct task *task, bool only_detection);
