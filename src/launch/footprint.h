// Which bytes a strided array covers. Where that is hard to tell, the answer is that it may.
#pragma once

#include "launch/capture.h"

// Whether an element lies that many elements' widths after the first.
bool footprint_may_hold(const struct capture_array *array, size_t slot);

bool footprint_may_overlap(const struct capture_array *a, const struct capture_array *b);
