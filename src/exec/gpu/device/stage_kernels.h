// The kernels that work on the stage, as PTX. A test double of the driver knows them by name.
#pragma once

#define STAGE_SWEEP "tileref_sweep"
#define STAGE_COMPARE "tileref_compare"
#define STAGE_FIND_KEPT "tileref_find_kept"

// The parts of one module, and then NULL. C limits the length of a string.
extern const char *const stage_kernels[];
