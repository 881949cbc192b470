// Whole files and their paths.
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/hash.h"

// Appends the file to `contents`. A file of more than `limit` bytes is refused.
bool file_read(const char *path, size_t limit, struct buffer *contents, struct error *error);

// Writes the file whole or not at all, making its folder if need be. A file that is replaced keeps
// its permissions. Safe against other threads and processes writing the same path.
bool file_write(const char *path, const void *bytes, size_t size, struct error *error);

// The same for a path that the user gave: a link stays a link, and a pipe or a device is written
// to.
bool file_write_through(const char *path, const void *bytes, size_t size, struct error *error);

// The same as hash_bytes of its contents.
bool file_hash(const char *path, struct hash *hash, struct error *error);

bool file_make_folder(const char *path, struct error *error);
bool file_exists(const char *path);
bool file_is_folder(const char *path);
bool file_is_regular(const char *path);

// `name` as seen from `folder`; an absolute name stands as it is.
char *file_join(struct arena *arena, const char *folder, const char *name);
// "." for a bare name.
char *file_folder(struct arena *arena, const char *path);
// Points into `path`.
const char *file_name(const char *path);
// The name without its last extension.
char *file_stem(struct arena *arena, const char *path);
bool file_has_extension(const char *path, const char *extension);

// The path of the running program, or NULL.
char *file_own_program(struct arena *arena);
