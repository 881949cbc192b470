// A build is a cubin for each of a case's modules, and the fuel that they need on each input.
#pragma once

#include "exec/gpu/device/session.h"
#include "exec/memory/fuel.h"

#include <pthread.h>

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
    struct cubin *owned;
    const struct cubin **cubins;
    struct gpu_fuel *fuel;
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
    struct build unmutated_schemata; // the same from schemata; CUDA_PENDING unless it has been made

    atomic_bool has_error;
    struct error error; // why the run cannot go on; written by the thread that set `has_error`
};

// With no workers, nothing is run.
void builds_open(struct builds *builds, const struct cuda_backend *backend,
                 struct worker_pool *workers, struct cuda_batch *batch);
// Fails if the run cannot go on.
bool builds_close(struct builds *builds, struct error *error);
bool builds_is_stopped(const struct builds *builds);

// The modules of a sequence that are not mutated still need instrumenting, and a schema with its
// selector at 0 has that already. Takes over a schema, or NULL, for each module, and compiles them
// at -O0.
void builds_add_schemata(struct builds *builds, struct ir_module **schemata);

// A build with no cubins yet.
struct build build_create(const struct builds *builds, int opt_level);
// The modules as they were written, uninstrumented.
struct build build_original(struct builds *builds);
// Each borrows the cubins and the fuel. Where no schemata have passed, the unmutated build stands
// in.
struct build build_from_unmutated(struct builds *builds);
struct build build_from_schemata(struct builds *builds);
void build_free(const struct builds *builds, struct build *build);

// Instruments a module and compiles it, to stand for the case's at `index`. Destroys the module.
void build_instrumented(struct builds *builds, struct build *build, size_t index,
                        struct ir_module *module, bool is_schema);

// Runs the original as this build has it, on every input, and raises the fuel until that is ample.
void build_check(struct builds *builds, struct session *session, struct build *build);
