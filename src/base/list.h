// Growable arrays. A zeroed list is empty and ready. Growing moves the items.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

// Appends to a list whose items live in `arena`. `list` is evaluated several times, and the new
// item's expression must not use it.
#define LIST_ADD(arena, list, ...)                                                                 \
    ((list).items =                                                                                \
         list_reserve(arena, (list).items, (list).count, &(list).capacity, sizeof *(list).items),  \
     (list).items[(list).count++] = (__VA_ARGS__))

// The same on the heap: the owner frees `items`.
#define LIST_PUSH(list, ...) LIST_ADD(NULL, list, __VA_ARGS__)

// Declares `item` as a pointer to each item in turn. The list must not grow meanwhile.
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__ (&*(list).items)(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)

// qsort may not be given the NULL of an empty list.
#define LIST_SORT(list, compare)                                                                   \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

typedef LIST(const char *) name_list;

void *list_reserve(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

// The item of a list that has that name, or NULL. Each item starts with its name, or with NULL.
#define LIST_FIND_NAMED(list, name)                                                                \
    list_find_named((list).items, (list).count, sizeof *(list).items, name)
// The same for the rows of an array.
#define ARRAY_FIND_NAMED(array, name) list_find_named(array, COUNT_OF(array), sizeof *(array), name)
const void *list_find_named(const void *items, size_t count, size_t size, const char *name);

static inline bool list_has_name(const name_list *names, const char *name) {
    return LIST_FIND_NAMED(*names, name);
}
