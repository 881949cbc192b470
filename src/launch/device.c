#include "launch/device.h"

#include "base/heap.h"

#include <stdlib.h>

enum {
    SPARING_FUEL_FACTOR = 4,
};

static struct resident *gpu_of(const struct device_launch *launch) {
    return &launch->capture->launch->device->gpu;
}

bool device_load(struct device_launch *launch, struct tileref_kernel *kernel,
                 const struct capture *capture, struct error *error) {
    *launch = (struct device_launch){.kernel = kernel, .capture = capture};
    return resident_load(gpu_of(launch), &capture->oracle, error);
}

static bool run_executable(const struct device_launch *launch, struct executable *executable,
                           struct gpu_run run, struct outcome *outcome, struct error *error) {
    const struct schema_place *schema = &launch->schema;
    const struct cubin *cubin = schema->selector ? &schema->cubin : &executable->cubin;
    run.variant = &executable->variant;
    run.cubins = &cubin;
    run.selector = executable->mutant ? schema->selector : 0;
    return (schema->selector ||
            kernel_compile(launch->kernel, executable, gpu_of(launch), error)) &&
           resident_run(gpu_of(launch), run, outcome, error);
}

// Of the launch without its data.
static struct hash hash_form(const struct device_launch *launch) {
    return plan_hash_step(&launch->capture->workload.plan.steps.items[0]);
}

// Of that, and of the cubin that the original runs in.
static struct hash hash_form_and_cubin(const struct device_launch *launch) {
    struct hash hash = hash_form(launch);
    hash_add(&hash, launch->schema.cubin.key);
    return hash;
}

// Returns whether any was measured in this cubin. What another needed is only a start.
static bool recall_fuel(struct device_launch *launch) {
    const struct map *known = &launch->kernel->fuel;
    launch->fuel = gpu_fuel_start(NULL);
    map_find(known, hash_form(launch).low, &launch->fuel.amount);
    return map_find(known, hash_form_and_cubin(launch).low, &launch->fuel.amount);
}

static bool run_original(struct device_launch *launch, struct gpu_run run, struct outcome *outcome,
                         struct error *error) {
    bool ok;
    do {
        run.fuel = gpu_fuel_of_original(launch->fuel);
        ok = run_executable(launch, &launch->kernel->original, run, outcome, error);
    } while (ok && outcome->finding == FINDING_TIMEOUT && gpu_fuel_raise(&launch->fuel));
    if (ok && outcome->finding == FINDING_ACCEPTED) {
        map_put(&launch->kernel->fuel, hash_form(launch).low, launch->fuel.amount);
        map_put(&launch->kernel->fuel, hash_form_and_cubin(launch).low, launch->fuel.amount);
    }
    return ok;
}

static bool run_mutant(const struct device_launch *launch, struct executable *mutant,
                       struct launch_result *result, struct error *error) {
    struct gpu_run run = {.fuel = gpu_fuel_of_mutant(launch->fuel)};
    result->ran_mutant = run_executable(launch, mutant, run, &result->outcome, error);
    result->blames_mutant = result->ran_mutant && finding_ends_launch(result->outcome.finding);
    return result->ran_mutant;
}

bool device_run(struct device_launch *launch, struct executable *executable, bool finishes,
                struct launch_result *result, struct error *error) {
    bool skips_original = recall_fuel(launch) && finishes && executable->mutant;
    if (skips_original) {
        bool ok = run_mutant(launch, executable, result, error);
        if (!ok || result->outcome.finding != FINDING_TIMEOUT) {
            return ok;
        }
    }
    // The fuel that was measured on other data may be too little for this.
    uint64_t tried = skips_original ? launch->fuel.amount : 0;
    struct outcome original = {0};
    bool ok = run_original(launch, (struct gpu_run){0}, &original, error);
    if (!ok || !executable->mutant || original.finding != FINDING_ACCEPTED) {
        *result = (struct launch_result){.outcome = original};
        return ok;
    }
    return launch->fuel.amount == tried || run_mutant(launch, executable, result, error);
}

bool device_keep_original(struct device_launch *launch, struct image *after,
                          struct outcome *outcome, struct error *error) {
    if (launch->has_kept && hash_equal(launch->kept_from, launch->schema.cubin.key)) {
        *outcome = (struct outcome){.finding = FINDING_ACCEPTED};
        return true;
    }
    recall_fuel(launch);
    bool ok = run_original(launch, (struct gpu_run){.after = after, .keeps = true}, outcome, error);
    launch->has_kept = ok && outcome->finding == FINDING_ACCEPTED;
    launch->kept_from = launch->schema.cubin.key;
    return ok;
}

bool device_compare(struct device_launch *launch, struct executable *mutant,
                    struct image_difference *difference, struct image *after,
                    struct outcome *outcome, struct error *error) {
    struct gpu_run run = {.fuel = launch->is_sparing
                                      ? SPARING_FUEL_FACTOR * gpu_fuel_of_original(launch->fuel)
                                      : gpu_fuel_of_mutant(launch->fuel),
                          .after = after,
                          .difference = difference,
                          .element_size = capture_least_element(launch->capture)};
    return run_executable(launch, mutant, run, outcome, error);
}

bool device_commit(const struct device_launch *launch, struct error *error) {
    const struct capture *capture = launch->capture;
    bool *is_wanted = heap_alloc(capture->storages.count + 1, sizeof *is_wanted);
    for (size_t i = 0; i < capture->storages.count; i++) {
        is_wanted[i] = capture_is_written_back(capture, i);
    }
    bool ok = resident_commit(gpu_of(launch), is_wanted, launch->has_kept, error);
    free(is_wanted);
    return ok;
}
