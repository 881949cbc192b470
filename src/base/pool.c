// Fork-join parallelism under one lock. pool_for publishes its loop on a stack and works on it
// itself, while idle threads take iterations from the newest loop. A caller waits only for
// iterations that are already running, so nested loops cannot deadlock.
#include "base/pool.h"

#include "base/heap.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    STACK_SIZE = 16 << 20,
};

struct loop {
    struct loop *older;
    pool_task *task;
    void *context;
    size_t count;
    size_t started;
    size_t ended;
};

struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct loop *open; // loops with iterations left to start, newest first
    bool closing;
    int thread_count;
    pthread_t threads[];
};

// Runs the next iteration of an open loop. The lock is held on entry and on return.
static void step(struct pool *pool, struct loop *loop) {
    size_t index = loop->started++;
    if (loop->started == loop->count) {
        struct loop **link = &pool->open;
        while (*link != loop) {
            link = &(*link)->older;
        }
        *link = loop->older;
    }
    pthread_mutex_unlock(&pool->lock);
    loop->task(loop->context, index);
    pthread_mutex_lock(&pool->lock);
    if (++loop->ended == loop->count) {
        pthread_cond_broadcast(&pool->changed);
    }
}

static void *work(void *context) {
    struct pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->open) {
            step(pool, pool->open);
        } else {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_create(int threads) {
    struct pool *pool = heap_alloc(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    // A machine that refuses more threads still gets the work done with those it gave.
    while (pool->thread_count < threads - 1 &&
           pthread_create(&pool->threads[pool->thread_count], &attributes, work, pool) == 0) {
        pool->thread_count++;
    }
    pthread_attr_destroy(&attributes);
    return pool;
}

void pool_destroy(struct pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void pool_for(struct pool *pool, size_t count, pool_task *task, void *context) {
    if (!pool || count <= 1) {
        for (size_t i = 0; i < count; i++) {
            task(context, i);
        }
        return;
    }
    pthread_mutex_lock(&pool->lock);
    struct loop loop = {.older = pool->open, .task = task, .context = context, .count = count};
    pool->open = &loop;
    pthread_cond_broadcast(&pool->changed);
    while (loop.started < loop.count) {
        step(pool, &loop);
    }
    while (loop.ended < loop.count) {
        pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

int pool_processors(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
