// Bytecode in and out of our own code and NVIDIA's tools. Each function fails the test if the step
// does, and the caller owns what it returns.
#pragma once

#include "base/buffer.h"
#include "ir/module.h"

// The file at a path within the checkout.
struct buffer transcript_file(const char *path);
struct ir_module *transcript_read(struct ir_context *context, const struct buffer *bytes);
// With debug information. A version of 0 is the module's own.
struct buffer transcript_write(const struct ir_module *module, int version);

// The text that tileirdisasm gives, debug information included.
struct buffer transcript_disassemble(const struct buffer *bytes);
// Requires tileiras to compile the bytes for sm_90, with line tables, and to report no error.
void transcript_compile(const struct buffer *bytes);

void transcript_assert_same_ops(const struct ir_module *a, const struct ir_module *b);
// Also requires the same producer and debug information. Both must be of one context.
void transcript_assert_same(const struct ir_module *a, const struct ir_module *b);
