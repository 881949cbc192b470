// A build is a cubin for each of a subject's modules, and the fuel that they need on each input.
#pragma once

#include "exec/gpu/device/session.h"
#include "exec/memory/fuel.h"

#include <pthread.h>

// backend.c opens and closes it, and batch.c gives it work.
struct cuda_backend {
    struct cuda_options options;
    struct cuda_description description;
    struct worker_pool *workers; // NULL if it only compiles
    struct compiler *compiler;
};

// Each step below does nothing once the status is not CUDA_DONE.
struct build {
    enum cuda_status status;
    char message[400];
    int opt_level;
    struct cubin *owned;         // by module: those that this build compiled
    const struct cubin **cubins; // by module: its own, or borrowed
    struct gpu_fuel *fuel;       // by input
};

// What the builds of one batch share. Threads may use it at once.
struct builds {
    const struct cuda_backend *backend;
    struct cuda_batch *batch;
    const struct subject *subject;
    bool needs_instrumenting; // the original has a loop or an assertion
    struct layout *layouts;
    struct session session; // for each thread to copy

    pthread_mutex_t unmutated_lock;
    bool has_unmutated;
    struct build unmutated;          // the original, instrumented; made when first needed
    struct build unmutated_schemata; // the same from schemata; CUDA_PENDING until made

    atomic_bool has_error;
    struct error error; // why the run cannot go on; written by the thread that set `has_error`
};

// With no workers, nothing is run.
void builds_open(struct builds *builds, const struct cuda_backend *backend,
                 struct worker_pool *workers, struct cuda_batch *batch);
// Fails if the run cannot go on.
bool builds_close(struct builds *builds, struct error *error);
bool builds_is_stopped(const struct builds *builds);

// Makes `unmutated_schemata`. While one module is mutated, the others must still be instrumented,
// and their own schemata with the selector at 0 serve for that at no further compile. Takes over a
// schema, or NULL, for each module, and compiles the schemata at -O0.
void builds_add_schemata(struct builds *builds, struct ir_module **schemata);

// A build with no cubins yet.
struct build build_create(const struct builds *builds, int opt_level);
// The modules as they were written, but for those that have an assertion.
struct build build_original(struct builds *builds);
// Each borrows the cubins and the fuel of `unmutated` or `unmutated_schemata`. The first stands in
// for the second if that was not made, or failed.
struct build build_from_unmutated(struct builds *builds);
struct build build_from_schemata(struct builds *builds);
void build_free(const struct builds *builds, struct build *build);

// Compiles a module to stand for the subject's at `index`.
void build_module(struct builds *builds, struct build *build, size_t index,
                  const struct ir_module *module, enum instrument_level level);

// Runs the original as this build has it, on every input, and raises the fuel until it does not run
// out.
void build_check(struct builds *builds, struct session *session, struct build *build);
