// cuda_judge and cuda_compile: which jobs are compiled together, and in what order they run. The
// mutants of one module form a unit, which is compiled as one schema. A schema counts only once it
// has passed every input with no mutant switched on. One that fails, or that tileiras refuses, is
// bisected: the unit is halved and each half is tried again, and after a few splits its mutants are
// compiled alone. Units are tasks of the thread pool, so one compiles while another runs.

#include "base/die.h"
#include "base/heap.h"
#include "exec/gpu/build.h"
#include "exec/gpu/schema/schema.h"
#include "exec/gpu/schema/size.h"

#include <math.h>
#include <stdlib.h>

enum {
    SCHEMA_SPLITS = 3, // after which the mutants are compiled alone
};

// Jobs that are compiled together. All the mutants among them are of one module.
struct unit {
    struct builds *builds;
    struct cuda_job **jobs;
    size_t count;
    int splits;
};

static bool is_original(const struct cuda_job *job) {
    return !job->variant.module && job->variant.edit.change == PLAN_UNCHANGED;
}

// An original that has an assertion has fuel too, but only to free the blocks that wait for one
// that failed. So it gets as much as it needs.
static void run_input(struct session *session, struct gpu_fuel fuel, struct gpu_run run,
                      struct cuda_job *job) {
    struct outcome *outcome = &job->outcomes[run.input];
    struct error error = {0};
    do {
        run.fuel = gpu_fuel_of_mutant(fuel);
        job->status = session_run(session, &run, outcome, &error);
    } while (is_original(job) && outcome->finding == FINDING_TIMEOUT && session->ran_out &&
             gpu_fuel_raise(&fuel));
    job->was_late |= outcome->finding == FINDING_TIMEOUT && !session->ran_out;
    if (job->status == CUDA_FAILED) {
        COPY_TEXT(job->message, error.message);
    }
}

static void run_job(struct session *session, const struct build *build, struct gpu_run run,
                    struct cuda_job *job) {
    job->status = build->status;
    job->in_schema = run.selector != 0;
    COPY_TEXT(job->message, build->message);
    run.cubins = build->cubins;
    run.may_trap = job->may_trap;
    run.after = job->after;
    for (size_t i = 0; session->workers && job->status == CUDA_DONE && i < job->order_count; i++) {
        run.input = job->order[i];
        run_input(session, build->fuel[run.input], run, job);
        if (!job->run_all && finding_detects(job->outcomes[run.input].finding)) {
            break;
        }
    }
}

static void process_original(struct builds *builds, struct cuda_job *job) {
    struct build build = build_original(builds);
    for (size_t i = 0; i < builds->subject->modules.count; i++) {
        job->compile_seconds = fmax(job->compile_seconds, build.owned[i].seconds);
    }
    struct session session = builds->session;
    run_job(&session, &build, (struct gpu_run){.variant = &job->variant}, job);
    session_pause(&session);
    build_free(builds, &build);
}

static void process_alone(struct builds *builds, struct cuda_job *job) {
    const struct variant *variant = &job->variant;
    bool needs_unmutated =
        !variant->module || builds->needs_instrumenting || builds->subject->modules.count > 1;
    struct build build = needs_unmutated ? build_from_unmutated(builds)
                                         : build_create(builds, builds->subject->opt_level);
    if (variant->module) {
        build_module(builds, &build, variant->module_index, variant->module, INSTRUMENT_FULLY);
    }
    struct session session = builds->session;
    run_job(&session, &build, (struct gpu_run){.variant = variant}, job);
    session_pause(&session);
    build_free(builds, &build);
}

static struct ir_module *schema_of(const struct unit *unit, size_t index) {
    const struct ir_module **mutants = heap_alloc(unit->count, sizeof(const struct ir_module *));
    for (size_t i = 0; i < unit->count; i++) {
        mutants[i] = unit->jobs[i]->variant.module;
    }
    struct ir_module *schema =
        schema_build(unit->builds->subject->modules.items[index], mutants, unit->count);
    free(mutants);
    return schema;
}

// Returns false, with no job run, if the schema does not compile or does not pass the inputs.
static bool process_schema(const struct unit *unit, size_t index, bool is_quick) {
    struct builds *builds = unit->builds;
    int opt_level = is_quick ? 0 : builds->subject->opt_level;
    struct build build = builds->subject->modules.count > 1 ? build_from_schemata(builds)
                                                            : build_create(builds, opt_level);
    build.opt_level = opt_level;
    struct ir_module *schema = schema_of(unit, index);
    build_module(builds, &build, index, schema,
                 is_quick ? INSTRUMENT_QUICK_SCHEMA : INSTRUMENT_SCHEMA);
    ir_module_destroy(schema);
    struct session session = builds->session;
    build_check(builds, &session, &build);
    bool served = build.status == CUDA_DONE;
    // Jobs that may fault go last. A fault ends the worker, and the next needs a new upload.
    for (int pass = 0; served && pass < 2; pass++) {
        for (size_t i = 0; i < unit->count; i++) {
            struct cuda_job *job = unit->jobs[i];
            struct variant variant = {job->variant.module, index, job->variant.edit};
            struct gpu_run run = {&variant, .selector = (uint32_t)i + 1};
            if (job->may_trap == (pass == 1)) {
                run_job(&session, &build, run, job);
            }
        }
    }
    session_pause(&session);
    build_free(builds, &build);
    return served;
}

