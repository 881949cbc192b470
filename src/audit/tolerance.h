// The tolerance window: loose enough for the original, and tight enough for the survivors. Errors
// are fractions of the case's tolerance, so scaling that scales them all alike.
#pragma once

#include "case/case.h"

// A GPU may sum in another order, or use another approximation, so the original's error on the
// interpreter is taken this many times.
#define TOLERANCE_MARGIN 4.0

// The least fraction of the tolerance that a correct kernel needs: room for its worst error, and
// for a few units in the last place of each output.
double tolerance_floor(const struct case_file *file, struct tolerance tolerance,
                       double worst_error);

// The least error at which a tolerance can be put between the floor and a survivor.
double tolerance_threshold(double floor);

// A round fraction well inside the window.
double tolerance_pick(double floor, double smallest_error);
