// From an op's location to a line that a person can open.
#pragma once

#include "case/case.h"
#include "result/result.h"

// `location` may be NULL. Of a call chain this gives the innermost call in the user's own code. It
// lives in the result's arena.
struct place places_find(struct case_result *result, const struct case_file *file,
                         const struct ir_location *location);

// Sets the mutant's place and its callers.
void places_locate_mutant(struct case_result *result, const struct case_file *file,
                          const struct ir_location *location, struct mutant_result *mutant);

struct place places_in_case(struct case_result *result, struct position place);

// Reads the files that the result's places point into.
void places_read_sources(struct case_result *result, const struct case_file *file);
