// The rules of the Tile IR specification: types, shapes, attributes, dominance and terminators.
#pragma once

#include "base/error.h"
#include "ir/module.h"

// The error is at the first op that breaks a rule. Code that takes a module may assume that it
// verifies.
bool ir_verify(const struct ir_module *module, struct error *error);

// Refuses a valid module that the executors, which have one device, cannot run.
bool ir_verify_runnable(const struct ir_module *module, struct error *error);
