#include "api/host.h"

void host_open(struct host *host, struct tileref_kernel *kernel, struct capture *capture,
               struct image memory) {
    *host = (struct host){kernel, capture,
                          .trial = {.sample.file = kernel->file,
                                    .workload = {&kernel->file->subject, memory,
                                                 .relocations = capture->relocations}}};
    for (size_t i = 0; i < memory.count; i++) {
        memory.storages[i].name = capture->storages.items[i].name;
        memory.storages[i].format = capture->storages.items[i].format;
    }
}

static bool run_with(struct host *host, struct executable *executable, uint64_t fuel,
                     bool is_watched, struct host_run *run, struct error *error) {
    struct tileref_kernel *kernel = host->kernel;
    if (!executable->program) {
        executable->program = cpu_lower(kernel_module(kernel, executable), error);
    }
    if (!executable->program) {
        return false;
    }
    size_t origins = (size_t)kernel->file->subject.modules.items[0]->origin_count;
    run->probes = is_watched ? ARENA_NEW(&host->capture->arena, struct cpu_probe, origins) : NULL;
    struct plan_step step = kernel_step(executable, host->capture);
    const struct cpu_program *program = executable->program;
    image_free(&run->after);
    buffer_truncate(&kernel->printed, 0);
    struct image after;
    struct cpu_request request = {
        .workload = &host->trial.workload,
        .programs = &program,
        .plan = &(struct plan){{&step, 1, 1}},
        .fuel = fuel,
        .find_races = is_watched,
        .probes = run->probes,
        .after = &after,
    };
    cpu_run(&request, &run->outcome);
    image_copy(&run->after, &after);
    buffer_text(&kernel->printed, after.printed);
    image_free(&after);
    return true;
}

// Most mutants finish on the least fuel, and then the original need not run.
bool host_run(struct host *host, struct executable *executable, bool is_watched,
              struct host_run *run, struct error *error) {
    *run = (struct host_run){0};
    uint64_t fuel = executable->mutant ? BENCH_FUEL_FACTOR : BENCH_ORIGINAL_FUEL;
    if (!run_with(host, executable, fuel, is_watched, run, error)) {
        return false;
    }
    if (!executable->mutant || run->outcome.finding == FINDING_ACCEPTED) {
        return true;
    }
    struct host_run original;
    bool ok = host_run(host, &host->kernel->original, false, &original, error);
    image_free(&original.after);
    if (ok && run->outcome.finding == FINDING_TIMEOUT &&
        original.outcome.finding != FINDING_TIMEOUT) {
        fuel = BENCH_FUEL_FACTOR * (original.outcome.trips + 1);
        ok = run_with(host, executable, fuel, is_watched, run, error);
    }
    run->blames_mutant =
        run->outcome.finding != FINDING_ACCEPTED && original.outcome.finding == FINDING_ACCEPTED;
    return ok;
}