// The optimiser unrolls loops with every arm in them, which can cost twenty times as much, and it
// is known to miscompile some. So it gets a schema only if that fails without it.
static bool share_schema(const struct unit *unit, size_t index) {
    return process_schema(unit, index, true) ||
           (unit->splits == 0 && process_schema(unit, index, false));
}

static void process_unit(void *context, size_t index);

// Shares the unit's jobs evenly among that many smaller ones.
static void process_parts(const struct unit *unit, size_t count, int splits) {
    struct unit *parts = heap_alloc(count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        size_t first = unit->count * i / count;
        size_t end = unit->count * (i + 1) / count;
        parts[i] = (struct unit){unit->builds, unit->jobs + first, end - first, splits};
    }
    pool_for(unit->builds->backend->options.pool, count, process_unit, parts);
    free(parts);
}

static void process_unit(void *context, size_t index) {
    const struct unit *unit = &((const struct unit *)context)[index];
    if (unit->count == 0 || builds_is_stopped(unit->builds)) {
        return;
    }
    // Launch variants come last, so a unit with any mutant of a module starts with one.
    const struct variant *first = &unit->jobs[0]->variant;
    size_t size = schema_size(unit->builds->batch->original_seconds);
    if (is_original(unit->jobs[0])) {
        process_original(unit->builds, unit->jobs[0]);
    } else if (unit->count == 1) {
        process_alone(unit->builds, unit->jobs[0]);
    } else if (!first->module || unit->splits > SCHEMA_SPLITS) {
        process_parts(unit, unit->count, 0);
    } else if (unit->count > size) {
        process_parts(unit, (unit->count + size - 1) / size, 0);
    } else if (!share_schema(unit, first->module_index)) {
        process_parts(unit, 2, unit->splits + 1);
    }
}

static bool may_share(const struct builds *builds, const struct cuda_job *job) {
    const struct variant *variant = &job->variant;
    return builds->backend->options.schemata && !builds->batch->alone && !is_original(job) &&
           (!variant->module ||
            schema_accepts(builds->subject->modules.items[variant->module_index], variant->module));
}

static bool is_one_schema(const struct unit *unit) {
    return unit->count > 1 && unit->count <= schema_size(unit->builds->batch->original_seconds) &&
           unit->jobs[0]->variant.module;
}

// These are the schemata that the units will ask for, so they cost no compile of their own.
static void make_unmutated_schemata(struct builds *builds, const struct unit *units) {
    size_t count = builds->subject->modules.count;
    struct ir_module **schemata = heap_alloc(count, sizeof(struct ir_module *));
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        schemata[i] = is_one_schema(&units[i]) ? schema_of(&units[i], i) : NULL;
        has_any |= schemata[i] != NULL;
    }
    if (has_any) {
        builds_add_schemata(builds, schemata);
    }
    free(schemata);
}

// One unit for each module, and one for each job that must be alone. A launch variant needs no
// cubin of its own: it runs on a schema, with a selector that switches no mutant on.
static bool process_batch(const struct cuda_backend *backend, struct worker_pool *workers,
                          struct cuda_batch *batch, struct error *error) {
    struct builds builds;
    builds_open(&builds, backend, workers, batch);
    struct arena arena = {0};
    size_t count = batch->subject->modules.count;
    struct unit *units = ARENA_NEW(&arena, struct unit, count + batch->job_count);
    for (size_t i = 0; i < count; i++) {
        units[i] =
            (struct unit){&builds, .jobs = ARENA_NEW(&arena, struct cuda_job *, batch->job_count)};
    }
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < batch->job_count; i++) {
            struct cuda_job *job = &batch->jobs[i];
            if (!job->variant.module != (pass == 1)) {
                continue;
            }
            job->status = CUDA_PENDING;
            struct unit *unit = &units[job->variant.module_index];
            if (!may_share(&builds, job)) {
                unit = &units[count++];
                *unit = (struct unit){&builds, .jobs = ARENA_NEW(&arena, struct cuda_job *, 1)};
            }
            unit->jobs[unit->count++] = job;
        }
    }
    if (batch->subject->modules.count > 1 && builds.needs_instrumenting) {
        make_unmutated_schemata(&builds, units);
    }
    pool_for(backend->options.pool, count, process_unit, units);
    arena_free(&arena);
    return builds_close(&builds, error);
}

bool cuda_judge(struct cuda_backend *backend, struct cuda_batch *batch, struct error *error) {
    REQUIRE(backend->workers);
    return process_batch(backend, backend->workers, batch, error);
}

bool cuda_compile(struct cuda_backend *backend, struct cuda_batch *batch, struct error *error) {
    return process_batch(backend, NULL, batch, error);
}
