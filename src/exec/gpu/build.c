// Makes the cubins that a run needs. A mutant changes one module, so its build compiles that one
// and borrows the others from a build of the unmutated subject, which is made once, when first
// needed. Fuel is calibrated by experiment: the
// unmutated code is run on each input, and its fuel is raised until it no longer runs out. A
// mutant's fuel follows from that amount (see exec/memory/fuel.h). That run is also a control: if
// instrumenting or merging has broken the kernel, the build fails, and no mutant is blamed.
#include "exec/gpu/build.h"

#include "base/heap.h"
#include "bytecode/writer.h"

#include <stdlib.h>

void builds_open(struct builds *builds, const struct cuda_backend *backend,
                 struct worker_pool *workers, struct cuda_batch *batch) {
    *builds = (struct builds){backend, batch, .subject = batch->subject};
    pthread_mutex_init(&builds->unmutated_lock, NULL);
    for (size_t i = 0; i < batch->subject->modules.count; i++) {
        builds->needs_instrumenting |= instrument_is_needed(batch->subject->modules.items[i]);
    }
    size_t count = workers ? batch->input_count : 0;
    builds->layouts = heap_alloc(count, sizeof *builds->layouts);
    for (size_t i = 0; i < count; i++) {
        layout_create(&builds->layouts[i], &batch->oracles[i]);
        layout_fill(&builds->layouts[i]);
    }
    builds->session =
        (struct session){workers, &backend->options, workers ? worker_pool_new_owner(workers) : 0,
                         builds->layouts, .layout_count = count};
}

bool builds_close(struct builds *builds, struct error *error) {
    for (size_t i = 0; i < builds->session.layout_count; i++) {
        layout_free(&builds->layouts[i]);
    }
    free(builds->layouts);
    build_free(builds, &builds->unmutated);
    build_free(builds, &builds->unmutated_schemata);
    pthread_mutex_destroy(&builds->unmutated_lock);
    if (builds->has_error) {
        *error = builds->error;
    }
    return !builds->has_error;
}

bool builds_is_stopped(const struct builds *builds) {
    return builds->has_error || session_is_stopped(&builds->session);
}

static void set_status(struct build *build, enum cuda_status status, const char *message) {
    build->status = status;
    COPY_TEXT(build->message, message);
}

struct build build_create(const struct builds *builds, int opt_level) {
    struct build build = {.status = CUDA_DONE, .opt_level = opt_level};
    build.owned = heap_alloc(builds->subject->modules.count, sizeof *build.owned);
    build.cubins = heap_alloc(builds->subject->modules.count, sizeof(const struct cubin *));
    build.fuel = heap_alloc(builds->batch->input_count, sizeof *build.fuel);
    for (size_t i = 0; builds->session.workers && i < builds->batch->input_count; i++) {
        build.fuel[i] = gpu_fuel_start(&builds->batch->trips[i]);
    }
    return build;
}

void build_free(const struct builds *builds, struct build *build) {
    for (size_t i = 0; build->owned && i < builds->subject->modules.count; i++) {
        buffer_free(&build->owned[i].bytes);
    }
    free(build->owned);
    free(build->cubins);
    free(build->fuel);
}

void build_module(struct builds *builds, struct build *build, size_t index,
                  const struct ir_module *module, enum instrument_level level) {
    if (build->status != CUDA_DONE || builds_is_stopped(builds)) {
        build->status = build->status == CUDA_DONE ? CUDA_PENDING : build->status;
        return;
    }
    const struct ir_module *original = builds->subject->modules.items[index];
    int version = bytecode_default_version(original);
    struct compiler_request request = {module, version, build->opt_level, level,
                                       builds->batch->original_seconds};
    struct cubin *cubin = &build->owned[index];
    struct error error = {0};
    build->cubins[index] = cubin;
    if (!compiler_compile(builds->backend->compiler, &request, cubin, &error)) {
        if (!atomic_exchange(&builds->has_error, true)) {
            builds->error = error;
        }
        build->status = CUDA_PENDING;
    } else if (cubin->status != CUDA_DONE) {
        set_status(build, cubin->status, buffer_string(&cubin->bytes));
    }
}

