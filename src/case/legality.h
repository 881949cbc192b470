// Whether an input lies in its case's domain. Proofs trust the domain because of these checks.
#pragma once

#include "case/sample.h"

// The errors of both have no place. This one needs only the sample's file and input.
bool legality_check_params(const struct sample *sample, struct error *error);
// The buffer must have its final data.
bool legality_check_buffer(const struct sample *sample, size_t buffer, struct error *error);
