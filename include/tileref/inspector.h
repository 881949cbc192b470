// An inspector: it gathers the defects that launches of unmutated kernels show, each once.
#ifndef TILEREF_INSPECTOR_H
#define TILEREF_INSPECTOR_H

#include "kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tileref_inspector;

// Places are given relative to `root`, which may be NULL. If it is strict, a certain defect keeps
// a summary from being clean.
struct tileref_inspector *tileref_inspector_create(const char *root, bool is_strict);
void tileref_inspector_destroy(struct tileref_inspector *inspector);

// Where a launch comes from.
struct tileref_source {
    const char *function; // its name
    const char *file;     // where it is defined, as its study will say
    int line;
    const char *test; // NULL outside any
};

// As tileref_kernel_run of the original, for a launch with no device.
bool tileref_inspector_run(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_outcome *outcome, struct tileref_error *error);
// Before a launch that the caller makes itself, as on a GPU. It interprets a copy of a launch of up
// to 2 MiB, until a kernel has had 2^28 lanes of work or 64 launches. Of a few larger launches of
// each function, up to 128 MiB, it interprets the blocks at the edges of the grid.
bool tileref_inspector_try(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_error *error);

struct tileref_defect {
    const char *kind; // as reports name it
    const char *file; // with the line and the column, its place
    int line;
    int column;
    const char *message;
    const char *detail;  // of the launch; may be NULL
    const char *variant; // what was changed in the source's test; may be NULL
    bool is_doubted;     // that may not be legal, so the defect is only suspected
    bool is_sampled;
};

// They are numbered in the order in which they were found. The strings are the inspector's.
size_t tileref_inspector_count(const struct tileref_inspector *inspector);
struct tileref_defect tileref_inspector_defect(const struct tileref_inspector *inspector,
                                               size_t index);
// Adds a copy of one that was found in another way, unless its place has one of that kind. With no
// file, its place is the function's. Fails for a kind that does not exist.
bool tileref_inspector_add(struct tileref_inspector *inspector, const struct tileref_source *source,
                           const struct tileref_defect *defect, struct tileref_error *error);

#ifdef __cplusplus
}
#endif

#endif
