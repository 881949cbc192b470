// Open addressing with linear probing. The capacity is a power of two, and at most half is used.
#include "base/map.h"

#include "base/hash.h"
#include "base/heap.h"

#include <stdlib.h>

struct map_slot {
    uint64_t key;
    uint64_t value;
    bool used;
};

static struct map_slot *probe(const struct map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t index = hash_mix(key) & mask;
    while (map->slots[index].used && map->slots[index].key != key) {
        index = (index + 1) & mask;
    }
    return &map->slots[index];
}

static void grow(struct map *map) {
    struct map grown = {.count = map->count, .capacity = map->capacity ? 4 * map->capacity : 64};
    grown.slots = heap_alloc(grown.capacity, sizeof *grown.slots);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].used) {
            *probe(&grown, map->slots[i].key) = map->slots[i];
        }
    }
    free(map->slots);
    *map = grown;
}

void map_put(struct map *map, uint64_t key, uint64_t value) {
    if (2 * map->count >= map->capacity) {
        grow(map);
    }
    struct map_slot *slot = probe(map, key);
    map->count += !slot->used;
    *slot = (struct map_slot){key, value, true};
}

bool map_find(const struct map *map, uint64_t key, uint64_t *value) {
    const struct map_slot *slot = map->count ? probe(map, key) : NULL;
    if (!slot || !slot->used) {
        return false;
    }
    if (value) {
        *value = slot->value;
    }
    return true;
}

bool map_add(struct map *map, uint64_t key) {
    size_t before = map->count;
    map_put(map, key, 0);
    return map->count > before;
}

void map_put_pointer(struct map *map, const void *key, const void *value) {
    map_put(map, (uintptr_t)key, (uintptr_t)value);
}

void *map_pointer(const struct map *map, const void *key) {
    uint64_t value = 0;
    map_find(map, (uintptr_t)key, &value);
    return (void *)(uintptr_t)value;
}

void map_free(struct map *map) {
    free(map->slots);
    *map = (struct map){0};
}
