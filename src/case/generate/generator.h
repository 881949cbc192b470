// Running a generator. It gives the same bytes on every machine.
#pragma once

#include "case/generate/sample.h"

// Fills the unpacked elements of one of the sample's buffers, whose sizes are known. `is_given` is
// NULL for data; for an answer it receives whether each element has a value. Addresses add to the
// sample's relocations. The error has the generator's place.
bool generator_run(const struct generator *generator, struct sample *sample, size_t buffer,
                   void *elements, bool *is_given, struct error *error);

// For a buffer that an input gives no data: the domain's fixed generator, or one that keeps to the
// domain. It lives in the sample's arena.
const struct generator *generator_default(struct sample *sample, size_t buffer,
                                          struct error *error);
