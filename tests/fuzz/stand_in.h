// A case file for a kernel that has none, made from the parameters of its first entry.
#pragma once

#include "base/buffer.h"
#include "ir/module.h"

// `kernel` is the module's file, as the case names it. `seed` picks the pins, the grid and the
// scalars. Fails if there is no entry, or it takes something that no case can give.
bool stand_in_write(const struct ir_module *module, const char *kernel, struct hash seed,
                    struct buffer *text);
