// A case's launches written out as the plan of one input.
#pragma once

#include "case/generate/sample.h"

// Fills in the plan of a sample whose sizes are known. The error has no place.
bool schedule_launches(struct sample *sample, struct error *error);
