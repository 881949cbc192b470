// Comparing the text that a kernel printed with the text that it must print.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

// Unless `is_ordered`, the same lines in any order match. A difference is appended to `evidence`.
bool transcript_matches(const char *got, const char *want, bool is_ordered,
                        struct buffer *evidence);
