#include "exec/gpu/resident.h"

#include "base/heap.h"
#include "bytecode/writer.h"

bool resident_open(struct resident *gpu, int ordinal, const char *cache, struct error *error) {
    struct greeting greeting = {0};
    *gpu = (struct resident){0};
    if (!runner_open(&gpu->runner, ordinal, &greeting, error)) {
        return false;
    }
    gpu->description = greeting.description;
    gpu->compiler =
        compiler_open(&(struct cuda_options){cache, .jobs = 1}, &gpu->description, error);
    return gpu->compiler;
}

void resident_close(struct resident *gpu) {
    layout_free(&gpu->layout);
    runner_close(&gpu->runner);
    compiler_close(gpu->compiler);
}

// The original is instrumented too, so that this alone cannot be what fails a test.
bool resident_compile(struct resident *gpu, const struct subject *subject,
                      const struct variant *variant, struct cubin *cubin, struct error *error) {
    const struct ir_module *original = subject->modules.items[0];
    struct compiler_request request = {variant->module ? variant->module : original,
                                       bytecode_default_version(original), subject->opt_level,
                                       INSTRUMENT_FULLY};
    return compiler_compile(gpu->compiler, &request, cubin, error);
}

bool resident_download(struct resident *gpu, struct image *image, struct error *error) {
    struct driver *driver = &gpu->runner.driver;
    bool ok = runner_enter(&gpu->runner, error);
    for (size_t i = 0; ok && i < image->count; i++) {
        struct image_storage *storage = &image->storages[i];
        if (!storage->bytes) {
            storage->bytes = heap_resize(NULL, storage->size, 1);
            storage->is_borrowed = false;
            ok = DRIVER_CALL(driver, download, storage->bytes, storage->device_address,
                             storage->size) ||
                 driver_explain(driver, error);
        }
    }
    runner_leave(&gpu->runner);
    return ok;
}

// Builds on the GPU what layout_place builds on the host, so that no array crosses the bus.
static bool copy_storages(struct resident *gpu, device_address input) {
    struct driver *driver = &gpu->runner.driver;
    const struct layout *layout = &gpu->layout;
    struct image image;
    image_copy(&image, &layout->oracle->workload->initial);
    layout_relocate(layout, gpu->runner.stage.base, false, &image);
    bool ok = DRIVER_CALL(driver, fill, input, STAGE_FILLER, layout->size);
    for (size_t i = 0; ok && i < image.count; i++) {
        const struct image_storage *storage = &image.storages[i];
        const uint8_t *bands = image_guards(&image, i);
        device_address start = input + layout->offsets[i];
        ok = DRIVER_CALL(driver, upload, start - IMAGE_GUARD, bands, IMAGE_GUARD) &&
             DRIVER_CALL(driver, upload, start + storage->size, bands + IMAGE_GUARD, IMAGE_GUARD) &&
             (storage->device_address
                  ? DRIVER_CALL(driver, copy, start, storage->device_address, storage->size)
                  : !storage->size ||
                        DRIVER_CALL(driver, upload, start, storage->bytes, storage->size));
    }
    image_free(&image);
    return ok;
}

bool resident_load(struct resident *gpu, const struct oracle *oracle, struct error *error) {
    struct stage *stage = &gpu->runner.stage;
    layout_free(&gpu->layout);
    layout_create(&gpu->layout, oracle);
    bool ok =
        runner_enter(&gpu->runner, error) &&
        ((stage_clear(stage, gpu->layout.size) && stage_add_input(stage, 0, gpu->layout.size) &&
          copy_storages(gpu, stage->inputs.items[0].address) && stage_seal_input(stage, 0)) ||
         driver_explain(&gpu->runner.driver, error));
    runner_leave(&gpu->runner);
    return ok;
}

static bool perform(struct resident *gpu, const struct gpu_run *run, struct gpu_answer *answer,
                    struct error *error) {
    struct buffer cubin = run->cubins[0]->bytes;
    struct buffer steps = {0};
    gpu_run_write_steps(&gpu->layout, run, &steps);
    answer->reply =
        runner_perform(&gpu->runner, &(struct request){.kind = REQUEST_MODULE}, &cubin, NULL);
    if (answer->reply.status == REPLY_DONE) {
        struct request request = {.kind = run->after ? REQUEST_RUN : REQUEST_RUN_IN_PLACE};
        answer->reply = runner_perform(&gpu->runner, &request, &steps, &answer->pages);
    }
    buffer_free(&steps);
    return answer->reply.status != REPLY_FAILURE ||
           error_set(error, ERROR_MACHINE, "%s", answer->reply.text);
}

bool resident_run(struct resident *gpu, const struct variant *variant, const struct cubin *cubin,
                  uint32_t fuel, struct image *after, struct outcome *outcome,
                  struct error *error) {
    if (cubin->status != CUDA_DONE) {
        return error_set(error, ERROR_MACHINE, "tileiras did not compile it: %s",
                         buffer_string(&cubin->bytes));
    }
    struct gpu_run run = {variant, &cubin, .fuel = fuel, .after = after};
    struct gpu_answer answer = {0};
    bool ok = runner_enter(&gpu->runner, error) && perform(gpu, &run, &answer, error);
    runner_leave(&gpu->runner);
    if (ok && after) {
        layout_fill(&gpu->layout);
    }
    if (ok) {
        *outcome = (after ? gpu_run_conclude : gpu_run_ending)(&gpu->layout, &run, &answer);
    }
    gpu_answer_free(&answer);
    return ok;
}

bool resident_commit(struct resident *gpu, size_t storage, struct error *error) {
    struct driver *driver = &gpu->runner.driver;
    const struct image_storage *home = &gpu->layout.oracle->workload->initial.storages[storage];
    bool ok = runner_enter(&gpu->runner, error) &&
              ((DRIVER_CALL(driver, copy, home->device_address,
                            gpu->runner.stage.base + gpu->layout.offsets[storage], home->size) &&
                driver_wait(driver)) ||
               driver_explain(driver, error));
    runner_leave(&gpu->runner);
    return ok;
}
