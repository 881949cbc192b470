// Steering mutants round faults of tileiras that would undo their change, and so make false
// survivors. The original is also run as it was written, so a fault that it meets is still found.
#pragma once

#include "ir/module.h"

// Only adds hints, which do not change what the module means.
void workaround_apply(struct ir_module *module, const char *arch, bool is_schema);
