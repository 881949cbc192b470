#include "exec/gpu/device/driver.h"

#include "base/list.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t offset;
} symbols[] = {
#define DRIVER_SYMBOL(member, symbol, parameters) {#symbol, offsetof(struct driver, member)},
    DRIVER_FUNCTIONS(DRIVER_SYMBOL)
#undef DRIVER_SYMBOL
};

bool driver_note(struct driver *driver, const char *call, int result) {
    if (result != DRIVER_SUCCESS && driver->failure == DRIVER_SUCCESS) {
        driver->failure = result;
        driver->failed_call = call;
    }
    return result == DRIVER_SUCCESS;
}

// Returns the name of a symbol that the library lacks, or NULL.
static const char *resolve(struct driver *driver, void *library) {
    const char *missing = NULL;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *function = dlsym(library, symbols[i].name);
        memcpy((char *)driver + symbols[i].offset, &function, sizeof function);
        missing = function ? missing : symbols[i].name;
    }
    return missing;
}

bool driver_open(struct driver *driver, struct error *error) {
    *driver = (struct driver){0};
    const char *path = getenv("TILEREF_LIBCUDA");
    void *library = dlopen(path && *path ? path : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return error_set(error, ERROR_MACHINE,
                         "no NVIDIA driver is installed (%s); install release 580 or later",
                         dlerror());
    }
    const char *missing = resolve(driver, library);
    if (driver->get_version && DRIVER_CALL(driver, get_version, &driver->version) &&
        driver->version < DRIVER_OLDEST_VERSION) {
        return error_set(error, ERROR_MACHINE,
                         "the NVIDIA driver is too old: it supports CUDA %d.%d, and Tile IR needs "
                         "13.0; install release 580 or later",
                         driver->version / 1000, driver->version % 1000 / 10);
    }
    if (missing) {
        return error_set(error, ERROR_MACHINE,
                         "the NVIDIA driver has no %s; install release 580 or later", missing);
    }
    if (!DRIVER_CALL(driver, init, 0) && driver->failure == DRIVER_NO_DEVICE) {
        return error_set(
            error, ERROR_MACHINE,
            "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    }
    return driver->failure == DRIVER_SUCCESS || driver_explain(driver, error);
}

static struct driver_allocation allocation_kind(const struct driver *driver) {
    return (struct driver_allocation){
        .type = DRIVER_PINNED, .location_type = DRIVER_ON_DEVICE, .device = driver->device};
}

bool driver_select(struct driver *driver, int ordinal) {
    if (driver->context) {
        return DRIVER_CALL(driver, context_set, driver->context);
    }
    if (!DRIVER_CALL(driver, device_get, &driver->device, ordinal)) {
        return false;
    }
    struct driver_allocation kind = allocation_kind(driver);
    return DRIVER_CALL(driver, context_retain, &driver->context, driver->device) &&
           DRIVER_CALL(driver, context_set, driver->context) &&
           DRIVER_CALL(driver, granularity, &driver->step, &kind, 0);
}

void driver_close(struct driver *driver) {
    if (driver->context) {
        driver->context_release(driver->device);
    }
}

bool driver_locate(device_address address, int *ordinal, struct error *error) {
    struct driver driver;
    if (!driver_open(&driver, error)) {
        return false;
    }
    if (DRIVER_CALL(&driver, pointer_attribute, ordinal, DRIVER_POINTER_ORDINAL, address)) {
        return true;
    }
    return driver.failure == DRIVER_INVALID_VALUE
               ? error_set(error, ERROR_INPUT, "the address 0x%" PRIx64 " is in no GPU's memory",
                           address)
               : driver_explain(&driver, error);
}

bool driver_is_fault(int result) {
    switch (result) {
    case DRIVER_ILLEGAL_ADDRESS:
    case DRIVER_ASSERT:
    case DRIVER_STACK_ERROR:
    case DRIVER_ILLEGAL_INSTRUCTION:
    case DRIVER_MISALIGNED_ADDRESS:
    case DRIVER_INVALID_ADDRESS_SPACE:
    case DRIVER_INVALID_PC:
    case DRIVER_LAUNCH_FAILED:
    case DRIVER_TENSOR_MEMORY_LEAK:
        return true;
    default:
        return false;
    }
}

const char *driver_failure_name(const struct driver *driver) {
    const char *name = NULL;
    driver->error_name(driver->failure, &name);
    return name ? name : "an unknown error";
}

bool driver_explain(const struct driver *driver, struct error *error) {
    return error_set(error, ERROR_MACHINE, "%s: %s (%d) in %s",
                     driver->failure == DRIVER_OUT_OF_MEMORY ? "the GPU is out of memory"
                                                             : "the CUDA driver failed",
                     driver_failure_name(driver), driver->failure, driver->failed_call);
}

bool driver_wait(struct driver *driver) {
    return driver_note(driver, "synchronize", driver->synchronize());
}

bool driver_map(struct driver *driver, const device_address *views, size_t count, size_t size) {
    struct driver_allocation kind = allocation_kind(driver);
    uint64_t handle = 0;
    if (!DRIVER_CALL(driver, create, &handle, size, &kind, 0)) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = DRIVER_CALL(driver, map, views[i], size, 0, handle, 0) &&
             driver_protect(driver, views[i], size, DRIVER_READ_WRITE);
    }
    // The memory now lasts until its last view is unmapped.
    return DRIVER_CALL(driver, release, handle) && ok;
}

bool driver_protect(struct driver *driver, device_address address, size_t size, int protection) {
    struct driver_access access = {DRIVER_ON_DEVICE, driver->device, protection};
    return DRIVER_CALL(driver, set_access, address, size, &access, 1);
}
