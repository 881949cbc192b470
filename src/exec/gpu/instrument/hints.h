// Hints to tileiras, which do not change what a module means. Some avoid faults of the compiler
// that would undo a mutant's change and make it a false survivor. Others make schemata compile
// sooner. The original is also run without them, so a fault that it meets is still found.
#pragma once

#include "exec/gpu/instrument/instrument.h"

void hints_add(struct ir_module *module, struct instrument_target target, bool is_quick);
