// Whether an input lies in its case's domain. Proofs trust the domain because of these checks.
#pragma once

#include "case/generate/sample.h"

// No error here has a place. This check needs only the sample's case and input, and no sizes.
bool legality_check_params(const struct sample *sample, struct error *error);
// The buffer must have its final data.
bool legality_check_buffer(const struct sample *sample, size_t buffer, struct error *error);
// Whether a launch keeps to what its kernel was specialised for.
bool legality_check_launch(const struct sample *sample, const struct plan_step *step,
                           struct error *error);
