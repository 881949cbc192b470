#include "exec/gpu/build.h"

#include "base/heap.h"
#include "bytecode/writer.h"
#include "exec/gpu/instrument/tame.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FUEL_FACTOR = 1024,
    FUEL_LEAST = 4096,
    FUEL_MOST = 1 << 30,
    FUEL_MARGIN = 16, // the original must pass on this fraction of what the mutants get
};

void workshop_open(struct workshop *work, const struct cuda_options *options,
                   struct compiler *compiler, struct crew *crew, struct cuda_batch *batch) {
    *work = (struct workshop){options, compiler, batch, .subject = batch->subject};
    pthread_mutex_init(&work->baseline_lock, NULL);
    pthread_mutex_init(&work->error_lock, NULL);
    for (size_t i = 0; i < batch->subject->modules.count; i++) {
        work->needs_taming |= tame_is_needed(batch->subject->modules.items[i]);
    }
    size_t count = crew ? batch->input_count : 0;
    work->layouts = heap_alloc(count, sizeof *work->layouts);
    for (size_t i = 0; i < count; i++) {
        layout_create(&work->layouts[i], &batch->oracles[i]);
    }
    work->session = (struct session){crew, options, crew ? crew_new_owner(crew) : 0, work->layouts,
                                     .layout_count = count};
}

bool workshop_close(struct workshop *work, struct error *error) {
    for (size_t i = 0; i < work->session.layout_count; i++) {
        layout_free(&work->layouts[i]);
    }
    free(work->layouts);
    build_free(work, &work->baseline);
    build_free(work, &work->ensemble);
    pthread_mutex_destroy(&work->baseline_lock);
    pthread_mutex_destroy(&work->error_lock);
    if (work->has_error) {
        *error = work->error;
    }
    return !work->has_error;
}

bool workshop_is_stopped(const struct workshop *work) {
    return work->has_error || (work->options->stop && *work->options->stop);
}

static void set_status(struct build *build, enum cuda_status status, const char *message) {
    build->status = status;
    snprintf(build->message, sizeof build->message, "%.*s", (int)sizeof build->message - 1,
             message);
}

static struct build build_start(const struct workshop *work, int opt_level) {
    struct build build = {.status = CUDA_DONE, .opt_level = opt_level};
    build.owned = heap_alloc(work->subject->modules.count, sizeof *build.owned);
    build.cubins = heap_alloc(work->subject->modules.count, sizeof(const struct cubin *));
    build.fuel = heap_alloc(work->batch->input_count, sizeof *build.fuel);
    for (size_t i = 0; work->session.crew && i < work->batch->input_count; i++) {
        uint64_t trips = work->batch->trips ? work->batch->trips[i] : 0;
        build.fuel[i] = trips < FUEL_MOST / FUEL_FACTOR ? (uint32_t)trips * FUEL_FACTOR : FUEL_MOST;
        build.fuel[i] += FUEL_LEAST;
    }
    return build;
}

void build_free(const struct workshop *work, struct build *build) {
    for (size_t i = 0; build->owned && i < work->subject->modules.count; i++) {
        buffer_free(&build->owned[i].bytes);
    }
    free(build->owned);
    free(build->cubins);
    free(build->fuel);
}

static void build_module(struct workshop *work, struct build *build, size_t index,
                         const struct ir_module *module, bool is_schema) {
    if (build->status != CUDA_DONE || workshop_is_stopped(work)) {
        build->status = build->status == CUDA_DONE ? CUDA_PENDING : build->status;
        return;
    }
    const struct ir_module *original = work->subject->modules.items[index];
    int version = bytecode_default_version(original);
    struct compiler_request request = {module, version, build->opt_level, is_schema};
    struct cubin *cubin = &build->owned[index];
    struct error error = {0};
    build->cubins[index] = cubin;
    if (!compiler_compile(work->compiler, &request, cubin, &error)) {
        pthread_mutex_lock(&work->error_lock);
        work->error = error;
        work->has_error = true;
        pthread_mutex_unlock(&work->error_lock);
        build->status = CUDA_PENDING;
    } else if (cubin->status != CUDA_DONE) {
        set_status(build, cubin->status, buffer_string(&cubin->bytes));
    }
}

void build_tamed(struct workshop *work, struct build *build, size_t index, struct ir_module *module,
                 bool is_schema) {
    struct error error = {0};
    if (!tame_module(module, compiler_arch(work->compiler), is_schema, &error)) {
        set_status(build, CUDA_REFUSED, error.message);
    }
    build_module(work, build, index, module, is_schema);
    ir_module_destroy(module);
}

