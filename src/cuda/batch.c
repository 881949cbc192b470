#include "cuda/batch.h"

#include "base/heap.h"
#include "bytecode/writer.h"
#include "cuda/fuel.h"
#include "cuda/schema.h"
#include "cuda/session.h"
#include "ir/verify.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SCHEMA_MUTANTS = 48,
    SCHEMA_SPLITS = 3, // after which the mutants are compiled alone
    FUEL_FACTOR = 1024,
    FUEL_LEAST = 4096,
    FUEL_MOST = 1 << 30,
    FUEL_MARGIN = 16, // the control must pass on this fraction of what the mutants get
};

// The cubins of all the case's modules, and the fuel that they need on each trial.
struct build {
    enum cuda_status status;
    char message[400];
    int opt_level;
    struct cubin *owned;
    const struct cubin **cubins;
    uint32_t *fuel;
};

struct work {
    const struct cuda_options *options;
    struct compiler *compiler;
    struct cuda_batch *batch;
    const struct case_file *file;
    struct session session; // the pattern for each thread's
    bool has_loops;         // in the original

    pthread_mutex_t baseline_lock;
    bool has_baseline;
    struct build baseline; // the original with fuel, made when first needed

    pthread_mutex_t error_lock;
    atomic_bool has_error;
    struct error *error;
};

// Jobs that are compiled together. All the mutants among them are of one module.
struct unit {
    struct work *work;
    struct cuda_job **jobs;
    size_t count;
    int splits;
};

static bool is_stopped(const struct work *work) {
    return work->has_error || (work->options->stop && *work->options->stop);
}

static bool is_original(const struct cuda_job *job) {
    return !job->variant.module && job->variant.edit.change == PLAN_UNCHANGED;
}

static void set_status(struct build *build, enum cuda_status status, const char *message) {
    build->status = status;
    snprintf(build->message, sizeof build->message, "%.*s", (int)sizeof build->message - 1,
             message);
}

static struct build start_build(const struct work *work, int opt_level) {
    struct build build = {.status = CUDA_DONE, .opt_level = opt_level};
    build.owned = heap_alloc(work->file->modules.count, sizeof *build.owned);
    build.cubins = heap_alloc(work->file->modules.count, sizeof(const struct cubin *));
    build.fuel = heap_alloc(work->batch->trial_count, sizeof *build.fuel);
    for (size_t i = 0; work->session.crew && i < work->batch->trial_count; i++) {
        uint64_t trips = work->batch->trips ? work->batch->trips[i] : 0;
        build.fuel[i] = trips < FUEL_MOST / FUEL_FACTOR ? (uint32_t)trips * FUEL_FACTOR : FUEL_MOST;
        build.fuel[i] += FUEL_LEAST;
    }
    return build;
}

static void free_build(const struct work *work, struct build *build) {
    for (size_t i = 0; build->owned && i < work->file->modules.count; i++) {
        buffer_free(&build->owned[i].bytes);
    }
    free(build->owned);
    free(build->cubins);
    free(build->fuel);
}

static void compile(struct work *work, struct build *build, size_t index,
                    const struct ir_module *module, bool is_schema) {
    if (build->status != CUDA_DONE || is_stopped(work)) {
        build->status = build->status == CUDA_DONE ? CUDA_PENDING : build->status;
        return;
    }
    const struct ir_module *original = work->file->modules.items[index];
    int version = original->version ? original->version : bytecode_default_version(original);
    struct compiler_request request = {module, version, build->opt_level, is_schema};
    struct cubin *cubin = &build->owned[index];
    struct error error = {0};
    build->cubins[index] = cubin;
    if (!compiler_compile(work->compiler, &request, cubin, &error)) {
        pthread_mutex_lock(&work->error_lock);
        *work->error = error;
        work->has_error = true;
        pthread_mutex_unlock(&work->error_lock);
        build->status = CUDA_PENDING;
    } else if (cubin->status != CUDA_DONE) {
        set_status(build, cubin->status, buffer_string(&cubin->bytes));
    }
}

// Destroys the module.
static void compile_with_fuel(struct work *work, struct build *build, size_t index,
                              struct ir_module *module, bool is_schema) {
    struct error error = {0};
    if (fuel_is_needed(module) && !fuel_add(module)) {
        set_status(build, CUDA_REFUSED, "a loop carries too many values to be given fuel");
    } else if (!ir_verify(module, &error)) {
        set_status(build, CUDA_REFUSED, error.message);
    }
    compile(work, build, index, module, is_schema);
    ir_module_destroy(module);
}

