#include "exec/gpu/compile/memo.h"

#include "base/heap.h"
#include "base/map.h"

#include <pthread.h>
#include <stdlib.h>

struct entry {
    struct hash key;
    bool is_held;
    enum cuda_status status; // CUDA_PENDING while nothing is kept
    struct buffer bytes;
};

struct memo {
    pthread_mutex_t lock;
    pthread_cond_t released;
    size_t room;
    LIST(struct entry) entries;
    struct map places; // in `entries`, by half of the key
};

struct memo *memo_create(size_t limit) {
    struct memo *memo = heap_alloc(1, sizeof *memo);
    pthread_mutex_init(&memo->lock, NULL);
    pthread_cond_init(&memo->released, NULL);
    memo->room = limit;
    return memo;
}

void memo_destroy(struct memo *memo) {
    for (size_t i = 0; i < memo->entries.count; i++) {
        buffer_free(&memo->entries.items[i].bytes);
    }
    free(memo->entries.items);
    map_free(&memo->places);
    pthread_cond_destroy(&memo->released);
    pthread_mutex_destroy(&memo->lock);
    free(memo);
}

// Adds the entry if it is missing. The pointer lasts as long as the lock is held.
static struct entry *entry_of(struct memo *memo, struct hash key) {
    uint64_t half = key.low;
    for (uint64_t place; map_find(&memo->places, half, &place); half++) {
        if (hash_equal(memo->entries.items[place].key, key)) {
            return &memo->entries.items[place];
        }
    }
    map_put(&memo->places, half, memo->entries.count);
    LIST_PUSH(memo->entries, (struct entry){.key = key});
    return &memo->entries.items[memo->entries.count - 1];
}

bool memo_acquire(struct memo *memo, struct cubin *cubin) {
    pthread_mutex_lock(&memo->lock);
    while (entry_of(memo, cubin->key)->is_held) {
        pthread_cond_wait(&memo->released, &memo->lock);
    }
    struct entry *entry = entry_of(memo, cubin->key);
    bool is_kept = entry->status != CUDA_PENDING;
    if (is_kept) {
        cubin->status = entry->status;
        buffer_append(&cubin->bytes, buffer_string(&entry->bytes), entry->bytes.size);
    }
    entry->is_held = !is_kept;
    pthread_mutex_unlock(&memo->lock);
    return is_kept;
}

void memo_release(struct memo *memo, const struct cubin *cubin) {
    pthread_mutex_lock(&memo->lock);
    struct entry *entry = entry_of(memo, cubin->key);
    if (cubin->status != CUDA_PENDING && cubin->status != CUDA_FAILED &&
        cubin->bytes.size < memo->room) {
        memo->room -= cubin->bytes.size;
        entry->status = cubin->status;
        buffer_append(&entry->bytes, buffer_string(&cubin->bytes), cubin->bytes.size);
    }
    entry->is_held = false;
    pthread_cond_broadcast(&memo->released);
    pthread_mutex_unlock(&memo->lock);
}
