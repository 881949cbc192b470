#include "base/list.h"

#include "base/heap.h"

#include <string.h>

void *list_reserve(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = count < 4 ? 8 : 2 * count;
    if (!arena) {
        return heap_resize(items, *capacity, size);
    }
    void *grown = arena_alloc(arena, *capacity, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

const void *list_find_named(const void *items, size_t count, size_t size, const char *name) {
    for (size_t i = 0; i < count; i++) {
        const void *item = (const char *)items + i * size;
        const char *own = *(const char *const *)item;
        if (own && strcmp(own, name) == 0) {
            return item;
        }
    }
    return NULL;
}
