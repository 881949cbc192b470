// Makes a module safe to launch whatever it computes: no loop runs on, and no assertion traps.
#pragma once

#include "base/error.h"
#include "ir/module.h"

// Whether the module has a loop or an assertion. Any other gets only hints.
bool tame_is_needed(const struct ir_module *module);

// Where it is needed, gives each entry two more parameters: the fuel, an i32, and the address of a
// `struct alarm`. After a failure the module is only fit to be destroyed.
bool tame_module(struct ir_module *module, const char *arch, bool is_schema, struct error *error);
