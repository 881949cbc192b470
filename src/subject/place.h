// From an op's location to a line that a person can open.
#pragma once

#include "subject/subject.h"

// Lines and columns count from 1, and are 0 where unknown.
struct place {
    const char *file;
    int line;
    int column;
};

// By file, line and column, for qsort.
int place_compare(struct place a, struct place b);

// The place of that frame. With no location it is the subject's file.
struct place place_of(struct arena *arena, const struct subject *subject,
                      const struct ir_location *location);

// The rest of a path that lies under `root`, or else all of it. Either may be NULL.
const char *place_shorten(const char *path, const char *root);

// The text of a source file, without its byte order mark. NULL if it cannot be read or is not text.
const char *place_read_source(struct arena *arena, const char *path);
// The same, and it gives the hash of the file's bytes.
const char *place_read_hashed_source(struct arena *arena, const char *path, struct hash *hash);
// Where that line starts in `source`, or NULL.
const char *place_line(const char *source, int line);
