// The hash of an op together with all that it depends on. It does not change when values are
// renamed, lines move, or ops that it does not depend on are edited, so it can name a site.
#pragma once

#include "ir/module.h"

// One for each origin of the module. The caller frees them.
struct hash *slice_hashes(const struct ir_module *module);
