// The difference between two texts, line by line.
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

// Appends the hunks of a unified diff, each with `context` unchanged lines around it.
void diff_lines(const char *before, const char *after, int context, struct buffer *hunks);

// A character for each line of such a diff with all its context: ' ', '-' or '+'.
const char *diff_marks(struct arena *arena, const char *before, const char *after);
