// The subject that a launch stands for. Every size, stride, scalar and axis of the grid that the
// kernel learns at run time is a param, so no proof depends on the launch.
#pragma once

#include "base/buffer.h"
#include "subject/subject.h"

#include <tileref/tileref.h>

// Fills an open subject. Each array or list becomes a buffer, in their order. Scalars and the grid
// may be frozen at this launch's values. Sizes and strides may not: one that suits this
// specialisation would break what another assumes.
bool signature_build(struct subject *subject, const struct buffer *kernel,
                     const struct tileref_launch *launch, struct error *error);
