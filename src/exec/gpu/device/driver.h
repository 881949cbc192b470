// The part of the CUDA Driver API that a runner uses, declared here so that no toolkit is needed.
// Only a process that can be replaced may run mutants: a fault on the device ends a CUDA process
// for good.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef uint64_t device_address;

enum {
    DRIVER_OLDEST_VERSION = 13000, // as cuDriverGetVersion counts: 1000 * major + 10 * minor
};

enum driver_result {
    DRIVER_SUCCESS = 0,
    DRIVER_INVALID_VALUE = 1,
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_NO_DEVICE = 100,
    DRIVER_ILLEGAL_ADDRESS = 700,
    DRIVER_ASSERT = 710,
    DRIVER_STACK_ERROR = 714,
    DRIVER_ILLEGAL_INSTRUCTION = 715,
    DRIVER_MISALIGNED_ADDRESS = 716,
    DRIVER_INVALID_ADDRESS_SPACE = 717,
    DRIVER_INVALID_PC = 718,
    DRIVER_LAUNCH_FAILED = 719,
    DRIVER_TENSOR_MEMORY_LEAK = 721,
};

enum {
    DRIVER_CAPABILITY_MAJOR = 75,
    DRIVER_CAPABILITY_MINOR = 76,
    DRIVER_POINTER_ORDINAL = 9,
    DRIVER_HOST_MAPPED = 2,
    DRIVER_PINNED = 1,
    DRIVER_ON_DEVICE = 1,
    DRIVER_READ = 1,
    DRIVER_READ_WRITE = 3,
};

// CUmemAllocationProp
struct driver_allocation {
    int type;
    int handle_types;
    int location_type;
    int device;
    void *windows_metadata;
    unsigned char flags[8];
};

// CUmemAccessDesc
struct driver_access {
    int location_type;
    int device;
    int protection;
};

// X(member, versioned symbol, parameters). Each returns a CUresult.
// clang-format off
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(get_version, cuDriverGetVersion, (int *version))                                             \
    X(init, cuInit, (unsigned flags))                                                              \
    X(error_name, cuGetErrorName, (int result, const char **name))                                 \
    X(device_count, cuDeviceGetCount, (int *count))                                                \
    X(device_get, cuDeviceGet, (int *device, int ordinal))                                         \
    X(device_name, cuDeviceGetName, (char *name, int size, int device))                            \
    X(device_attribute, cuDeviceGetAttribute, (int *value, int attribute, int device))             \
    X(context_retain, cuDevicePrimaryCtxRetain, (void **context, int device))                      \
    X(context_release, cuDevicePrimaryCtxRelease_v2, (int device))                                 \
    X(context_get, cuCtxGetCurrent, (void **context))                                              \
    X(context_set, cuCtxSetCurrent, (void *context))                                               \
    X(synchronize, cuCtxSynchronize, (void))                                                       \
    X(module_load, cuModuleLoadData, (void **module, const void *image))                           \
    X(module_unload, cuModuleUnload, (void *module))                                               \
    X(module_function, cuModuleGetFunction, (void **function, void *module, const char *name))     \
    X(launch, cuLaunchKernel,                                                                      \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,        \
       unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **arguments,  \
       void **extra))                                                                              \
    X(pointer_attribute, cuPointerGetAttribute, (void *value, int attribute, device_address at))   \
    X(granularity, cuMemGetAllocationGranularity,                                                  \
      (size_t *size, const struct driver_allocation *kind, int option))                            \
    X(reserve, cuMemAddressReserve,                                                                \
      (device_address *address, size_t size, size_t alignment, device_address wanted,              \
       uint64_t flags))                                                                            \
    X(unreserve, cuMemAddressFree, (device_address address, size_t size))                          \
    X(create, cuMemCreate,                                                                         \
      (uint64_t *handle, size_t size, const struct driver_allocation *kind, uint64_t flags))       \
    X(release, cuMemRelease, (uint64_t handle))                                                    \
    X(map, cuMemMap,                                                                               \
      (device_address address, size_t size, size_t offset, uint64_t handle, uint64_t flags))       \
    X(unmap, cuMemUnmap, (device_address address, size_t size))                                    \
    X(set_access, cuMemSetAccess,                                                                  \
      (device_address address, size_t size, const struct driver_access *access, size_t count))     \
    X(host_alloc, cuMemHostAlloc, (void **block, size_t size, unsigned flags))                     \
    X(host_free, cuMemFreeHost, (void *block))                                                     \
    X(host_address, cuMemHostGetDevicePointer_v2,                                                  \
      (device_address *address, void *block, unsigned flags))                                      \
    X(upload, cuMemcpyHtoD_v2, (device_address to, const void *from, size_t size))                 \
    X(download, cuMemcpyDtoH_v2, (void *to, device_address from, size_t size))                     \
    X(copy, cuMemcpyDtoD_v2, (device_address to, device_address from, size_t size))                \
    X(fill, cuMemsetD8_v2, (device_address to, unsigned char byte, size_t size))
// clang-format on

struct driver {
#define DRIVER_MEMBER(member, symbol, parameters) int(*member) parameters; // NOLINT
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
#undef DRIVER_MEMBER
    int version;
    int device;
    void *context; // the device's primary one; NULL until it is first selected
    size_t step;   // that mapped memory comes in
    // The first call that failed. Nothing that follows it can be trusted.
    int failure;
    const char *failed_call;
};

// Calls the driver and says whether that worked.
#define DRIVER_CALL(driver, member, ...) driver_note(driver, #member, (driver)->member(__VA_ARGS__))
bool driver_note(struct driver *driver, const char *call, int result);

// Opens $TILEREF_LIBCUDA, else libcuda.so.1. The library stays until the process ends.
bool driver_open(struct driver *driver, struct error *error);
// Makes that GPU's context current on this thread. A driver only ever selects one GPU.
bool driver_select(struct driver *driver, int ordinal);
// Gives up that context, if there is one.
void driver_close(struct driver *driver);

// Opens the driver and asks which GPU holds the address. It needs no context.
bool driver_locate(device_address address, int *ordinal, struct error *error);

// Such as "CUDA_ERROR_OUT_OF_MEMORY".
const char *driver_failure_name(const struct driver *driver);
// Describes the failure as an ERROR_MACHINE, and returns false.
bool driver_explain(const struct driver *driver, struct error *error);

// Whether a result says that a kernel went wrong. The other errors that end a context are the
// machine's: bad memory or links (214, 220, 226), a display's watchdog (702), MPS (810) and an
// external device (911).
bool driver_is_fault(int result);

// Waits for all the work that was started.
bool driver_wait(struct driver *driver);

// Maps a new allocation, to read and write, at each of these reserved addresses.
bool driver_map(struct driver *driver, const device_address *views, size_t count, size_t size);
bool driver_protect(struct driver *driver, device_address address, size_t size, int protection);

// The next size above that can be mapped.
static inline size_t driver_round(const struct driver *driver, size_t size) {
    return (size / driver->step + 1) * driver->step;
}
