#include "api/gpu.h"

#include "api/failure.h"
#include "base/heap.h"
#include "bytecode/writer.h"
#include "exec/gpu/instrument/assertion.h"
#include "exec/gpu/instrument/tame.h"

#include <stdlib.h>

enum {
    FILLER = 0xff,
    BAND = 1 << 20, // of which only IMAGE_GUARD bytes are looked at
    // A moat is one small allocation, mapped again and again.
    MOAT_PIECE = 32 << 20,
    MOAT_PIECES = 32,
    MOAT = MOAT_PIECE * MOAT_PIECES,
    LEAST_FUEL = 4,
    MOST_FUEL = 1 << 30,
    FUEL_FACTOR = 1024,
};

static bool describe(struct tileref_device *device, struct error *error) {
    struct driver *driver = &device->driver;
    struct cuda_description *description = &device->description;
    int handle = 0;
    int major = 0;
    int minor = 0;
    if (!DRIVER_CALL(driver, device_get, &handle, device->ordinal) ||
        !DRIVER_CALL(driver, device_attribute, &major, DRIVER_CAPABILITY_MAJOR, handle) ||
        !DRIVER_CALL(driver, device_attribute, &minor, DRIVER_CAPABILITY_MINOR, handle) ||
        !DRIVER_CALL(driver, device_name, description->gpu, sizeof description->gpu, handle)) {
        return driver_explain(driver, error);
    }
    snprintf(description->arch, sizeof description->arch, "sm_%d", 10 * major + minor);
    snprintf(description->driver, sizeof description->driver, "CUDA %d.%d", driver->version / 1000,
             driver->version % 1000 / 10);
    return true;
}

struct tileref_device *tileref_device_open(int ordinal, const char *cache,
                                           struct tileref_error *error) {
    struct tileref_device *device = heap_alloc(1, sizeof *device);
    struct error cause = {0};
    device->ordinal = ordinal;
    if (driver_open(&device->driver, &cause) && describe(device, &cause)) {
        struct cuda_options options = {.cache = cache, .jobs = 1};
        device->compiler = compiler_open(&options, device->description.arch, &cause);
    }
    if (failure_export(device->compiler, &cause, error)) {
        return device;
    }
    free(device);
    return NULL;
}

const char *tileref_device_arch(const struct tileref_device *device) {
    return device->description.arch;
}

static device_address stage_of(const struct tileref_device *device) {
    return device->reserved + MOAT;
}

static device_address source_of(const struct tileref_device *device) {
    return stage_of(device) + device->capacity + MOAT;
}

static void list_moat_pieces(const struct tileref_device *device, device_address *pieces) {
    for (size_t i = 0; i < MOAT_PIECES; i++) {
        pieces[i] = device->reserved + i * MOAT_PIECE;
        pieces[MOAT_PIECES + i] = stage_of(device) + device->capacity + i * MOAT_PIECE;
    }
}

static void drop_stage(struct tileref_device *device) {
    struct driver *driver = &device->driver;
    if (device->capacity == 0) {
        return;
    }
    device_address pieces[2 * MOAT_PIECES];
    list_moat_pieces(device, pieces);
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        DRIVER_CALL(driver, unmap, pieces[i], MOAT_PIECE);
    }
    DRIVER_CALL(driver, unmap, stage_of(device), device->capacity);
    DRIVER_CALL(driver, unmap, source_of(device), device->capacity);
    DRIVER_CALL(driver, unreserve, device->reserved, 2 * (MOAT + device->capacity));
    device->capacity = 0;
}

void tileref_device_close(struct tileref_device *device) {
    if (device) {
        drop_stage(device);
        compiler_close(device->compiler);
        free(device);
    }
}

static bool make_room(struct tileref_device *device, size_t size) {
    struct driver *driver = &device->driver;
    if (size <= device->capacity) {
        return true;
    }
    drop_stage(device);
    size_t capacity = driver_round(driver, size + MOAT_PIECE);
    if (!DRIVER_CALL(driver, reserve, &device->reserved, 2 * (MOAT + capacity), 0, 0, 0)) {
        return false;
    }
    device->capacity = capacity;
    device_address pieces[2 * MOAT_PIECES];
    list_moat_pieces(device, pieces);
    return driver_map(driver, pieces, COUNT_OF(pieces), MOAT_PIECE) &&
           driver_map(driver, &(device_address){stage_of(device)}, 1, capacity) &&
           driver_map(driver, &(device_address){source_of(device)}, 1, capacity);
}

