// The source lines that a result points to.
#pragma once

#include "result/result.h"

// Sets the mutant's place and its callers.
void places_locate_mutant(struct case_result *result, const struct subject *subject,
                          const struct ir_location *location, struct mutant_result *mutant);

// Reads the files that the result's places point into.
void places_read_sources(struct case_result *result, const struct subject *subject);
// The same for one more place.
void places_read_source(struct case_result *result, const struct subject *subject,
                        struct place place);
