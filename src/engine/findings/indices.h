// Interval arithmetic on a kernel's indices, in one launch. It ignores overflow and the conditions
// of branches, so it serves advice, and never a proof.
#pragma once

#include "subject/plan.h"

// Over all blocks, trips and lanes. Both ends are NaN if nothing is known.
struct index_range {
    double low;
    double high;
};

// Of an integer in the entry that the step launches. A float is known only if it is a parameter or
// a constant.
struct index_range indices_range(const struct plan_step *launch, MlirValue value);
// The one value that it has, or NaN.
double indices_number(const struct plan_step *launch, MlirValue value);
// The most trips that a `for` makes, or NaN.
double indices_trips(const struct plan_step *launch, MlirOperation loop);