static bool copy_storage(struct gpu *gpu, size_t index) {
    struct driver *driver = &gpu->device->driver;
    const struct capture *capture = gpu->capture;
    const struct capture_storage *storage = &capture->storages.items[index];
    device_address copy = source_of(gpu->device) + gpu->offsets[index];
    if (!storage->table) {
        return !storage->size || DRIVER_CALL(driver, copy, copy, storage->address, storage->size);
    }
    uint64_t *words = arena_copy(&gpu->capture->arena, storage->table, storage->size);
    for (size_t i = 0; i < capture->relocations.count; i++) {
        const struct relocation *relocation = &capture->relocations.items[i];
        if (relocation->storage == index) {
            words[relocation->offset / sizeof *words] +=
                stage_of(gpu->device) + gpu->offsets[relocation->target];
        }
    }
    return DRIVER_CALL(driver, upload, copy, words, storage->size);
}

static bool reset_stage(struct gpu *gpu) {
    struct tileref_device *device = gpu->device;
    struct driver *driver = &device->driver;
    return DRIVER_CALL(driver, copy, stage_of(device), source_of(device), gpu->size) &&
           DRIVER_CALL(driver, fill, stage_of(device) + gpu->size, FILLER,
                       device->capacity - gpu->size) &&
           DRIVER_CALL(driver, fill, device->reserved, FILLER, MOAT_PIECE) && driver_wait(driver);
}

bool gpu_open(struct gpu *gpu, struct tileref_device *device, struct tileref_kernel *kernel,
              struct capture *capture, struct error *error) {
    struct driver *driver = &device->driver;
    *gpu = (struct gpu){device, kernel, capture, .size = BAND};
    gpu->offsets = ARENA_NEW(&capture->arena, size_t, capture->storages.count);
    for (size_t i = 0; i < capture->storages.count; i++) {
        gpu->offsets[i] = gpu->size;
        gpu->size += (capture->storages.items[i].size / BAND + 2) * BAND;
    }
    bool ok = driver->failure == DRIVER_SUCCESS && driver_select(driver, device->ordinal) &&
              driver_wait(driver) && make_room(device, gpu->size) &&
              DRIVER_CALL(driver, fill, source_of(device), FILLER, gpu->size);
    for (size_t i = 0; ok && i < capture->storages.count; i++) {
        ok = copy_storage(gpu, i);
    }
    ok = ok &&
         DRIVER_CALL(driver, host_alloc, (void **)&gpu->alarm, sizeof *gpu->alarm,
                     DRIVER_HOST_MAPPED) &&
         DRIVER_CALL(driver, host_address, &gpu->alarm_address, gpu->alarm, 0) && reset_stage(gpu);
    return ok || driver_explain(driver, error);
}

void gpu_close(struct gpu *gpu) {
    if (gpu->alarm) {
        DRIVER_CALL(&gpu->device->driver, host_free, gpu->alarm);
    }
    *gpu = (struct gpu){0};
}

static bool compile(struct gpu *gpu, struct executable *executable, struct error *error) {
    if (executable->device != gpu->device) {
        struct ir_module *module = ir_module_clone(kernel_module(gpu->kernel, executable));
        buffer_free(&executable->cubin.bytes);
        executable->cubin = (struct cubin){0};
        struct compiler_request request = {module, bytecode_default_version(module),
                                           gpu->kernel->file->subject.opt_level, false};
        // The controls are tamed too, so that this alone cannot be what fails a test.
        bool ok = tame_module(module, gpu->device->description.arch, false, error) &&
                  compiler_compile(gpu->device->compiler, &request, &executable->cubin, error);
        ir_module_destroy(module);
        if (!ok) {
            return false;
        }
        executable->device = gpu->device;
    }
    return executable->cubin.status == CUDA_DONE ||
           error_set(error, ERROR_MACHINE, "tileiras did not compile it: %s",
                     buffer_string(&executable->cubin.bytes));
}

// The driver reads as many of a word's low bytes as the parameter has.
static void **pass_arguments(struct gpu *gpu, const struct plan_step *step, uint32_t fuel) {
    size_t count = step->argument_count;
    uint64_t *words = ARENA_NEW(&gpu->capture->arena, uint64_t, count + 2);
    void **pointers = ARENA_NEW(&gpu->capture->arena, void *, count + 2);
    for (size_t i = 0; i < count; i++) {
        const struct plan_argument *argument = &step->arguments[i];
        words[i] = argument->is_pointer ? stage_of(gpu->device) + gpu->offsets[argument->storage] +
                                              (uint64_t)argument->offset
                                        : argument->bits;
    }
    words[count] = fuel;
    words[count + 1] = gpu->alarm_address;
    for (size_t i = 0; i < count + 2; i++) {
        pointers[i] = &words[i];
    }
    return pointers;
}

