#include "case/run/device.h"

#include "base/heap.h"
#include "case/run/interpretation.h"

// The jobs of one call to the backend, and whose they are.
struct round {
    struct docket *docket;
    struct arena arena;
    LIST(struct cuda_job) jobs;
    LIST(struct entrant *) entrants;
};

static bool submit(const struct bench *bench, const struct run_options *options,
                   struct cuda_job *jobs, size_t job_count, bool alone, struct error *error) {
    struct arena arena = {0};
    size_t count = bench->inputs.count;
    struct oracle *oracles = ARENA_NEW(&arena, struct oracle, count);
    uint64_t *trips = ARENA_NEW(&arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        oracles[i] = bench->inputs.items[i].trial->oracle;
        trips[i] = bench->inputs.items[i].outcome.trips;
    }
    struct cuda_batch batch = {
        .subject = &bench->file->subject,
        .oracles = oracles,
        .trips = trips,
        .input_count = count,
        .jobs = jobs,
        .job_count = job_count,
        .alone = alone,
    };
    bool ok =
        job_count == 0 || (options->compile_only ? cuda_compile(options->device, &batch, error)
                                                 : cuda_judge(options->device, &batch, error));
    arena_free(&arena);
    return ok;
}

bool device_run_original(const struct bench *bench, const struct run_options *options,
                         struct cuda_job *job, struct error *error) {
    struct arena arena = {0};
    size_t *order = ARENA_NEW(&arena, size_t, bench->inputs.count);
    for (size_t i = 0; i < bench->inputs.count; i++) {
        order[i] = i;
    }
    job->order = order;
    job->order_count = bench->inputs.count;
    bool ok = submit(bench, options, job, 1, true, error);
    job->order = NULL;
    arena_free(&arena);
    return ok;
}

static void add_job(struct round *round, struct entrant *entrant) {
    const struct docket *docket = round->docket;
    verdict_free(&entrant->cuda);
    verdict_start(&entrant->cuda, &docket->bench, entrant->mutant);
    struct cuda_job job = {
        .variant = entrant->mutant->variant,
        .order = entrant->cuda.order,
        .order_count = entrant->cuda.order_count,
        .run_all = docket->options->full_matrix,
        .may_trap = entrant->cpu.status == STATUS_TRAPPED && !entrant->cpu.interpreter_only,
        .outcomes = ARENA_NEW(&round->arena, struct outcome, docket->bench.inputs.count),
    };
    LIST_ADD(&round->arena, round->jobs, job);
    LIST_ADD(&round->arena, round->entrants, entrant);
}

static void interpret(const struct docket *docket, const struct entrant *entrant,
                      struct verdict *verdict) {
    verdict_start(verdict, &docket->bench, entrant->mutant);
    interpretation_judge(&docket->bench, entrant->mutant, docket->options->full_matrix, verdict);
}

// Takes over `verdict`. Where the interpreter fails the original, its word on a mutant is no use.
static void judge_off_device(const struct docket *docket, struct entrant *entrant,
                             struct verdict verdict, const char *why) {
    verdict_free(&entrant->cuda);
    entrant->cuda = verdict;
    entrant->off_device = heap_string(why);
    for (size_t i = 0; i < docket->bench.inputs.count; i++) {
        if (docket->bench.inputs.items[i].outcome.finding != FINDING_ACCEPTED) {
            verdict_skip(&entrant->cuda, "compiler", why);
        }
    }
}

// A failing GPU faults whatever it runs, so alone it needs the interpreter to see some harm too.
// Under `--backend both` the difference is reported instead.
static void confirm_fault(const struct docket *docket, struct entrant *entrant) {
    struct verdict second;
    interpret(docket, entrant, &second);
    if (second.status == STATUS_SURVIVED && !second.is_undefined) {
        verdict_skip(&entrant->cuda, "machine",
                     "it faults on the GPU, but does no harm on the interpreter");
    }
    verdict_free(&second);
}

