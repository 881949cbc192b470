// A launch saved as a case file.
#pragma once

#include "launch/kernel.h"

// Writes FOLDER/NAME.yaml, and the files that it names.
bool snapshot_write(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                    const char *folder, const char *name, struct error *error);