// Runs the original as this build has it, on every trial, and raises the fuel until that is ample.
// `schema_module` is SIZE_MAX for a build with no schema.
static void run_control(struct work *work, struct session *session, struct build *build,
                        size_t schema_module) {
    struct variant original = {.module_index = schema_module};
    struct session_run run = {&original, build->cubins, .in_schema = schema_module != SIZE_MAX};
    while (session->crew && build->status == CUDA_DONE && run.trial < work->batch->trial_count) {
        uint32_t *fuel = &build->fuel[run.trial];
        struct outcome outcome = {0};
        struct error error = {0};
        run.fuel = *fuel / FUEL_MARGIN;
        enum cuda_status status = session_run(session, &run, &outcome, &error);
        if (status != CUDA_DONE) {
            set_status(build, status, error.message);
        } else if (outcome.finding == FINDING_ACCEPTED) {
            run.trial++;
        } else if (session->ran_out && *fuel < FUEL_MOST / 4) {
            *fuel *= 4;
        } else {
            error_set(&error, ERROR_MACHINE, "the original fails once it is given fuel: %s",
                      outcome.evidence.text);
            set_status(build, CUDA_FAILED, error.message);
        }
    }
}

static struct build make_baseline(struct work *work, int opt_level) {
    struct build build = start_build(work, opt_level);
    for (size_t i = 0; i < work->file->modules.count; i++) {
        compile_with_fuel(work, &build, i, ir_module_clone(work->file->modules.items[i]), false);
    }
    if (work->has_loops) {
        struct session session = work->session;
        run_control(work, &session, &build, SIZE_MAX);
        session_pause(&session);
    }
    return build;
}

static const struct build *baseline(struct work *work) {
    pthread_mutex_lock(&work->baseline_lock);
    if (!work->has_baseline) {
        work->has_baseline = true;
        work->baseline = make_baseline(work, work->file->opt_level);
        // The optimiser is known to break some loops, and fuel changes their shape.
        if (work->baseline.status == CUDA_FAILED && work->has_loops && work->file->opt_level > 0) {
            free_build(work, &work->baseline);
            work->baseline = make_baseline(work, 0);
        }
    }
    pthread_mutex_unlock(&work->baseline_lock);
    return &work->baseline;
}

// A build that borrows the baseline's cubins and fuel, or else has none yet.
static struct build derive_build(struct work *work, bool from_baseline) {
    if (!from_baseline) {
        return start_build(work, work->file->opt_level);
    }
    const struct build *base = baseline(work);
    struct build build = start_build(work, base->opt_level);
    set_status(&build, base->status, base->message);
    memcpy(build.cubins, base->cubins, work->file->modules.count * sizeof(const struct cubin *));
    memcpy(build.fuel, base->fuel, work->batch->trial_count * sizeof *build.fuel);
    return build;
}

static void run_job(struct session *session, const struct build *build, struct session_run run,
                    struct cuda_job *job) {
    struct error error = {0};
    job->status = build->status;
    job->in_schema = run.in_schema;
    memcpy(job->message, build->message, sizeof job->message);
    run.cubins = build->cubins;
    run.after = job->after;
    for (size_t i = 0; session->crew && job->status == CUDA_DONE && i < job->order_count; i++) {
        run.trial = job->order[i];
        run.fuel = build->fuel[run.trial];
        job->status = session_run(session, &run, &job->outcomes[run.trial], &error);
        if (job->status == CUDA_FAILED) {
            snprintf(job->message, sizeof job->message, "%.*s", (int)sizeof job->message - 1,
                     error.message);
        } else if (!job->run_all && finding_detects(job->outcomes[run.trial].finding)) {
            break;
        }
    }
}

// The original runs as its author wrote it, with no fuel.
static void process_alone(struct work *work, struct cuda_job *job) {
    const struct variant *variant = &job->variant;
    bool needs_baseline = !variant->module || work->has_loops || work->file->modules.count > 1;
    struct build build = derive_build(work, needs_baseline && !is_original(job));
    for (size_t i = 0; is_original(job) && i < work->file->modules.count; i++) {
        compile(work, &build, i, work->file->modules.items[i], false);
    }
    if (variant->module) {
        compile_with_fuel(work, &build, variant->module_index, ir_module_clone(variant->module),
                          false);
    }
    struct session session = work->session;
    run_job(&session, &build, (struct session_run){.variant = variant}, job);
    session_pause(&session);
    free_build(work, &build);
}