static void read_alarm(const struct gpu *gpu, const struct executable *executable,
                       struct outcome *outcome) {
    const char *evidence = "";
    outcome->finding = FINDING_ACCEPTED;
    MlirOperation assertion =
        assertion_find(kernel_module(gpu->kernel, executable), gpu->alarm->assertion);
    if (assertion.ptr && !gpu->alarm->out_of_fuel) {
        outcome->finding = FINDING_ASSERT;
        evidence = ir_string(assertion, IR_ATTR_MESSAGE).data;
    } else if (gpu->device->driver.failure != DRIVER_SUCCESS) {
        outcome->finding = FINDING_FAULT;
        evidence = driver_failure_name(&gpu->device->driver);
    } else if (gpu->alarm->out_of_fuel) {
        outcome->finding = FINDING_TIMEOUT;
        evidence = "a loop ran out of fuel";
    }
    snprintf(outcome->evidence.text, sizeof outcome->evidence.text, "%s", evidence);
}

static bool launch(struct gpu *gpu, const struct executable *executable, uint32_t fuel,
                   struct outcome *outcome, struct error *error) {
    struct driver *driver = &gpu->device->driver;
    struct plan_step step = kernel_step(executable, gpu->capture);
    const char *entry = gpu->kernel->file->subject.launches.items[0].entry;
    void *module = NULL;
    void *function = NULL;
    *gpu->alarm = (struct alarm){0};
    if (!reset_stage(gpu) ||
        !DRIVER_CALL(driver, module_load, &module, executable->cubin.bytes.data) ||
        !DRIVER_CALL(driver, module_function, &function, module, entry)) {
        return driver_explain(driver, error);
    }
    bool has_finished =
        !step.grid[0] || !step.grid[1] || !step.grid[2] ||
        (DRIVER_CALL(driver, launch, function, step.grid[0], step.grid[1], step.grid[2], 1, 1, 1, 0,
                     NULL, pass_arguments(gpu, &step, fuel), NULL) &&
         driver_wait(driver));
    read_alarm(gpu, executable, outcome);
    if (!has_finished) {
        return driver_is_fault(driver->failure) || driver_explain(driver, error);
    }
    return DRIVER_CALL(driver, module_unload, module) || driver_explain(driver, error);
}

bool gpu_run(struct gpu *gpu, struct executable *executable, struct outcome *outcome,
             struct error *error) {
    *outcome = (struct outcome){0};
    if (!compile(gpu, executable, error)) {
        return false;
    }
    if (executable->mutant) {
        // Blocks that wait for each other make a different number of trips each time.
        uint64_t fuel = (uint64_t)gpu->fuel * FUEL_FACTOR;
        return launch(gpu, executable, fuel < MOST_FUEL ? (uint32_t)fuel : MOST_FUEL, outcome,
                      error);
    }
    for (uint64_t fuel = LEAST_FUEL; fuel <= MOST_FUEL && !gpu->fuel; fuel *= 4) {
        if (!launch(gpu, executable, (uint32_t)fuel, outcome, error)) {
            return false;
        }
        gpu->fuel = outcome->finding == FINDING_TIMEOUT ? 0 : (uint32_t)fuel;
    }
    return true;
}

bool gpu_commit(struct gpu *gpu, struct error *error) {
    struct driver *driver = &gpu->device->driver;
    bool ok = true;
    for (size_t i = 0; ok && i < gpu->capture->storages.count; i++) {
        const struct capture_storage *storage = &gpu->capture->storages.items[i];
        ok = !storage->size || storage->is_read_only ||
             DRIVER_CALL(driver, copy, storage->address, stage_of(gpu->device) + gpu->offsets[i],
                         storage->size);
    }
    return (ok && driver_wait(driver)) || driver_explain(driver, error);
}

static bool download_storage(struct gpu *gpu, size_t index, struct image_storage *copy) {
    struct driver *driver = &gpu->device->driver;
    const struct capture_storage *storage = &gpu->capture->storages.items[index];
    device_address start = stage_of(gpu->device) + gpu->offsets[index];
    *copy = (struct image_storage){storage->size, .bytes = heap_alloc(storage->size, 1)};
    if (storage->table) {
        memcpy(copy->bytes, storage->table, storage->size);
        return true;
    }
    uint8_t *bands = heap_alloc(2, IMAGE_GUARD);
    bool ok = DRIVER_CALL(driver, download, bands, start - IMAGE_GUARD, IMAGE_GUARD) &&
              DRIVER_CALL(driver, download, bands + IMAGE_GUARD, start + copy->size, IMAGE_GUARD) &&
              (!copy->size || DRIVER_CALL(driver, download, copy->bytes, start, copy->size));
    if (bands[0] == FILLER && memcmp(bands, bands + 1, 2 * IMAGE_GUARD - 1) == 0) {
        free(bands);
    } else {
        copy->guards = bands;
    }
    return ok;
}

bool gpu_download(struct gpu *gpu, struct image *image, struct error *error) {
    *image = (struct image){.count = gpu->capture->storages.count};
    image->storages = heap_alloc(image->count, sizeof *image->storages);
    bool ok = true;
    for (size_t i = 0; ok && i < image->count; i++) {
        ok = download_storage(gpu, i, &image->storages[i]);
    }
    return ok || driver_explain(&gpu->device->driver, error);
}
