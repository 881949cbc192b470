// What memory holds where nobody has written. Poison differs by storage and by offset, and is a
// NaN in every float format that has one.
#pragma once

#include "numeric/format.h"

// The bytes of a storage from `offset`, which is negative in the band before it.
void poison_fill(enum format format, size_t storage, int64_t offset, uint8_t *bytes, size_t size);
