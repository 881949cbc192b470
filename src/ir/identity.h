// The value that leaves any other as it is, for the ops that a `reduce` or a `scan` combines with.
#pragma once

#include "ir/op.h"

// Returns false for an op that has none. A sum's is +0, and an extreme's an infinity, although -0
// and a NaN do not pass those unchanged.
bool ir_find_identity(enum ir_opcode opcode, enum format format, bool is_signed, int64_t *bits);
