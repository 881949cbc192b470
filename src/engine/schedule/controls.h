// What a run of a test says of one mutant, and which run must follow before that counts.
#pragma once

#include "engine/schedule/state.h"

// Whether some worker is at that step with the test.
bool controls_is_at(const struct tileref_schedule *schedule, const struct judge *judge,
                    enum step step);

// Whether the test needs a control before it is run with a mutant.
bool controls_come_first(const struct tileref_schedule *schedule, const struct judge *judge);

// Whether the test's next control also checks the original for harm.
bool controls_check_original(const struct judge *judge);

// Sets the worker's next step, or clears its `judge` once that test has had its say.
void controls_record(struct tileref_schedule *schedule, struct worker *worker,
                     const struct tileref_result *result, const struct launch_log *log);

// Call it after a test has passed with the original, to learn whether it keeps results.
void controls_count_calls(struct judge *judge, const struct launch_log *log);

// Takes from a log what it says of the original.
void controls_note_original(struct tileref_schedule *schedule, const struct suite *suite,
                            const struct judge *judge, const struct launch_log *log);
