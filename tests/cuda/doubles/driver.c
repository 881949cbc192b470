// A double of libcuda. Device memory is host memory, mapped and protected as the real driver would,
// and an error in a kernel is reported late and then for ever.
#include "exec/gpu/device/stage.h"
#include "exec/gpu/device/stage_kernels.h"
#include "exec/memory/image.h"
#include "tests/cuda/doubles/device.h"
#include "tests/cuda/doubles/script.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>

#define DECLARE(member, symbol, parameters) int symbol parameters;
DRIVER_FUNCTIONS(DECLARE)

// The driver's functions take many arguments that a double has no use for.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

enum {
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    GUARD_PIECE = 32 << 20, // as in stage.c
    STEP = 2 << 20,
    MOST_GPUS = 8,
};

static struct {
    int broken; // the result of the kernel that went wrong
    device_address stage;
    size_t stage_size;
    void *mailbox;
    // The latest other block. After a failure the tool calls nothing, so the context keeps it.
    void *pinned;
    struct device_module *module; // of the function that was last asked for
    char entry[1024];
} state;

// A context is the address of its count of users.
static int contexts[MOST_GPUS];
static _Thread_local int *current;

// The memory that a test says is on the second GPU.
static struct device_range on_second_gpu;

// Stand for the module of the stage's kernels, and for each of them.
static char stage_handle;
static char sweep_handle;
static char compare_handle;
static char find_kept_handle;

static void *host(device_address address) {
    return (void *)(uintptr_t)address;
}

// What a call that needs a context returns.
static int status(void) {
    return current && *current ? state.broken : INVALID_CONTEXT;
}

void double_move_to_second_gpu(void *start, size_t size);
void double_move_to_second_gpu(void *start, size_t size) {
    on_second_gpu = (struct device_range){start, size};
}

int cuDriverGetVersion(int *version) {
    *version = script_wants("old-driver") ? 12040 : 13000;
    return DRIVER_SUCCESS;
}

// A parent hears of a traced child's death only from the tracer. This one lets go once the parent
// has ended, so to the parent the worker is as one that no signal ends.
static void become_unkillable(void) {
    pid_t worker = getpid();
    pid_t parent = getppid();
    int ready[2];
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    if (pipe(ready) != 0) {
        abort();
    }
    if (fork() == 0) {
        setsid();
        script_log(ptrace(PTRACE_SEIZE, worker, NULL, NULL) == 0 ? "held" : "not-held", worker);
        closefrom(0);
        for (int second = 0; second < 60 && kill(parent, 0) == 0; second++) {
            sleep(1);
        }
        _exit(0);
    }
    close(ready[1]);
    char unused;
    while (read(ready[0], &unused, 1) > 0) {
    }
    close(ready[0]);
}

int cuInit(unsigned flags) {
    script_log("worker", getpid());
    if (script_wants("unkillable")) {
        become_unkillable();
    }
    return script_number("DOUBLE_GPUS", 1) > 0 ? DRIVER_SUCCESS : DRIVER_NO_DEVICE;
}

int cuGetErrorName(int result, const char **name) {
    *name = result == DRIVER_OUT_OF_MEMORY     ? "CUDA_ERROR_OUT_OF_MEMORY"
            : result == DRIVER_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                               : NULL;
    return DRIVER_SUCCESS;
}

int cuDeviceGetCount(int *count) {
    *count = (int)script_number("DOUBLE_GPUS", 1);
    return DRIVER_SUCCESS;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return DRIVER_SUCCESS;
}

int cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "Test double");
    return DRIVER_SUCCESS;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == DRIVER_CAPABILITY_MINOR ? 0 : script_wants("old-gpu") ? 7 : 9;
    return DRIVER_SUCCESS;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    contexts[device]++;
    *context = &contexts[device];
    return DRIVER_SUCCESS;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    contexts[device]--;
    return DRIVER_SUCCESS;
}

int cuCtxGetCurrent(void **context) {
    *context = current;
    return DRIVER_SUCCESS;
}

int cuCtxSetCurrent(void *context) {
    current = context;
    return DRIVER_SUCCESS;
}

int cuCtxSynchronize(void) {
    return status();
}

