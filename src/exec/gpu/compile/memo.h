// What one run has compiled or is compiling, so that cases which share a kernel share the work.
// Threads may use it at once.
#pragma once

#include "exec/gpu/compile/compiler.h"

struct memo;

// It holds up to `limit` bytes of cubins.
struct memo *memo_create(size_t limit);
void memo_destroy(struct memo *memo);

// Waits while another thread has the cubin's key. Then it either fills in the cubin and returns
// true, or gives the key to the caller, who must call memo_release.
bool memo_acquire(struct memo *memo, struct cubin *cubin);

// Keeps a copy, unless the compiler failed or was stopped, or there is no room.
void memo_release(struct memo *memo, const struct cubin *cubin);
