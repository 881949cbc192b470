// Names for the characters that an excerpt of a file cannot show: those that are invisible, and
// those that look like one of ASCII.
#pragma once

#include "base/error.h"

#include <stddef.h>

struct character_name {
    char text[64]; // such as "a no-break space (U+00A0)"; empty for visible ASCII and for a space
};

// Of the character that starts at `at`, or of the byte there if that is not UTF-8.
struct character_name character_name(const char *at);

// The first character among these bytes that is invisible or a look-alike, or NULL. The ends of
// lines do not count. A NUL must follow somewhere.
const char *character_find_disguised(const char *text, size_t length);

// Adds the name of that character to the error's message, if there is one and the message lacks it.
// Returns false.
bool character_blame(struct error *error, const char *text, size_t length);
