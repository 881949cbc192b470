// Threads that share out the iterations of loops.
#pragma once

#include <stddef.h>

struct pool;

typedef void pool_task(void *context, size_t index);

// `threads` counts the caller, so 1 starts none.
struct pool *pool_create(int threads);
void pool_destroy(struct pool *pool);

// Runs task(context, i) for every i below `count`, started in order, and returns when all have
// ended. A task may call this again: idle threads take the newest loop's work first. With a NULL
// pool the caller does it all.
void pool_for(struct pool *pool, size_t count, pool_task *task, void *context);

// The processors that this process may use.
int pool_processors(void);
