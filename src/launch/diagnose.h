// What a mutant does on one launch that the original does not.
#pragma once

#include "launch/kernel.h"

// Changes no array. With no mutant at the site, it looks only for harm that the original does.
bool launch_diagnose(struct tileref_kernel *kernel, const char *site,
                     const struct tileref_launch *launch, bool any_size, struct diagnosis *found,
                     struct error *error);
