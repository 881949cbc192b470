// Allocation that cannot fail: the program dies if memory runs out, so callers check sizes that
// come from input against a limit first. Release with free().
#pragma once

#include <stddef.h>

// Zeroed, and never NULL even for a count of 0.
void *heap_alloc(size_t count, size_t size);
void *heap_resize(void *block, size_t count, size_t size);
char *heap_string(const char *text);
char *heap_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
