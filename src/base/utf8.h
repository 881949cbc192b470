// Text from users' files, which may hold any bytes.
#pragma once

#include "base/buffer.h"

enum {
    UTF8_REPLACEMENT = 0xfffd,
};

// Reads one character, which must not be the final NUL, and moves past it. A byte that is not part
// of valid UTF-8 reads as UTF8_REPLACEMENT.
uint32_t utf8_next(const char **text);
void utf8_append(struct buffer *buffer, uint32_t character);

// Appends text that is safe on one line of a terminal: control characters, and those that reorder a
// line, are spelt as escapes.
void utf8_append_visible(struct buffer *buffer, const char *text);