int cuModuleLoadData(void **module, const void *image) {
    if (memcmp(image, ".version", strlen(".version")) == 0) {
        *module = &stage_handle;
        return DRIVER_SUCCESS;
    }
    if (script_wants("out-of-memory")) {
        return DRIVER_OUT_OF_MEMORY;
    }
    *module = device_load(image);
    return *module ? status() : INVALID_IMAGE;
}

int cuModuleUnload(void *module) {
    device_unload(module);
    return status();
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
    *function = module;
    if (module == &stage_handle) {
        *function = strcmp(name, STAGE_SWEEP) == 0       ? &sweep_handle
                    : strcmp(name, STAGE_COMPARE) == 0   ? &compare_handle
                    : strcmp(name, STAGE_FIND_KEPT) == 0 ? &find_kept_handle
                                                         : NULL;
        return *function ? DRIVER_SUCCESS : NOT_FOUND;
    }
    state.module = module;
    snprintf(state.entry, sizeof state.entry, "%s", name);
    return device_has_entry(module, name) ? status() : NOT_FOUND;
}

// Only the pages that a kernel can reach here are looked at: a band's width past the input, and
// the end of the guard region, which is what lies before the stage.
static void sweep(size_t pages, void **arguments) {
    uint8_t *words[4];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        words[i] = host(*(device_address *)arguments[i]);
    }
    size_t count = *(uint64_t *)arguments[4];
    size_t band = IMAGE_GUARD / PROTOCOL_PAGE;
    uint8_t filler[PROTOCOL_PAGE];
    memset(filler, STAGE_FILLER, sizeof filler);
    for (size_t page = 0; page < pages; page++) {
        size_t at = page * PROTOCOL_PAGE;
        const uint8_t *wanted = page < count ? words[1] + at : filler;
        if ((page < count + band || page >= pages - band) &&
            memcmp(words[0] + at, wanted, PROTOCOL_PAGE) != 0) {
            if (page < count) {
                memcpy(words[2] + at, words[0] + at, PROTOCOL_PAGE);
            }
            memcpy(words[0] + at, wanted, PROTOCOL_PAGE);
            words[3][page < count ? page : count] = 1;
        }
    }
}

// As the sweep does, it passes over the filler that no kernel of this double can reach.
static void compare(void **arguments) {
    uint8_t *words[4];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        words[i] = host(*(device_address *)arguments[i]);
    }
    size_t used = *(uint64_t *)arguments[4];
    size_t size = *(uint64_t *)arguments[5];
    size_t width = 8 / (size_t)__builtin_popcountll(*(uint64_t *)arguments[6]);
    words[3][0] = memcmp(words[0], words[2], used) != 0;
    for (size_t at = 0; words[3][0] && at < used; at += width) {
        words[3][1] |= memcmp(words[0] + at, words[2] + at, width) != 0 &&
                       memcmp(words[0] + at, words[1] + at, width) == 0;
    }
    for (size_t i = 0; i < IMAGE_GUARD; i++) {
        words[3][0] |= words[0][used + i] != STAGE_FILLER || words[0][size - 1 - i] != STAGE_FILLER;
    }
}

static void find_kept(void **arguments) {
    const uint8_t *got = host(*(device_address *)arguments[0]);
    const uint8_t *start = host(*(device_address *)arguments[1]);
    uint8_t *flag = host(*(device_address *)arguments[2]);
    size_t width = *(uint64_t *)arguments[4];
    for (size_t at = 0; at < *(uint64_t *)arguments[3] * width; at += width) {
        *flag |= memcmp(got + at, start + at, width) == 0 &&
                 memcmp(got + at, &(uint64_t){0}, width) != 0;
    }
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **arguments, void **extra) {
    if (status()) {
        return status();
    }
    if (function == &compare_handle || function == &find_kept_handle) {
        (function == &compare_handle ? compare : find_kept)(arguments);
        return DRIVER_SUCCESS;
    }
    if (function == &sweep_handle) {
        sweep(grid_x, arguments);
        return DRIVER_SUCCESS;
    }
    if (!grid_x || !grid_y || !grid_z || block_x * block_y * block_z != 1 || shared_bytes) {
        return DRIVER_INVALID_VALUE;
    }
    script_log("launch", current - contexts);
    if (script_wants("killed")) {
        raise(SIGKILL);
    }
    if (script_wants("glitch")) {
        state.broken = (int)script_number("DOUBLE_ERROR", DRIVER_LAUNCH_FAILED);
        return DRIVER_SUCCESS;
    }
    if (script_wants("stuck")) {
        pause();
    }
    state.broken =
        device_launch(state.module, state.entry, (unsigned[]){grid_x, grid_y, grid_z}, arguments,
                      (struct device_range){host(state.stage), state.stage_size},
                      (struct device_range){state.mailbox, sizeof(struct status_word)});
    if (state.broken) {
        script_log("trap", state.broken);
    }
    return DRIVER_SUCCESS;
}

