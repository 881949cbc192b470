// Makes an input concrete: works out its sizes and its plan, and generates its data.
#pragma once

#include "case/generate/sample.h"

// Fails if the input is outside the case's domain, or breaks what the kernel was specialised for.
// Runs no code that the case names. The caller frees the sample either way.
bool sample_create(struct sample *sample, const struct case_file *file,
                   const struct case_input *input, struct error *error);

// Checks all of each input but its data, and the limits on all inputs together. It is quick, so
// that a bad last input is refused before any work is done on the first.
bool sample_check_inputs(const struct case_file *file, struct error *error);
