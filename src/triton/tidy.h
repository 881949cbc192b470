// Takes out what a translation left and the author never wrote, since that would get mutants.
#pragma once

#include "ir/module.h"

// The module must verify, and each loop must end in its only `continue`.
void tidy_module(struct ir_module *module);
