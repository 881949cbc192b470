#include "launch/run.h"

#include "base/heap.h"

#include <stdio.h>
#include <stdlib.h>

struct cpu_request launch_request(const struct tileref_kernel *kernel) {
    return (struct cpu_request){.fuel = FUEL_ORIGINAL, .work = kernel->work, .foresees = true};
}

// Most mutants finish on the least fuel, and then the original need not run.
bool launch_interpret(struct tileref_kernel *kernel, struct executable *executable,
                      const struct capture *capture, struct image *after,
                      struct launch_result *result, struct error *error) {
    if (!kernel_lower(kernel, &kernel->original, error) ||
        !kernel_lower(kernel, executable, error)) {
        return false;
    }
    struct cpu_request request =
        executable->mutant ? cpu_request_for_mutant(&(struct outcome){0}) : launch_request(kernel);
    request.after = after;
    result->ran_mutant = executable->mutant;
    result->outcome = interpreted_run(&executable->interpreted, &capture->oracle, request);
    if (!executable->mutant || result->outcome.finding == FINDING_ACCEPTED) {
        result->is_refused = result->outcome.is_past_work_limit;
        return true;
    }
    struct outcome original =
        interpreted_run(&kernel->original.interpreted, &capture->oracle, launch_request(kernel));
    if (original.is_past_work_limit) {
        *result = (struct launch_result){original, .is_refused = true};
        return true;
    }
    if (result->outcome.finding == FINDING_TIMEOUT && original.finding != FINDING_TIMEOUT) {
        image_free(after);
        request = cpu_request_for_mutant(&original);
        request.after = after;
        result->outcome = interpreted_run(&executable->interpreted, &capture->oracle, request);
    }
    result->blames_mutant =
        result->outcome.finding != FINDING_ACCEPTED && original.finding == FINDING_ACCEPTED;
    return true;
}

static bool run_executable(struct tileref_kernel *kernel, struct executable *executable,
                           struct resident *gpu, struct gpu_run run, struct outcome *outcome,
                           struct error *error) {
    const struct cubin *cubin =
        kernel->schema.selector ? &kernel->schema.cubin : &executable->cubin;
    run.variant = &executable->variant;
    run.cubins = &cubin;
    run.selector = executable->mutant ? kernel->schema.selector : 0;
    return (kernel->schema.selector || kernel_compile(kernel, executable, gpu, error)) &&
           resident_run(gpu, run, outcome, error);
}

// Of the launch without its data, and of the cubin that the original runs in.
static uint64_t hash_form(const struct tileref_kernel *kernel, const struct resident *gpu) {
    struct hash hash = plan_hash_step(&gpu->layout.oracle->workload->plan.steps.items[0]);
    hash_add(&hash, kernel->schema.cubin.key);
    return hash.low;
}

static bool run_original(struct tileref_kernel *kernel, struct resident *gpu, struct gpu_fuel *fuel,
                         struct image *after, struct outcome *outcome, struct error *error) {
    bool ok;
    do {
        struct gpu_run run = {.fuel = gpu_fuel_of_original(*fuel), .after = after};
        ok = run_executable(kernel, &kernel->original, gpu, run, outcome, error);
    } while (ok && outcome->finding == FINDING_TIMEOUT && gpu_fuel_raise(fuel));
    if (ok && outcome->finding == FINDING_ACCEPTED) {
        map_put(&kernel->fuel, hash_form(kernel, gpu), fuel->amount);
    }
    return ok;
}

static bool run_mutant(struct tileref_kernel *kernel, struct executable *mutant,
                       struct resident *gpu, struct gpu_fuel fuel, struct image *after,
                       struct launch_result *result, struct error *error) {
    struct gpu_run run = {.fuel = gpu_fuel_of_mutant(fuel), .after = after};
    result->ran_mutant = run_executable(kernel, mutant, gpu, run, &result->outcome, error);
    result->blames_mutant = result->ran_mutant && finding_ends_launch(result->outcome.finding);
    return result->ran_mutant;
}

