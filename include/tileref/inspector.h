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
// Before a launch that the caller makes itself, as on a GPU. It interprets a copy, and passes over
// a launch of more than 2 MiB, and all of a kernel's after 2^28 lanes of work or 64 launches.
bool tileref_inspector_try(struct tileref_inspector *inspector, struct tileref_kernel *kernel,
                           const struct tileref_launch *launch, const struct tileref_source *source,
                           struct tileref_error *error);

#ifdef __cplusplus
}
#endif

#endif
