// Which ops are copies of one op of the source. A front end makes such copies when it unrolls a
// loop or inlines a function, and a fault in the source would be in all of them.
#pragma once

#include "ir/module.h"

// The frame of a location whose code a mutant changes: the innermost that is not a library's.
const struct ir_location *copies_source_frame(const struct ir_location *location);
// Adds the places of the frames from the innermost to that one.
void copies_hash_place(struct hash *hash, const struct ir_location *location);

// For each origin, that of the op's first copy, which may be itself. An op with no debug
// information has no copies. The caller frees them.
int *copies_find(const struct ir_module *module);
