// What findings say of a test's launch.
#pragma once

#include "engine/findings/tested.h"
#include "launch/capture.h"

// Adds its grid, its sizes and scalars, and the first values of each array of floats that it reads.
bool arguments_note(struct tested *tested, const struct capture *capture, struct error *error);
