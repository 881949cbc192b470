#include "exec/gpu/backend.h"

#include "base/die.h"
#include "base/heap.h"
#include "exec/gpu/batch.h"

#include <stdio.h>
#include <stdlib.h>

struct cuda_backend {
    struct cuda_options options;
    struct cuda_description description;
    struct worker_pool *workers; // NULL if it only compiles
    struct compiler *compiler;
};

static struct worker_pool *open_workers(int count_each, const atomic_bool *stop,
                                        struct cuda_description *description, struct error *error) {
    struct greeting greeting;
    struct worker_pool *workers = worker_pool_open(count_each, stop, &greeting, error);
    if (workers) {
        *description = greeting.description;
        description->gpu_count = greeting.gpu_count;
    }
    return workers;
}

bool cuda_probe(struct cuda_description *description, struct error *error) {
    *description = (struct cuda_description){0};
    struct worker_pool *workers = open_workers(0, NULL, description, error);
    bool ok = workers != NULL;
    worker_pool_close(workers);
    return ok;
}

struct cuda_backend *cuda_open(const struct cuda_options *options, struct error *error) {
    struct cuda_backend *backend = heap_alloc(1, sizeof *backend);
    struct cuda_description *description = &backend->description;
    backend->options = *options;
    if (options->arch) {
        snprintf(description->arch, sizeof description->arch, "%s", options->arch);
    } else {
        int count_each = options->workers > 0 ? options->workers : WORKERS_A_GPU;
        backend->workers = open_workers(count_each, options->stop, description, error);
    }
    if (options->arch || backend->workers) {
        backend->compiler = compiler_open(options, description->arch, error);
    }
    if (!backend->compiler) {
        cuda_close(backend);
        return NULL;
    }
    snprintf(description->compiler, sizeof description->compiler, "%s",
             compiler_version(backend->compiler));
    return backend;
}

bool cuda_close(struct cuda_backend *backend) {
    if (!backend) {
        return true;
    }
    bool have_ended = worker_pool_close(backend->workers);
    compiler_close(backend->compiler);
    free(backend);
    return have_ended;
}

const struct cuda_description *cuda_describe(const struct cuda_backend *backend) {
    return &backend->description;
}

double cuda_compiler_seconds(const struct cuda_backend *backend) {
    return compiler_seconds(backend->compiler);
}

bool cuda_judge(struct cuda_backend *backend, struct cuda_batch *batch, struct error *error) {
    REQUIRE(backend->workers);
    return batch_process(&backend->options, backend->compiler, backend->workers, batch, error);
}

bool cuda_compile(struct cuda_backend *backend, struct cuda_batch *batch, struct error *error) {
    return batch_process(&backend->options, backend->compiler, NULL, batch, error);
}
