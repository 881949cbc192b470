#include "launch/run.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_SPARING_WORK = 1 << 30, // in lanes; a second or so, where a compile may take ten
};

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
    struct cpu_request full = cpu_request_for_mutant(&original);
    bool would_end_alike = result->outcome.is_past_work_limit && full.work == request.work;
    if (result->outcome.finding == FINDING_TIMEOUT && original.finding != FINDING_TIMEOUT &&
        !would_end_alike) {
        image_free(after);
        full.after = after;
        result->outcome = interpreted_run(&executable->interpreted, &capture->oracle, full);
    }
    result->blames_mutant =
        result->outcome.finding != FINDING_ACCEPTED && original.finding == FINDING_ACCEPTED;
    return true;
}

void launch_commit(const struct capture *capture, const struct image *after) {
    for (size_t i = 0; i < after->count; i++) {
        const struct image_storage *storage = &after->storages[i];
        if (capture_is_written_back(capture, i) && !storage->is_borrowed) {
            memcpy(capture->workload.initial.storages[i].bytes, storage->bytes, storage->size);
        }
    }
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
        launch_commit(capture, &after);
        for (size_t i = 0; i < after.count; i++) {
            const struct image_storage *storage = &after.storages[i];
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

// Leaves the result as it was if the launch is too much for the interpreter.
static bool run_in_place_of_device(struct tileref_kernel *kernel, struct executable *executable,
                                   struct capture *capture, struct launch_result *result,
                                   struct error *error) {
    if (capture->bytes > CAPTURE_SPARING_BYTES ||
        !kernel_lower(kernel, executable, &(struct error){0})) {
        return true;
    }
    struct resident *gpu = &capture->launch->device->gpu;
    struct image after = {0};
    struct launch_result own = {0};
    bool ok = resident_download(gpu, &capture->workload.initial, error);
    if (ok && executable->mutant) {
        ok = launch_interpret(kernel, executable, capture, &after, &own, error);
    } else if (ok) {
        struct cpu_request request = {
            .fuel = FUEL_ORIGINAL, .work = MOST_SPARING_WORK, .foresees = true, .after = &after};
        own.outcome = interpreted_run(&executable->interpreted, &capture->oracle, request);
        own.is_refused = own.outcome.is_past_work_limit;
    }
    if (ok && !own.is_refused) {
        *result = own;
    }
    for (size_t i = 0; ok && result->outcome.finding == FINDING_ACCEPTED && i < after.count; i++) {
        if (capture_is_written_back(capture, i) && !after.storages[i].is_borrowed) {
            ok =
                resident_upload(gpu, capture->storages.items[i].address, &after.storages[i], error);
        }
    }
    image_free(&after);
    return ok;
}

static bool run_on_device(struct tileref_kernel *kernel, struct executable *executable,
                          struct capture *capture, const struct launch_options *options,
                          struct launch_result *result, struct error *error) {
    if (kernel->spares_device) {
        bool ok = run_in_place_of_device(kernel, executable, capture, result, error);
        if (!ok || result->outcome.finding != FINDING_NOT_RUN) {
            return ok;
        }
    }
    struct device_launch launch;
    bool ok = device_load(&launch, kernel, capture, error);
    launch.schema = options->schema;
    return ok && device_run(&launch, executable, options->original_finishes, result, error) &&
           (result->outcome.finding != FINDING_ACCEPTED || device_commit(&launch, error));
}

bool launch_run(struct tileref_kernel *kernel, const struct tileref_launch *launch,
                struct launch_options options, struct launch_result *result, struct error *error) {
    struct capture capture = {0};
    struct executable *executable = kernel_select(kernel, options.site, error);
    *result = (struct launch_result){0};
    free(kernel->printed);
    kernel->printed = NULL;
    bool ok = executable && capture_create(&capture, &kernel->subject, launch, error) &&
              (launch->device
                   ? run_on_device(kernel, executable, &capture, &options, result, error)
                   : run_on_host(kernel, executable, &capture, options.inspection, result, error));
    capture_free(&capture);
    return ok;
}
