// Hints to tileiras, which do not change what a module means. They steer mutants round faults that
// would undo their change, and so make false survivors, and they make schemata compile sooner. The
// original is also run as it was written, so a fault that it meets is still found.
#pragma once

#include "ir/module.h"

void hints_add(struct ir_module *module, const char *arch, bool is_schema);
