// Changes to the words and lines of a text, which often leave it well formed.
#pragma once

#include "base/random.h"

// Changes Tile IR text or a case file in place, and returns its new size. `size` is above 0.
size_t words_mutate(char *text, size_t size, size_t capacity, bool is_kernel,
                    struct random *random);