// Returns whether the schema served.
static bool process_schema(const struct unit *unit, size_t index) {
    struct work *work = unit->work;
    const struct ir_module **mutants = heap_alloc(unit->count, sizeof(const struct ir_module *));
    for (size_t i = 0; i < unit->count; i++) {
        mutants[i] = unit->jobs[i]->variant.module;
    }
    struct build build = derive_build(work, work->file->modules.count > 1);
    compile_with_fuel(work, &build, index,
                      schema_build(work->file->modules.items[index], mutants, unit->count), true);
    free(mutants);
    struct session session = work->session;
    run_control(work, &session, &build, index);
    bool served = build.status == CUDA_DONE;
    // Those that may cost the worker go last, so that the rest need no second upload.
    for (int pass = 0; served && pass < 2; pass++) {
        for (size_t i = 0; i < unit->count; i++) {
            struct cuda_job *job = unit->jobs[i];
            struct variant variant = {job->variant.module, index, job->variant.edit};
            struct session_run run = {&variant, .in_schema = true, .selector = (uint32_t)i + 1};
            if (job->may_trap == (pass == 1)) {
                run_job(&session, &build, run, job);
            }
        }
    }
    session_pause(&session);
    free_build(work, &build);
    return served;
}

static void process_unit(void *context, size_t index);

// Shares the unit's jobs evenly among that many smaller ones.
static void process_parts(const struct unit *unit, size_t count, int splits) {
    struct unit *parts = heap_alloc(count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        size_t first = unit->count * i / count;
        size_t end = unit->count * (i + 1) / count;
        parts[i] = (struct unit){unit->work, unit->jobs + first, end - first, splits};
    }
    pool_for(unit->work->options->pool, count, process_unit, parts);
    free(parts);
}

static void process_unit(void *context, size_t index) {
    const struct unit *unit = &((const struct unit *)context)[index];
    if (unit->count == 0 || is_stopped(unit->work)) {
        return;
    }
    // Launch variants come last, so a unit with any mutant of a module starts with one.
    const struct variant *first = &unit->jobs[0]->variant;
    if (unit->count == 1) {
        process_alone(unit->work, unit->jobs[0]);
    } else if (!first->module || unit->splits > SCHEMA_SPLITS) {
        process_parts(unit, unit->count, 0);
    } else if (unit->count > SCHEMA_MUTANTS) {
        process_parts(unit, (unit->count + SCHEMA_MUTANTS - 1) / SCHEMA_MUTANTS, 0);
    } else if (!process_schema(unit, first->module_index)) {
        process_parts(unit, 2, unit->splits + 1);
    }
}

static bool may_share(const struct work *work, const struct cuda_job *job) {
    const struct variant *variant = &job->variant;
    return work->options->schemata && !work->batch->alone && !is_original(job) &&
           (!variant->module ||
            schema_accepts(work->file->modules.items[variant->module_index], variant->module));
}

// One unit for each module, and one for each job that must be alone. A launch variant needs no
// cubin of its own: it rides in a schema, where its selector selects nothing.
static void process_jobs(struct work *work) {
    struct cuda_batch *batch = work->batch;
    struct arena arena = {0};
    size_t count = work->file->modules.count;
    struct unit *units = ARENA_NEW(&arena, struct unit, count + batch->job_count);
    for (size_t i = 0; i < count; i++) {
        units[i] =
            (struct unit){work, .jobs = ARENA_NEW(&arena, struct cuda_job *, batch->job_count)};
    }
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < batch->job_count; i++) {
            struct cuda_job *job = &batch->jobs[i];
            if (!job->variant.module != (pass == 1)) {
                continue;
            }
            job->status = CUDA_PENDING;
            struct unit *unit = &units[job->variant.module_index];
            if (!may_share(work, job)) {
                unit = &units[count++];
                *unit = (struct unit){work, .jobs = ARENA_NEW(&arena, struct cuda_job *, 1)};
            }
            unit->jobs[unit->count++] = job;
        }
    }
    pool_for(work->options->pool, count, process_unit, units);
    arena_free(&arena);
}

bool batch_process(const struct cuda_options *options, struct compiler *compiler, struct crew *crew,
                   struct cuda_batch *batch, struct error *error) {
    struct work work = {options, compiler, batch, batch->file, .error = error};
    pthread_mutex_init(&work.baseline_lock, NULL);
    pthread_mutex_init(&work.error_lock, NULL);
    for (size_t i = 0; i < batch->file->modules.count; i++) {
        work.has_loops |= fuel_is_needed(batch->file->modules.items[i]);
    }
    size_t layout_count = crew && batch->job_count > 0 ? batch->trial_count : 0;
    struct layout *layouts = heap_alloc(layout_count, sizeof *layouts);
    for (size_t i = 0; i < layout_count; i++) {
        layout_create(&layouts[i], batch->trials[i]);
    }
    work.session = (struct session){crew, options, crew ? crew_new_owner(crew) : 0, layouts,
                                    .layout_count = layout_count};
    process_jobs(&work);
    for (size_t i = 0; i < layout_count; i++) {
        layout_free(&layouts[i]);
    }
    free(layouts);
    free_build(&work, &work.baseline);
    pthread_mutex_destroy(&work.baseline_lock);
    pthread_mutex_destroy(&work.error_lock);
    return !work.has_error;
}
