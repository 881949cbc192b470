#include "exec/gpu/resident.h"

#include "base/die.h"
#include "base/heap.h"
#include "bytecode/writer.h"

enum {
    MOST_INPUT_BYTES = 128 << 20, // that the stage keeps for launches to come
    MOST_IDLE_CAPACITY = 512 << 20,
};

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

bool resident_prepare(struct resident *gpu, struct error *error) {
    bool ok = runner_resume(&gpu->runner, error) && runner_open_stage(&gpu->runner, error);
    runner_leave(&gpu->runner);
    return ok;
}

void resident_close(struct resident *gpu) {
    if (gpu->window) {
        if (runner_enter(&gpu->runner, &(struct error){0})) {
            DRIVER_CALL(&gpu->runner.driver, host_free, gpu->window);
        }
        runner_leave(&gpu->runner);
    }
    layout_free(&gpu->layout);
    map_free(&gpu->inputs);
    runner_close(&gpu->runner);
    compiler_close(gpu->compiler);
}

// The original is instrumented too, so that this alone cannot be what fails a test.
bool resident_compile(struct compiler *compiler, const struct subject *subject,
                      const struct variant *variant, struct cubin *cubin, struct error *error) {
    const struct ir_module *original = subject->modules.items[0];
    struct compiler_request request = {variant->module ? variant->module : original,
                                       bytecode_default_version(original), subject->opt_level,
                                       .level = INSTRUMENT_FULLY};
    return compiler_compile(compiler, &request, cubin, error);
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

// The window is pinned, so the GPU writes to it directly, and no new page has to be zeroed.
const uint8_t *resident_read(struct resident *gpu, device_address from, size_t size,
                             struct error *error) {
    REQUIRE(size <= RESIDENT_WINDOW_BYTES);
    struct driver *driver = &gpu->runner.driver;
    bool ok = runner_enter(&gpu->runner, error) &&
              (((gpu->window ||
                 DRIVER_CALL(driver, host_alloc, &gpu->window, RESIDENT_WINDOW_BYTES, 0)) &&
                DRIVER_CALL(driver, download, gpu->window, from, size)) ||
               driver_explain(driver, error));
    runner_leave(&gpu->runner);
    return ok ? gpu->window : NULL;
}

bool resident_upload(struct resident *gpu, device_address to, const struct image_storage *storage,
                     struct error *error) {
    struct driver *driver = &gpu->runner.driver;
    bool ok = runner_enter(&gpu->runner, error) &&
              ((DRIVER_CALL(driver, upload, to, storage->bytes, storage->size) &&
                driver_note(driver, "synchronize", driver->synchronize())) ||
               driver_explain(driver, error));
    runner_leave(&gpu->runner);
    return ok;
}

// Builds on the GPU what layout_place builds on the host, so that no array crosses the bus. Every
// copy from the host waits for the GPU, which other workers share, so bands are laid only once.
static bool copy_storages(struct resident *gpu, device_address input, bool has_bands) {
    struct driver *driver = &gpu->runner.driver;
    const struct layout *layout = &gpu->layout;
    struct image image;
    image_copy(&image, &layout->oracle->workload->initial);
    layout_relocate(layout, gpu->runner.stage.base, false, &image);
    bool ok = has_bands || DRIVER_CALL(driver, fill, input, STAGE_FILLER, layout->size);
    for (size_t i = 0; ok && i < image.count; i++) {
        const struct image_storage *storage = &image.storages[i];
        const uint8_t *bands = has_bands ? NULL : image_guards(&image, i);
        device_address start = input + layout->offsets[i];
        ok = (has_bands || (DRIVER_CALL(driver, upload, start - IMAGE_GUARD, bands, IMAGE_GUARD) &&
                            DRIVER_CALL(driver, upload, start + storage->size, bands + IMAGE_GUARD,
                                        IMAGE_GUARD))) &&
             (storage->device_address
                  ? DRIVER_CALL(driver, copy, start, storage->device_address, storage->size)
                  : !storage->size ||
                        DRIVER_CALL(driver, upload, start, storage->bytes, storage->size));
    }
    image_free(&image);
    return ok;
}

// Of all that decides what lies between the storages.
static uint64_t hash_layout(const struct layout *layout) {
    const struct image *image = &layout->oracle->workload->initial;
    struct hash hash = {0};
    for (size_t i = 0; i < image->count; i++) {
        uint64_t fields[] = {layout->offsets[i], image->storages[i].size,
                             image->storages[i].format};
        hash_add_bytes(&hash, fields, sizeof fields);
    }
    return hash.low;
}

static bool add_input(struct resident *gpu, uint64_t layout) {
    struct stage *stage = &gpu->runner.stage;
    size_t size = gpu->layout.size;
    size_t held = size;
    LIST_EACH (input, stage->inputs) {
        held += driver_round(stage->driver, input->size);
    }
    if (held > MOST_INPUT_BYTES || size > stage->capacity) {
        map_free(&gpu->inputs);
        if (!stage_clear(stage, size)) {
            return false;
        }
    }
    gpu->input = stage->inputs.count;
    map_put(&gpu->inputs, layout, gpu->input);
    return stage_add_input(stage, gpu->input, size);
}

bool resident_load(struct resident *gpu, const struct oracle *oracle, struct error *error) {
    struct stage *stage = &gpu->runner.stage;
    layout_free(&gpu->layout);
    layout_create(&gpu->layout, oracle);
    uint64_t layout = hash_layout(&gpu->layout);
    bool is_known = map_find(&gpu->inputs, layout, &gpu->input);
    bool ok = runner_enter(&gpu->runner, error) && runner_open_stage(&gpu->runner, error) &&
              (((is_known || add_input(gpu, layout)) &&
                copy_storages(gpu, stage->inputs.items[gpu->input].address, is_known)) ||
               driver_explain(&gpu->runner.driver, error));
    stage_forget_shown(stage);
    runner_leave(&gpu->runner);
    return ok;
}

static bool is_done(const struct reply *reply, struct error *error) {
    return reply->status != REPLY_FAILURE || error_set(error, ERROR_MACHINE, "%s", reply->text);
}

static bool is_compiled(const struct cubin *cubin, struct error *error) {
    return cubin->status == CUDA_DONE ||
           error_set(error, ERROR_MACHINE, "tileiras did not compile it: %s",
                     buffer_string(&cubin->bytes));
}

// Sets the index at which the runner has the cubin. The one that was loaded longest ago makes way.
static bool load(struct resident *gpu, const struct cubin *cubin, size_t *index,
                 struct error *error) {
    for (*index = 0; *index < RESIDENT_MODULES; ++*index) {
        if (hash_equal(gpu->modules[*index], cubin->key)) {
            return true;
        }
    }
    struct cubin fetched = {.key = cubin->key};
    bool ok = cubin->bytes.size || compiler_fetch(gpu->compiler, &fetched) ||
              error_set(error, ERROR_MACHINE, "its cubin has gone from the cache");
    if (ok) {
        *index = gpu->module_loads++ % RESIDENT_MODULES;
        gpu->modules[*index] = cubin->key;
        struct buffer bytes = cubin->bytes.size ? cubin->bytes : fetched.bytes;
        struct request request = {
            .kind = REQUEST_MODULE, .index = *index, .has_globals = cubin->has_globals};
        struct reply reply = runner_perform(&gpu->runner, &request, &bytes, NULL);
        ok = is_done(&reply, error);
    }
    buffer_free(&fetched.bytes);
    return ok;
}

static bool perform(struct resident *gpu, const struct gpu_run *run, struct gpu_answer *answer,
                    struct error *error) {
    struct buffer steps = {0};
    gpu_run_write_steps(&gpu->layout, run, &steps);
    struct request request = {.kind = run->after ? REQUEST_RUN : REQUEST_RUN_IN_PLACE,
                              .keeps = run->keeps,
                              .element_size = run->difference ? (uint32_t)run->element_size : 0,
                              .index = gpu->input};
    answer->reply = runner_perform(&gpu->runner, &request, &steps, &answer->pages);
    buffer_free(&steps);
    return is_done(&answer->reply, error);
}

bool resident_run(struct resident *gpu, struct gpu_run run, struct outcome *outcome,
                  struct error *error) {
    if (!is_compiled(run.cubins[0], error)) {
        return false;
    }
    struct gpu_answer answer = {0};
    bool ok = runner_resume(&gpu->runner, error) &&
              load(gpu, run.cubins[0], &run.first_module, error) &&
              perform(gpu, &run, &answer, error);
    runner_leave(&gpu->runner);
    if (run.difference) {
        *run.difference =
            (struct image_difference){answer.reply.differs, answer.reply.leaves_unwritten};
        run.after = answer.reply.differs ? run.after : NULL;
    }
    if (ok && run.after && !gpu->layout.bytes) {
        layout_fill(&gpu->layout);
    }
    if (ok) {
        *outcome = (run.after ? gpu_run_conclude : gpu_run_ending)(&gpu->layout, &run, &answer);
    }
    gpu_answer_free(&answer);
    return ok;
}

bool resident_keeps_value(struct resident *gpu, size_t storage, bool *keeps, struct error *error) {
    const struct image_storage *own = &gpu->layout.oracle->workload->initial.storages[storage];
    bool ok = runner_resume(&gpu->runner, error) &&
              (stage_keeps_value(&gpu->runner.stage, gpu->layout.offsets[storage], own->size,
                                 format_size(own->format), keeps) ||
               driver_explain(&gpu->runner.driver, error));
    runner_leave(&gpu->runner);
    return ok;
}

bool resident_trim(struct resident *gpu, struct error *error) {
    if (gpu->runner.stage.capacity <= MOST_IDLE_CAPACITY) {
        return true;
    }
    map_free(&gpu->inputs);
    bool ok = runner_enter(&gpu->runner, error) &&
              (stage_clear(&gpu->runner.stage, 0) || driver_explain(&gpu->runner.driver, error));
    runner_leave(&gpu->runner);
    return ok;
}

bool resident_commit(struct resident *gpu, const bool *is_wanted, bool takes_kept,
                     struct error *error) {
    struct driver *driver = &gpu->runner.driver;
    device_address from = takes_kept ? gpu->runner.stage.kept.address : gpu->runner.stage.base;
    const struct image *home = &gpu->layout.oracle->workload->initial;
    bool is_entered = runner_resume(&gpu->runner, error);
    bool ok = is_entered;
    for (size_t i = 0; ok && i < home->count; i++) {
        ok = !is_wanted[i] || DRIVER_CALL(driver, copy, home->storages[i].device_address,
                                          from + gpu->layout.offsets[i], home->storages[i].size);
    }
    ok = is_entered && ((ok && driver_wait(driver)) || driver_explain(driver, error));
    runner_leave(&gpu->runner);
    return ok;
}