void build_check(struct workshop *work, struct session *session, struct build *build) {
    struct variant original = {0};
    struct session_run run = {&original, build->cubins, .selector = 0};
    while (session->crew && build->status == CUDA_DONE && run.input < work->batch->input_count) {
        uint32_t *fuel = &build->fuel[run.input];
        struct outcome outcome = {0};
        struct error error = {0};
        run.fuel = *fuel / FUEL_MARGIN;
        enum cuda_status status = session_run(session, &run, &outcome, &error);
        if (status != CUDA_DONE) {
            set_status(build, status, error.message);
        } else if (outcome.finding == FINDING_ACCEPTED) {
            run.input++;
        } else if (session->ran_out && *fuel < FUEL_MOST / 4) {
            *fuel *= 4;
        } else {
            error_set(&error, ERROR_MACHINE, "the original fails once it is given fuel: %s",
                      outcome.evidence.text);
            set_status(build, CUDA_FAILED, error.message);
        }
    }
}

// The modules of one build, compiled at once. Each part shares the arrays of the whole.
struct assembly {
    struct workshop *work;
    struct build *parts;
    struct ir_module **schemata;
};

static void compile_as_written(void *context, size_t index) {
    struct assembly *assembly = context;
    const struct ir_module *module = assembly->work->subject->modules.items[index];
    build_module(assembly->work, &assembly->parts[index], index, module, false);
}

static void compile_tamed(void *context, size_t index) {
    struct assembly *assembly = context;
    struct build *part = &assembly->parts[index];
    struct ir_module *schema = assembly->schemata ? assembly->schemata[index] : NULL;
    part->opt_level = schema ? 0 : part->opt_level;
    build_tamed(assembly->work, part, index,
                schema ? schema : ir_module_clone(assembly->work->subject->modules.items[index]),
                schema != NULL);
}

static struct build assemble(struct workshop *work, int opt_level, pool_task *compile,
                             struct ir_module **schemata) {
    struct build build = build_start(work, opt_level);
    size_t count = work->subject->modules.count;
    struct assembly assembly = {work, heap_alloc(count, sizeof build), schemata};
    for (size_t i = 0; i < count; i++) {
        assembly.parts[i] = build;
    }
    pool_for(work->options->pool, count, compile, &assembly);
    for (size_t i = 0; i < count && build.status == CUDA_DONE; i++) {
        set_status(&build, assembly.parts[i].status, assembly.parts[i].message);
    }
    free(assembly.parts);
    return build;
}

static void check_once(struct workshop *work, struct build *build) {
    struct session session = work->session;
    build_check(work, &session, build);
    session_pause(&session);
}

void workshop_make_ensemble(struct workshop *work, struct ir_module **schemata) {
    work->ensemble = assemble(work, work->subject->opt_level, compile_tamed, schemata);
    check_once(work, &work->ensemble);
}

static struct build make_baseline(struct workshop *work, int opt_level) {
    struct build build = assemble(work, opt_level, compile_tamed, NULL);
    if (work->needs_taming) {
        check_once(work, &build);
    }
    return build;
}

static const struct build *baseline(struct workshop *work) {
    pthread_mutex_lock(&work->baseline_lock);
    if (!work->has_baseline) {
        work->has_baseline = true;
        work->baseline = make_baseline(work, work->subject->opt_level);
        // The optimiser is known to break some loops, and fuel changes their shape.
        if (work->baseline.status == CUDA_FAILED && work->needs_taming &&
            work->subject->opt_level > 0) {
            build_free(work, &work->baseline);
            work->baseline = make_baseline(work, 0);
        }
    }
    pthread_mutex_unlock(&work->baseline_lock);
    return &work->baseline;
}

static struct build borrow(const struct workshop *work, const struct build *base) {
    struct build build = build_start(work, base->opt_level);
    set_status(&build, base->status, base->message);
    memcpy(build.cubins, base->cubins, work->subject->modules.count * sizeof(const struct cubin *));
    memcpy(build.fuel, base->fuel, work->batch->input_count * sizeof *build.fuel);
    return build;
}

struct build build_create(const struct workshop *work) {
    return build_start(work, work->subject->opt_level);
}

struct build build_original(struct workshop *work) {
    return assemble(work, work->subject->opt_level, compile_as_written, NULL);
}

struct build build_from_baseline(struct workshop *work) {
    return borrow(work, baseline(work));
}

struct build build_from_ensemble(struct workshop *work) {
    return borrow(work, work->ensemble.status == CUDA_DONE ? &work->ensemble : baseline(work));
}
