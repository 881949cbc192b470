// A GPU that this process uses itself, for launches on arrays that already lie there. Kernels see
// a copy of the arrays, in the layout and on the stage that a worker uses. Each function leaves
// the thread with the CUDA context that it had.
#pragma once

#include "base/map.h"
#include "exec/gpu/device/run.h"
#include "exec/gpu/device/runner.h"
#include "exec/memory/fuel.h"

enum {
    RESIDENT_MODULES = 32, // that stay loaded
    RESIDENT_WINDOW_BYTES = 4 << 20,
};

struct resident {
    struct runner runner;
    struct cuda_description description;
    struct compiler *compiler;
    struct layout layout;                  // of the workload that is loaded
    struct hash modules[RESIDENT_MODULES]; // the key of the cubin that the runner has at each index
    size_t module_loads;
    struct map inputs; // the stage's index for each layout that it has an input of
    uint64_t input;    // the one that is loaded
    void *window;      // for resident_read, which makes it
};

// Cubins are kept under `cache`, which may be NULL. The caller closes it either way.
bool resident_open(struct resident *gpu, int ordinal, const char *cache, struct error *error);
// Makes the context and the stage, which the first run would otherwise do.
bool resident_prepare(struct resident *gpu, struct error *error);
void resident_close(struct resident *gpu);

// Instruments the variant's module and compiles it. The caller frees the cubin's bytes either way.
bool resident_compile(struct compiler *compiler, const struct subject *subject,
                      const struct variant *variant, struct cubin *cubin, struct error *error);

// Waits for the caller's work, and gives each storage that is on the GPU a copy of its bytes.
bool resident_download(struct resident *gpu, struct image *image, struct error *error);

// Waits likewise, and returns a copy of at most RESIDENT_WINDOW_BYTES, or NULL. The copy lasts
// until the next call.
const uint8_t *resident_read(struct resident *gpu, device_address from, size_t size,
                             struct error *error);

// Copies a storage of a run on the interpreter to that address.
bool resident_upload(struct resident *gpu, device_address to, const struct image_storage *storage,
                     struct error *error);

// Waits likewise, and copies the oracle's workload for the runs that follow. It must outlast them.
bool resident_load(struct resident *gpu, const struct oracle *oracle, struct error *error);

// With the run's `after`, which needs a downloaded workload, memory comes back to the host.
// Without, it stays for resident_commit. A cubin with no bytes is taken from the cache. A fault is
// an outcome, and no failure.
bool resident_run(struct resident *gpu, struct gpu_run run, struct outcome *outcome,
                  struct error *error);

// As image_keeps_value says of one storage of the run that was kept.
bool resident_keeps_value(struct resident *gpu, size_t storage, bool *keeps, struct error *error);

// Gives back the memory that a large workload took. The next run needs a new resident_load.
bool resident_trim(struct resident *gpu, struct error *error);

// Copies what the last run left in each wanted storage, or the last that was kept, back to where
// that came from.
bool resident_commit(struct resident *gpu, const bool *is_wanted, bool takes_kept,
                     struct error *error);

// Whether a fault or a failure of the driver has ended CUDA for this process.
static inline bool resident_is_lost(const struct resident *gpu) {
    return gpu->runner.driver.failure != DRIVER_SUCCESS;
}
