// Seeded random modules that verify. They are not meant to be run.
#pragma once

#include "ir/module.h"

// Uses only what bytecode 13.`version` can hold. The caller owns the module.
struct ir_module *random_module(struct ir_context *context, int version, uint64_t seed);
