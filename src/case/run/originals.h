// The original runs first. Unless every input accepts it, no mutant is judged.
#pragma once

#include "case/run/docket.h"

// Generates the selected inputs and calls the reference on each.
bool baseline_prepare(struct docket *docket, struct error *error);

// Sets the result's baseline, its warnings and the control's verdict.
bool baseline_judge(struct docket *docket, struct error *error);