void build_check(struct builds *builds, struct session *session, struct build *build) {
    struct variant original = {0};
    struct gpu_run run = {&original, build->cubins, .selector = 0};
    while (session->workers && build->status == CUDA_DONE &&
           run.input < builds->batch->input_count) {
        struct gpu_fuel *fuel = &build->fuel[run.input];
        struct outcome outcome = {0};
        struct error error = {0};
        run.fuel = gpu_fuel_of_original(*fuel);
        enum cuda_status status = session_run(session, &run, &outcome, &error);
        if (status != CUDA_DONE) {
            set_status(build, status, error.message);
        } else if (outcome.finding == FINDING_ACCEPTED) {
            run.input++;
        } else if (!session->ran_out || !gpu_fuel_raise(fuel)) {
            error_set(&error, ERROR_MACHINE, "the original fails once it is given fuel: %s",
                      outcome.evidence.text);
            set_status(build, CUDA_FAILED, error.message);
        }
    }
}

// The modules of one build, compiled at once. Each part shares the arrays of the whole.
struct assembly {
    struct builds *builds;
    struct build *parts;
    struct ir_module **schemata;
};

static void compile_as_written(void *context, size_t index) {
    struct assembly *assembly = context;
    const struct ir_module *module = assembly->builds->subject->modules.items[index];
    build_module(assembly->builds, &assembly->parts[index], index, module, INSTRUMENT_ORIGINAL);
}

static void compile_instrumented(void *context, size_t index) {
    struct assembly *assembly = context;
    struct build *part = &assembly->parts[index];
    struct ir_module *schema = assembly->schemata ? assembly->schemata[index] : NULL;
    part->opt_level = schema ? 0 : part->opt_level;
    if (schema) {
        build_module(assembly->builds, part, index, schema, INSTRUMENT_QUICK_SCHEMA);
        ir_module_destroy(schema);
    } else {
        build_module(assembly->builds, part, index, assembly->builds->subject->modules.items[index],
                     INSTRUMENT_FULLY);
    }
}

static struct build assemble(struct builds *builds, int opt_level, pool_task *compile,
                             struct ir_module **schemata) {
    struct build build = build_create(builds, opt_level);
    size_t count = builds->subject->modules.count;
    struct assembly assembly = {builds, heap_alloc(count, sizeof build), schemata};
    for (size_t i = 0; i < count; i++) {
        assembly.parts[i] = build;
    }
    pool_for(builds->backend->options.pool, count, compile, &assembly);
    for (size_t i = 0; i < count && build.status == CUDA_DONE; i++) {
        set_status(&build, assembly.parts[i].status, assembly.parts[i].message);
    }
    free(assembly.parts);
    return build;
}

static void check_once(struct builds *builds, struct build *build) {
    struct session session = builds->session;
    build_check(builds, &session, build);
    session_pause(&session);
}

void builds_add_schemata(struct builds *builds, struct ir_module **schemata) {
    builds->unmutated_schemata =
        assemble(builds, builds->subject->opt_level, compile_instrumented, schemata);
    check_once(builds, &builds->unmutated_schemata);
}

static struct build make_unmutated(struct builds *builds, int opt_level) {
    struct build build = assemble(builds, opt_level, compile_instrumented, NULL);
    if (builds->needs_instrumenting) {
        check_once(builds, &build);
    }
    return build;
}

static const struct build *unmutated(struct builds *builds) {
    pthread_mutex_lock(&builds->unmutated_lock);
    if (!builds->has_unmutated) {
        builds->has_unmutated = true;
        builds->unmutated = make_unmutated(builds, builds->subject->opt_level);
        // The optimiser is known to break some loops, and fuel changes their shape.
        if (builds->unmutated.status == CUDA_FAILED && builds->needs_instrumenting &&
            builds->subject->opt_level > 0) {
            build_free(builds, &builds->unmutated);
            builds->unmutated = make_unmutated(builds, 0);
        }
    }
    pthread_mutex_unlock(&builds->unmutated_lock);
    return &builds->unmutated;
}

static struct build borrow(const struct builds *builds, const struct build *base) {
    struct build build = build_create(builds, base->opt_level);
    set_status(&build, base->status, base->message);
    memcpy(build.cubins, base->cubins,
           builds->subject->modules.count * sizeof(const struct cubin *));
    memcpy(build.fuel, base->fuel, builds->batch->input_count * sizeof *build.fuel);
    return build;
}

struct build build_original(struct builds *builds) {
    return assemble(builds, builds->subject->opt_level, compile_as_written, NULL);
}

struct build build_from_unmutated(struct builds *builds) {
    return borrow(builds, unmutated(builds));
}

struct build build_from_schemata(struct builds *builds) {
    return borrow(builds, builds->unmutated_schemata.status == CUDA_DONE
                              ? &builds->unmutated_schemata
                              : unmutated(builds));
}
