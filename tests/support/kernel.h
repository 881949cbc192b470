// Modules for tests. Each is parsed, verified and numbered, or the test fails with the reason. The
// caller owns it.
#pragma once

#include "ir/module.h"

// From a whole file's text, which is called test.mlir.
struct ir_module *kernel_parse(struct ir_context *context, const char *text);

// From one entry, @test, with these parameters and this body. The body starts on line 2.
struct ir_module *kernel_entry(struct ir_context *context, const char *parameters,
                               const char *body);

// From a file of text or bytecode, named from the root of the checkout.
struct ir_module *kernel_load(struct ir_context *context, const char *path);

// The first op of that kind; the test fails if there is none.
MlirOperation kernel_find(const struct ir_module *module, enum ir_opcode opcode);
