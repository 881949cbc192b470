// Choosing a tolerance that is loose enough for the original and tight enough to kill survivors.
// Every error here is a fraction of the case's tolerance, so scaling that scales them all alike.
#pragma once

#include "case/case.h"
#include "result/result.h"

// The original's error on the interpreter is multiplied by this, since a GPU may sum in another
// order or use another approximation.
#define TOLERANCE_MARGIN 4.0

// The least fraction of the tolerance that a correct kernel needs: its worst error times the
// margin, and at least one unit in the last place of each output.
double tolerance_floor(const struct case_result *result, struct tolerance tolerance,
                       double worst_error);

// The error that a survivor must exceed for a round number to lie between it and the floor.
double tolerance_threshold(double floor);

// The round number (1, 2 or 5 times a power of ten) nearest to the geometric mean of the two.
double tolerance_pick(double floor, double smallest_error);