static void take_outcomes(const struct docket *docket, struct entrant *entrant,
                          const struct cuda_job *job) {
    struct verdict *verdict = &entrant->cuda;
    for (size_t i = 0; i < job->order_count; i++) {
        verdict_add(verdict, job->order[i], &job->outcomes[job->order[i]]);
    }
    if (verdict->status == STATUS_SURVIVED) {
        interpretation_examine(&docket->bench, entrant->mutant, docket->options->full_matrix,
                               verdict);
    } else if (verdict_ran_out_of_fuel(verdict)) {
        // A spin lock may need any number of trips on a GPU, so the interpreter must agree.
        struct verdict second;
        interpret(docket, entrant, &second);
        if (verdict_ran_out_of_fuel(&second)) {
            verdict_free(&second);
        } else {
            judge_off_device(docket, entrant, second,
                             job->was_late ? "its launch on the GPU did not end in time"
                                           : "it ran out of fuel only on the GPU");
        }
    } else if (verdict->reason == finding_name(FINDING_FAULT) &&
               docket->options->backend == BACKEND_CUDA) {
        confirm_fault(docket, entrant);
    }
}

static void conclude(void *context, size_t index) {
    struct round *round = context;
    const struct docket *docket = round->docket;
    const struct cuda_job *job = &round->jobs.items[index];
    struct entrant *entrant = round->entrants.items[index];
    const char *stop = run_options_why_stop(docket->options);
    if (job->status == CUDA_DONE) {
        take_outcomes(docket, entrant, job);
    } else if (job->status == CUDA_REFUSED || job->status == CUDA_UNSUPPORTED) {
        struct verdict verdict;
        interpret(docket, entrant, &verdict);
        judge_off_device(docket, entrant, verdict, job->message);
    } else {
        verdict_skip(&entrant->cuda, job->status == CUDA_PENDING && stop ? stop : "machine",
                     job->message);
    }
}

// With nothing run, the interpreter's verdict stands, and only failures are noted.
static void conclude_compiling(void *context, size_t index) {
    struct round *round = context;
    const struct cuda_job *job = &round->jobs.items[index];
    struct entrant *entrant = round->entrants.items[index];
    if (job->status == CUDA_REFUSED || job->status == CUDA_UNSUPPORTED) {
        entrant->off_device = heap_string(job->message);
    } else if (job->status != CUDA_DONE) {
        verdict_skip(&entrant->cpu, "compiler", job->message);
    }
}

static bool play(struct round *round, bool alone, struct error *error) {
    const struct run_options *options = round->docket->options;
    if (!submit(&round->docket->bench, options, round->jobs.items, round->jobs.count, alone,
                error)) {
        return false;
    }
    pool_for(options->pool, round->jobs.count,
             options->compile_only ? conclude_compiling : conclude, round);
    return true;
}

// A schema may be compiled differently from the mutant that a user would ship, so a mutant is only
// called a survivor once it has survived alone. A fault that was not believed gets that chance too.
static bool must_run_alone(const struct docket *docket, const struct entrant *entrant,
                           const struct cuda_job *job) {
    const struct verdict *verdict = docket->options->compile_only ? &entrant->cpu : &entrant->cuda;
    return job->in_schema && job->status == CUDA_DONE && !entrant->off_device &&
           !status_detects(verdict->status);
}

bool device_judge(struct docket *docket, struct error *error) {
    struct round together = {.docket = docket};
    struct round alone = {.docket = docket};
    for (size_t i = 0; i < docket->mutants.mutants.count; i++) {
        if (entrant_is_live(&docket->entrants[i])) {
            add_job(&together, &docket->entrants[i]);
        }
    }
    bool ok = play(&together, false, error);
    for (size_t i = 0; ok && i < together.jobs.count; i++) {
        if (must_run_alone(docket, together.entrants.items[i], &together.jobs.items[i])) {
            add_job(&alone, together.entrants.items[i]);
        }
    }
    ok = ok && play(&alone, true, error);
    arena_free(&together.arena);
    arena_free(&alone.arena);
    return ok;
}
