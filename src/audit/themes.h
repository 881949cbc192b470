// The kinds of data that a search tries, as generators in the case file's words.
#pragma once

#include "audit/landmarks.h"

struct theme_setting {
    struct arena *arena;
    const struct case_file *file;
    const struct landmarks *landmarks;
    const struct bindings *params;
};

enum {
    THEME_UNIT, // floats between 0 and 1
};

// The last themes go through the kernel's constants, so how many there are depends on it.
size_t theme_count(const struct landmarks *landmarks);
const char *theme_name(size_t theme);

// A generator within the buffer's domain, such as "{uniform: [-4, 4]}". NULL if the theme does not
// suit the buffer.
const char *theme_generator(const struct theme_setting *setting, size_t index, size_t buffer);

// The shortest text that reads back as that number.
const char *theme_number(struct arena *arena, struct number number);
