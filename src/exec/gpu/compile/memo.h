// What one run has compiled or is compiling, so that subjects which share a kernel share the work.
// Threads may use it at once.
#pragma once

#include "exec/gpu/compile/compiler.h"

struct memo;

// It holds up to `limit` bytes of cubins.
struct memo *memo_create(size_t limit);
void memo_destroy(struct memo *memo);

// Waits while another thread is compiling for the cubin's key. Returns true with the cubin filled
// in, or false if the caller must compile it, and then call memo_release.
bool memo_acquire(struct memo *memo, struct cubin *cubin);

// Keeps a copy, unless the compiler failed or was stopped, or there is no room.
void memo_release(struct memo *memo, const struct cubin *cubin);
