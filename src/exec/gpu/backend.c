#include "exec/gpu/backend.h"

#include "base/heap.h"
#include "exec/gpu/build.h"

#include <stdlib.h>

struct cuda_backend *cuda_open(const struct cuda_options *options, struct error *error) {
    struct cuda_backend *backend = heap_alloc(1, sizeof *backend);
    struct cuda_description *description = &backend->description;
    backend->options = *options;
    if (options->arch) {
        COPY_TEXT(description->arch, options->arch);
    } else {
        int count_each = options->workers > 0 ? options->workers : WORKERS_A_GPU;
        backend->workers = worker_pool_open(count_each, options->stop, description, error);
    }
    if (options->arch || backend->workers) {
        backend->compiler = compiler_open(options, description, error);
    }
    if (!backend->compiler) {
        cuda_close(backend);
        return NULL;
    }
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

bool cuda_check_compiler(struct cuda_backend *backend, struct error *error) {
    return compiler_check(backend->compiler, error);
}

double cuda_compiler_seconds(const struct cuda_backend *backend) {
    return compiler_seconds(backend->compiler);
}