int cuPointerGetAttribute(void *value, int attribute, device_address at) {
    *(int *)value = at - (uintptr_t)on_second_gpu.start < on_second_gpu.size;
    return attribute == DRIVER_POINTER_ORDINAL && at >= PROTOCOL_PAGE ? DRIVER_SUCCESS
                                                                      : DRIVER_INVALID_VALUE;
}

int cuMemGetAllocationGranularity(size_t *size, const struct driver_allocation *kind, int option) {
    *size = STEP;
    return DRIVER_SUCCESS;
}

static int result_of(bool ok) {
    return ok ? status() : DRIVER_INVALID_VALUE;
}

int cuMemAddressReserve(device_address *address, size_t size, size_t alignment,
                        device_address wanted, uint64_t flags) {
    void *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    *address = (uintptr_t)start;
    return result_of(start != MAP_FAILED && size % STEP == 0);
}

int cuMemAddressFree(device_address address, size_t size) {
    return result_of(munmap(host(address), size) == 0);
}

int cuMemCreate(uint64_t *handle, size_t size, const struct driver_allocation *kind,
                uint64_t flags) {
    int file = memfd_create("device", MFD_CLOEXEC);
    *handle = (uint64_t)file;
    return result_of(file >= 0 && size % STEP == 0 && ftruncate(file, (off_t)size) == 0);
}

int cuMemRelease(uint64_t handle) {
    return result_of(close((int)handle) == 0);
}

int cuMemMap(device_address address, size_t size, size_t offset, uint64_t handle, uint64_t flags) {
    return result_of(mmap(host(address), size, PROT_NONE, MAP_SHARED | MAP_FIXED, (int)handle, 0) !=
                     MAP_FAILED);
}

int cuMemUnmap(device_address address, size_t size) {
    return result_of(mmap(host(address), size, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
                          0) != MAP_FAILED);
}

int cuMemSetAccess(device_address address, size_t size, const struct driver_access *access,
                   size_t count) {
    int protection = access->protection == DRIVER_READ ? PROT_READ : PROT_READ | PROT_WRITE;
    return result_of(mprotect(host(address), size, protection) == 0);
}

int cuMemHostAlloc(void **block, size_t size, unsigned flags) {
    *block = malloc(size);
    // A new stage starts with its status word.
    if (size == sizeof(struct status_word)) {
        state.mailbox = *block;
        state.stage = 0;
    } else {
        state.pinned = *block;
    }
    return result_of(*block != NULL);
}

int cuMemFreeHost(void *block) {
    free(block);
    return status();
}

int cuMemHostGetDevicePointer_v2(device_address *address, void *block, unsigned flags) {
    *address = (uintptr_t)block;
    return status();
}

int cuMemcpyHtoD_v2(device_address to, const void *from, size_t size) {
    script_log("upload", (long)size);
    memcpy(host(to), from, size);
    return status();
}

int cuMemcpyDtoH_v2(void *to, device_address from, size_t size) {
    memcpy(to, host(from), size);
    return status();
}

// A copy to the stage puts an input on it, and so says how much of it is in use.
int cuMemcpyDtoD_v2(device_address to, device_address from, size_t size) {
    if (to == state.stage) {
        state.stage_size = size;
    }
    memcpy(host(to), host(from), size);
    return status();
}

// A new stage is filled first, which says where it is. That fill ends in a piece of the guard
// region, of which `sweep` reads only the two ends. To touch the rest would slow every worker's
// start.
int cuMemsetD8_v2(device_address to, unsigned char byte, size_t size) {
    size_t unread = !state.stage && size > GUARD_PIECE ? GUARD_PIECE - 2 * IMAGE_GUARD : 0;
    size_t tail = unread ? IMAGE_GUARD : 0;
    state.stage = state.stage ? state.stage : to;
    memset(host(to), byte, size - unread - tail);
    memset(host(to + size - tail), byte, tail);
    return status();
}
// NOLINTEND(misc-unused-parameters)
