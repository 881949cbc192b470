// Names the loads whose undetermined lanes reach an output.
#pragma once

#include "launch/inspector.h"

// Adds a defect for each of them that the inspector does not have yet.
void undetermined_find(struct inspection *inspection, struct capture *capture,
                       const struct zeroed_run *run);
