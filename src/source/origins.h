// The source files that a subject's ops come from.
#pragma once

#include "base/map.h"
#include "subject/place.h"

struct origin_file {
    const char *path; // as place_of gives it; it need not exist
    bool is_module;   // it is the Tile IR text itself
    LIST(int) lines;  // of the ops that are launched, and of the calls that they were inlined into
    LIST(int) idle_lines; // of the ops in entries that the subject does not launch
};

typedef LIST(struct origin_file) origin_files;

// Adds to `files`, which may already hold those of other subjects.
void origins_add(struct arena *arena, const struct subject *subject, origin_files *files);
