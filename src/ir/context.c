#include "ir/context.h"

#include "base/arena.h"
#include "base/hash.h"
#include "base/heap.h"
#include "base/map.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct ir_context {
    MlirContext mlir;
    pthread_mutex_t lock; // guards the arena and the map; a completion takes it again
    struct arena arena;
    struct map interned;
};

struct interned {
    size_t size;
    const void *key;
    void *copy;
};

struct ir_context *ir_context_create(void) {
    struct ir_context *context = heap_alloc(1, sizeof *context);
    // Threading makes MLIR lock its own tables. It starts no thread, since no pass is ever run.
    context->mlir = mlirContextCreateWithThreading(true);
    mlirContextSetAllowUnregisteredDialects(context->mlir, true);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&context->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return context;
}

void ir_context_destroy(struct ir_context *context) {
    if (!context) {
        return;
    }
    mlirContextDestroy(context->mlir);
    pthread_mutex_destroy(&context->lock);
    map_free(&context->interned);
    arena_free(&context->arena);
    free(context);
}

MlirContext ir_context_mlir(const struct ir_context *context) {
    return context->mlir;
}

void *ir_context_keep(struct ir_context *context, const void *bytes, size_t size) {
    pthread_mutex_lock(&context->lock);
    void *copy = arena_copy(&context->arena, bytes, size);
    pthread_mutex_unlock(&context->lock);
    return copy;
}

const void *ir_context_intern(struct ir_context *context, const void *bytes, size_t size,
                              ir_completion *complete) {
    pthread_mutex_lock(&context->lock);
    uint64_t slot = hash_bytes(bytes, size).low;
    uint64_t found;
    struct interned *entry = NULL;
    while (!entry && map_find(&context->interned, slot++, &found)) {
        struct interned *known = (struct interned *)(uintptr_t)found;
        entry = known->size == size && memcmp(known->key, bytes, size) == 0 ? known : NULL;
    }
    if (!entry) {
        entry = ARENA_NEW(&context->arena, struct interned, 1);
        entry->size = size;
        entry->key = entry->copy = arena_substring(&context->arena, bytes, size);
        map_put(&context->interned, slot - 1, (uintptr_t)entry);
        if (complete) {
            entry->copy = arena_copy(&context->arena, bytes, size);
            complete(context, entry->copy);
        }
    }
    pthread_mutex_unlock(&context->lock);
    return entry->copy;
}

const char *ir_context_string(struct ir_context *context, const char *text, size_t length) {
    return ir_context_intern(context, length ? text : "", length, NULL);
}
