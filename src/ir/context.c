// Descriptions are hash-consed: a context keeps one copy of each, as MLIR keeps one copy of each
// type, location and name. A registered dialect would store a description inside MLIR's object.
// Here a side table leads from the object's address to it.
//
// That table is a mutable global, because the way from a value or an op leads only to MLIR's
// context, which has no room for a pointer of ours. It is a lock-free hash table with chained
// buckets. Slots are never unlinked or freed, so a reader can always follow a chain. A context
// empties its slots before MLIR frees their addresses, so no address has two, and later contexts
// claim them. A chain is therefore only as long as the most that it ever held at once.
#include "ir/context.h"

#include "base/hash.h"
#include "base/heap.h"
#include "base/list.h"
#include "base/map.h"
#include "ir/op.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define BUCKET_BITS 15

struct slot {
    _Atomic(const void *) handle; // NULL while the slot is empty
    const void *description;
    struct slot *next;
};

static _Atomic(struct slot *) buckets[1 << BUCKET_BITS];

struct ir_context {
    MlirContext mlir;
    pthread_mutex_t lock; // guards what follows; a completion takes it again
    struct arena arena;
    struct map interned;
    LIST(struct slot *) slots;
};

struct interned {
    size_t size;
    const void *key;
    ir_completion *complete; // tells a description from a string with the same bytes
    void *copy;
};

// Fibonacci hashing: the top bits of a product with 2^64 / phi.
static _Atomic(struct slot *) *bucket_of(const void *handle) {
    return &buckets[(uintptr_t)handle * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS)];
}

const void *ir_description(const void *handle) {
    const struct slot *slot = *bucket_of(handle);
    while (slot && slot->handle != handle) {
        slot = slot->next;
    }
    return slot ? slot->description : NULL;
}

void ir_context_describe(struct ir_context *context, const void *handle, const void *description) {
    _Atomic(struct slot *) *bucket = bucket_of(handle);
    struct slot *slot = *bucket;
    while (slot && !atomic_compare_exchange_strong(&slot->handle, &(const void *){NULL}, handle)) {
        slot = slot->next;
    }
    if (!slot) {
        slot = heap_alloc(1, sizeof *slot);
        slot->handle = handle;
        while (!atomic_compare_exchange_weak(bucket, &slot->next, slot)) {
            // A failure has put the bucket's first slot in `next`.
        }
    }
    // No other thread asks for this handle before the context's lock is released.
    slot->description = description;
    LIST_ADD(&context->arena, context->slots, slot);
}

struct ir_context *ir_context_create(void) {
    struct ir_context *context = heap_alloc(1, sizeof *context);
    // Threading makes MLIR lock its own tables. It starts no thread, since no pass is ever run.
    context->mlir = mlirContextCreateWithThreading(true);
    mlirContextSetAllowUnregisteredDialects(context->mlir, true);
    context->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    ir_context_describe(context, context->mlir.ptr, context);
    for (const struct ir_op_info *op = ir_op_table; op < ir_op_table + IR_OPCODE_COUNT; op++) {
        ir_context_describe(context, ir_identifier(context, op->name).ptr, op);
    }
    return context;
}

void ir_context_destroy(struct ir_context *context) {
    if (!context) {
        return;
    }
    for (size_t i = 0; i < context->slots.count; i++) {
        context->slots.items[i]->handle = NULL;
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

const void *ir_context_intern(struct ir_context *context, const void *bytes, size_t size,
                              ir_completion *complete) {
    pthread_mutex_lock(&context->lock);
    uint64_t slot = hash_bytes(bytes, size).low;
    uint64_t found;
    struct interned *entry = NULL;
    while (!entry && map_find(&context->interned, slot++, &found)) {
        struct interned *known = (struct interned *)(uintptr_t)found;
        bool is_same = known->complete == complete && known->size == size &&
                       memcmp(known->key, bytes, size) == 0;
        entry = is_same ? known : NULL;
    }
    if (!entry) {
        entry = ARENA_NEW(&context->arena, struct interned, 1);
        *entry = (struct interned){.size = size, .complete = complete};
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
