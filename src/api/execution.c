// Running the original or a mutant in the place of a caller's launch.
#include "api/failure.h"
#include "api/gpu.h"
#include "api/host.h"

static void export_ending(const struct outcome *found, struct tileref_outcome *outcome) {
    outcome->ending = found->finding == FINDING_FAULT     ? TILEREF_FAULT
                      : found->finding == FINDING_ASSERT  ? TILEREF_ASSERT
                      : found->finding == FINDING_TIMEOUT ? TILEREF_TIMEOUT
                                                          : TILEREF_FINISHED;
    snprintf(outcome->evidence, sizeof outcome->evidence, "%s", found->evidence.text);
}

static void export_strays(const struct capture *capture, const struct host_run *run,
                          struct tileref_outcome *outcome) {
    snprintf(outcome->evidence, sizeof outcome->evidence, "%s",
             run->outcome.hazards[HAZARD_STRAY_READ].text);
    for (size_t i = 0; i < run->after.count; i++) {
        if (run->after.storages[i].guards) {
            snprintf(outcome->evidence, sizeof outcome->evidence, "a store outside %s",
                     capture->storages.items[i].name);
        }
    }
}

static bool run_on_host(struct tileref_kernel *kernel, struct executable *executable,
                        struct capture *capture, struct tileref_outcome *outcome,
                        struct error *error) {
    struct host host;
    struct host_run run;
    host_open(&host, kernel, capture, capture_borrow(capture));
    bool ok = host_run(&host, executable, false, &run, error);
    export_ending(&run.outcome, outcome);
    outcome->blames_mutant = run.blames_mutant;
    outcome->printed = buffer_string(&kernel->printed);
    if (ok && outcome->ending == TILEREF_FINISHED) {
        capture_commit(capture, &run.after);
        export_strays(capture, &run, outcome);
    }
    image_free(&run.after);
    return ok;
}

// The original runs first. That measures the fuel, and shows that a fault is the mutant's own.
static bool run_on_gpu(struct tileref_kernel *kernel, struct executable *executable,
                       struct capture *capture, struct tileref_device *device,
                       struct tileref_outcome *outcome, struct error *error) {
    struct gpu gpu;
    struct outcome found = {0};
    bool ok = gpu_open(&gpu, device, kernel, capture, error) &&
              gpu_run(&gpu, &kernel->original, &found, error);
    outcome->ran_mutant &= found.finding == FINDING_ACCEPTED;
    if (ok && outcome->ran_mutant) {
        ok = gpu_run(&gpu, executable, &found, error);
        outcome->blames_mutant = found.finding != FINDING_ACCEPTED;
    }
    export_ending(&found, outcome);
    ok = ok && (found.finding != FINDING_ACCEPTED || gpu_commit(&gpu, error));
    gpu_close(&gpu);
    return ok;
}

bool tileref_kernel_run(struct tileref_kernel *kernel, const char *site,
                        const struct tileref_launch *launch, struct tileref_outcome *outcome,
                        struct tileref_error *error) {
    struct error cause = {0};
    struct capture capture = {0};
    struct executable *executable = kernel_select(kernel, site, &cause);
    bool ok = executable && kernel_capture(kernel, launch, &capture, &cause);
    *outcome = (struct tileref_outcome){.ran_mutant = ok && executable->mutant, .printed = ""};
    if (ok) {
        ok = launch->device
                 ? run_on_gpu(kernel, executable, &capture, launch->device, outcome, &cause)
                 : run_on_host(kernel, executable, &capture, outcome, &cause);
    }
    capture_free(&capture);
    return failure_export(ok, &cause, error);
}
