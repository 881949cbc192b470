// A build is a cubin for each of a case's modules, and the fuel that they need on each trial.
#pragma once

#include "cuda/session.h"

#include <pthread.h>

// Each step below does nothing once the status is not CUDA_DONE.
struct build {
    enum cuda_status status;
    char message[400];
    int opt_level;
    struct cubin *owned;
    const struct cubin **cubins;
    uint32_t *fuel;
};

// What the builds of one batch share. Threads may use it at once.
struct workshop {
    const struct cuda_options *options;
    struct compiler *compiler;
    struct cuda_batch *batch;
    const struct case_file *file;
    bool has_loops; // in the original
    struct layout *layouts;
    struct session session; // for each thread to copy

    pthread_mutex_t baseline_lock;
    bool has_baseline;
    struct build baseline; // the original with fuel, made when first needed

    pthread_mutex_t error_lock;
    atomic_bool has_error;
    struct error error; // why the run cannot go on
};

// With no crew, nothing is run.
void workshop_open(struct workshop *work, const struct cuda_options *options,
                   struct compiler *compiler, struct crew *crew, struct cuda_batch *batch);
// Fails if the run cannot go on.
bool workshop_close(struct workshop *work, struct error *error);
bool workshop_is_stopped(const struct workshop *work);

// A build that borrows the baseline's cubins and fuel, or else has no cubins yet.
struct build build_derive(struct workshop *work, bool from_baseline);
void build_free(const struct workshop *work, struct build *build);

// Compiles a module as it is, to stand for the case's at `index`.
void build_module(struct workshop *work, struct build *build, size_t index,
                  const struct ir_module *module, bool is_schema);
// The same with its loops bounded. Destroys the module.
void build_with_fuel(struct workshop *work, struct build *build, size_t index,
                     struct ir_module *module, bool is_schema);

// Runs the original as this build has it, on every trial, and raises the fuel until that is ample.
// `schema_module` is SIZE_MAX for a build with no schema.
void build_check(struct workshop *work, struct session *session, struct build *build,
                 size_t schema_module);
