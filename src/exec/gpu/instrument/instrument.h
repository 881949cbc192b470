// Makes a module safe to launch whatever it computes: no loop runs on, and no assertion traps.
#pragma once

#include "base/error.h"
#include "ir/module.h"

// Whether the module has a loop or an assertion. Any other gets only hints.
bool instrument_is_needed(const struct ir_module *module);

// Where it is needed, gives each entry two more parameters: the fuel, an i32, and the address of a
// `struct status_word`. A loop that can carry no more values is an ERROR_INPUT. After a failure the
// module is only fit to be destroyed.
bool instrument_module(struct ir_module *module, const char *arch, bool is_schema,
                       struct error *error);
