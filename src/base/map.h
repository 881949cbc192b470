// A hash table from a word (an address or a hash) to a word. A zeroed map is empty and ready.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map {
    struct map_slot *slots;
    size_t count;
    size_t capacity;
};

void map_put(struct map *map, uint64_t key, uint64_t value);
// `value` may be NULL, and is left alone if the key is absent.
bool map_find(const struct map *map, uint64_t key, uint64_t *value);

// For a map that is used as a set: adds the key, and returns false if it was already there.
bool map_add(struct map *map, uint64_t key);

// The same as map_put and map_find, for pointers. An absent key gives NULL.
void map_put_pointer(struct map *map, const void *key, const void *value);
void *map_pointer(const struct map *map, const void *key);

// Leaves the map empty and ready.
void map_free(struct map *map);
