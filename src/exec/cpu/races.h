// Private to src/exec/cpu. Finds two accesses to one byte, one a write, that nothing orders. As in
// the specification, program order counts for nothing: only tokens order a block's accesses, and
// only an acquire that follows a release orders those of two blocks.
//
// Accesses are the nodes of a graph whose edges are those orderings, and a token is the number of
// a node, or 0. Each byte remembers a few accesses, so a race may be missed but is never made up.
#pragma once

#include "exec/cpu/access.h"

struct races *races_create(void);

// These three take NULL, for a run that does not look for races.
void races_destroy(struct races *races);
// All that came before a launch is ordered before it.
void races_forget(struct races *races);
uint32_t races_next_event(const struct races *races);

// Adds a node for the access, as `access->event`. That is 0 once the finder has given up.
void races_begin(struct access *access);
// Acquires and releases, as the access asks, and then touches the element at that byte offset.
void races_touch_element(struct access *access, struct region *region, size_t offset, bool writes);
// The bytes must lie inside the region.
void races_touch(struct access *access, struct region *region, size_t offset, size_t size,
                 bool writes);
