// A launch, and the GPU that it may run on.
#ifndef TILEREF_LAUNCH_H
#define TILEREF_LAUNCH_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- A GPU, used from this process. A fault ends CUDA for the process, so run mutants in a child.
// Every call leaves the thread's current CUDA context as it found it.

struct tileref_device;

// Cubins are kept under `cache`, which may be NULL. It makes no context before the first launch.
struct tileref_device *tileref_device_open(int ordinal, const char *cache,
                                           struct tileref_error *error);
// Starts CUDA on it, which takes a second or so and is otherwise left to the first launch.
bool tileref_device_prepare(struct tileref_device *device, struct tileref_error *error);
void tileref_device_close(struct tileref_device *device);
// Gives back the GPU memory that a large launch took, which is otherwise kept for the next.
bool tileref_device_trim(struct tileref_device *device, struct tileref_error *error);
// Such as "sm_90".
const char *tileref_device_arch(const struct tileref_device *device);
// Finds the GPU whose memory holds the address. Fails for one that the driver does not know.
bool tileref_device_of(uint64_t address, int *ordinal, struct tileref_error *error);

// ---- A launch, in the calling convention of the kernel's front end.

enum tileref_kind {
    TILEREF_SCALAR,
    TILEREF_ARRAY, // passed as a pointer, sizes and strides; to a Triton kernel, as the pointer
    TILEREF_LIST,  // of the next `value` arguments, which are arrays
};

struct tileref_argument {
    enum tileref_kind kind;
    const char *name;
    const char *type; // as a case file spells it, such as "f32" or "bfloat16"; NULL for a list
    uint64_t value;   // a scalar's bits, an array's address or a list's length

    // Of an array:
    int rank;
    int64_t shape[TILEREF_MAX_RANK];
    int64_t strides[TILEREF_MAX_RANK]; // in elements, and not negative
    // The allocation that it is a view of; a size of 0 stands for the array's own span. A stray
    // write lands here, up to 64 KiB from the array. One that goes further reaches nothing.
    uint64_t allocation;
    uint64_t allocation_size;
    bool is_read_only; // never written, whatever the kernel does
};

struct tileref_launch {
    uint32_t grid[3];
    const struct tileref_argument *arguments;
    size_t argument_count;
    struct tileref_device *device; // whose memory the arrays are in; NULL for the interpreter
};

#ifdef __cplusplus
}
#endif

#endif
