// A precompiler: threads that compile kernels' mutants into schemata, many to a cubin, while
// the caller does other work. Workers whose device has the same cache find them there. Any thread
// may call these functions.
#ifndef TILEREF_PRECOMPILER_H
#define TILEREF_PRECOMPILER_H

#include "schedule.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tileref_precompiler;

// It compiles for that device, and keeps the cubins under `cache`.
struct tileref_precompiler *tileref_precompiler_open(const struct tileref_device *device,
                                                     const char *cache, int threads,
                                                     struct tileref_error *error);
// Gives up what is under way. Call it before the kernels are closed.
void tileref_precompiler_close(struct tileref_precompiler *precompiler);

// The original is compiled at once. With `speculates` so are all its mutants, unless the cache had
// the original. Otherwise they wait for a schedule.
void tileref_precompiler_add(struct tileref_precompiler *precompiler,
                             const struct tileref_kernel *kernel, bool speculates);
// From now on it compiles only the mutants that the schedule has yet to judge. Call it again now
// and then, and not while another thread uses the schedule.
void tileref_precompiler_follow(struct tileref_precompiler *precompiler,
                                const struct tileref_schedule *schedule);
// Puts that mutant first, and waits up to `seconds` for it, or for the original if `site` is NULL.
// Returns whether it is done with it; what failed is left for the worker to compile.
bool tileref_precompiler_wait(struct tileref_precompiler *precompiler,
                              const struct tileref_kernel *kernel, const char *site,
                              double seconds);

#ifdef __cplusplus
}
#endif

#endif
