// A build is a cubin for each of a case's modules, and the fuel that they need on each input.
#pragma once

#include "exec/gpu/device/session.h"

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
    const struct subject *subject;
    bool needs_taming; // the original has a loop or an assertion
    struct layout *layouts;
    struct session session; // for each thread to copy

    pthread_mutex_t baseline_lock;
    bool has_baseline;
    struct build baseline; // the original, tamed; made when first needed
    struct build ensemble; // the same from schemata; CUDA_PENDING unless it has been made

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

// The modules of a sequence that are not mutated still need taming, and a schema with its
// selector at 0 has that already. Takes over a schema, or NULL, for each module, and compiles them
// at -O0.
void workshop_make_ensemble(struct workshop *work, struct ir_module **schemata);

// A build with no cubins yet.
struct build build_create(const struct workshop *work);
// The modules as they were written, untamed.
struct build build_original(struct workshop *work);
// Each borrows the cubins and the fuel. Where no ensemble has passed, the baseline stands in.
struct build build_from_baseline(struct workshop *work);
struct build build_from_ensemble(struct workshop *work);
void build_free(const struct workshop *work, struct build *build);

// Tames a module and compiles it, to stand for the case's at `index`. Destroys the module.
void build_tamed(struct workshop *work, struct build *build, size_t index, struct ir_module *module,
                 bool is_schema);

// Runs the original as this build has it, on every input, and raises the fuel until that is ample.
void build_check(struct workshop *work, struct session *session, struct build *build);
