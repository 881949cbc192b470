// A launch as the text of a case. Every size, stride, scalar and axis of the grid that the kernel
// learns at run time is a param, so no proof depends on the launch.
#pragma once

#include "base/buffer.h"
#include "case/case.h"

#include <tileref/tileref.h>

// The launch must have been captured. The case has one input, which is not meant to run.
struct case_file *outline_load(const struct tileref_kernel_options *options,
                               const struct tileref_launch *launch, struct error *error);

// Appends the keys from `abi` to `domain`. `known`, from outline_load, gives the roles. With
// `keeps_contents` no buffer is an `out`.
void outline_write(const struct case_file *known, const struct tileref_launch *launch,
                   bool keeps_contents, struct buffer *text);

// What the case calls an argument: its own name, if a case can spell that.
const char *outline_name(struct arena *arena, const struct tileref_launch *launch, size_t index);
