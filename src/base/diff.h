// The difference between two texts, line by line.
#pragma once

#include "base/buffer.h"

// Appends the hunks of a unified diff, each with `context` unchanged lines around it.
void diff_lines(const char *before, const char *after, int context, struct buffer *hunks);
