// A commented case file to start from, for a kernel that has none.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "ir/module.h"

// Appends the file. What could not be inferred has a stand-in, so that the file loads, and a
// comment that starts with "FILL IN". `entry` may be NULL if the module has only one. Nothing is
// run.
bool template_write(const struct ir_module *module, const char *entry, struct buffer *text,
                    struct error *error);