bool launch_on_gpu(struct tileref_kernel *kernel, struct executable *executable,
                   struct resident *gpu, struct image after[2], struct launch_result *result,
                   struct error *error) {
    struct gpu_fuel fuel = gpu_fuel_start(NULL);
    bool is_measured = map_find(&kernel->fuel, hash_form(kernel, gpu), &fuel.amount);
    bool skips_original = is_measured && kernel->original_finishes && executable->mutant && !after;
    if (skips_original) {
        bool ok = run_mutant(kernel, executable, gpu, fuel, NULL, result, error);
        if (!ok || result->outcome.finding != FINDING_TIMEOUT) {
            return ok;
        }
    }
    // The fuel that was measured on other data may be too little for this.
    uint64_t tried = skips_original ? fuel.amount : 0;
    struct outcome original = {0};
    bool ok = run_original(kernel, gpu, &fuel, after, &original, error);
    if (!ok || !executable->mutant || original.finding != FINDING_ACCEPTED) {
        *result = (struct launch_result){.outcome = original};
        return ok;
    }
    return fuel.amount == tried ||
           run_mutant(kernel, executable, gpu, fuel, after ? &after[1] : NULL, result, error);
}

static bool is_written_back(const struct capture *capture, size_t storage) {
    return capture->storages.items[storage].size && !capture->storages.items[storage].is_read_only;
}

static void inspect(struct inspection *inspection, struct capture *capture, struct image *after,
                    struct launch_result *result) {
    struct cpu_request request = launch_request(inspection->kernel);
    request.after = after;
    inspection_prepare(inspection, capture, &request);
    result->outcome =
        interpreted_run(&inspection->kernel->original.interpreted, &capture->oracle, request);
    result->is_refused = result->outcome.is_past_work_limit;
    inspection_finish(inspection, capture, &result->outcome, after);
}

static bool run_on_host(struct tileref_kernel *kernel, struct executable *executable,
                        struct capture *capture, struct inspection *inspection,
                        struct launch_result *result, struct error *error) {
    struct image after = {0};
    struct outcome *outcome = &result->outcome;
    bool ok = kernel_lower(kernel, &kernel->original, error);
    if (!ok) {
        result->is_refused = true;
        snprintf(outcome->evidence.text, sizeof outcome->evidence.text, "%.*s",
                 (int)sizeof outcome->evidence.text - 1, error->message);
    } else if (inspection) {
        inspect(inspection, capture, &after, result);
    } else {
        ok = launch_interpret(kernel, executable, capture, &after, result, error);
    }
    if (ok && !kernel_check_running(kernel, error)) {
        *result = (struct launch_result){0};
        ok = false;
    }
    if (ok && outcome->finding == FINDING_ACCEPTED) {
        outcome->evidence = outcome->hazards[HAZARD_STRAY_READ];
        for (size_t i = 0; i < after.count; i++) {
            const struct image_storage *storage = &after.storages[i];
            if (is_written_back(capture, i) && !storage->is_borrowed) {
                memcpy(capture->workload.initial.storages[i].bytes, storage->bytes, storage->size);
            }
            if (storage->guards) {
                snprintf(outcome->evidence.text, sizeof outcome->evidence.text,
                         "a store outside %s", storage->name);
            }
        }
    }
    kernel->printed = after.printed;
    after.printed = NULL;
    image_free(&after);
    return ok;
}

static bool run_on_device(struct tileref_kernel *kernel, struct executable *executable,
                          const struct capture *capture, struct resident *gpu,
                          struct launch_result *result, struct error *error) {
    bool ok = resident_load(gpu, &capture->oracle, error) &&
              launch_on_gpu(kernel, executable, gpu, NULL, result, error);
    bool *is_wanted = heap_alloc(capture->storages.count + 1, sizeof *is_wanted);
    for (size_t i = 0; i < capture->storages.count; i++) {
        is_wanted[i] = is_written_back(capture, i);
    }
    ok = ok &&
         (result->outcome.finding != FINDING_ACCEPTED || resident_commit(gpu, is_wanted, error));
    free(is_wanted);
    return ok;
}

bool launch_run(struct tileref_kernel *kernel, const char *site,
                const struct tileref_launch *launch, struct inspection *inspection,
                struct launch_result *result, struct error *error) {
    struct capture capture = {0};
    struct executable *executable = kernel_select(kernel, site, error);
    *result = (struct launch_result){0};
    free(kernel->printed);
    kernel->printed = NULL;
    bool ok =
        executable && capture_create(&capture, &kernel->subject, launch, error) &&
        (launch->device
             ? run_on_device(kernel, executable, &capture, &launch->device->gpu, result, error)
             : run_on_host(kernel, executable, &capture, inspection, result, error));
    capture_free(&capture);
    return ok;
}
