// A folder of bytes under keys, for caches. Threads and processes may share one folder: an entry
// appears whole or not at all, and one that is damaged reads as absent.
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/hash.h"

// Where the stores lie unless the user says otherwise; NULL with no home folder.
const char *store_default_folder(struct arena *arena);

// Each function below takes the store's folder. NULL is a store that keeps nothing.

// Appends the entry to `bytes`, and marks it as recently used.
bool store_get(const char *folder, struct hash key, struct buffer *bytes);

// Makes the folder if need be. Failing, as on a full disk, leaves the store as it was.
bool store_put(const char *folder, struct hash key, const void *bytes, size_t size,
               struct error *error);

// Removes the least recently used entries until at most `limit` bytes are left, and what killed
// writers left behind. Files that are not the store's own are never touched.
void store_trim(const char *folder, uint64_t limit);
