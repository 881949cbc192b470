// The kernels that work on the stage, as PTX. A test double of the driver knows them by name.
#pragma once

#define STAGE_SWEEP "tileref_sweep"
#define STAGE_COMPARE "tileref_compare"

extern const char stage_kernels[];
