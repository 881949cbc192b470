#include "exec/gpu/backend.h"

#include "base/die.h"
#include "base/file.h"
#include "base/heap.h"
#include "exec/gpu/batch.h"

#include <stdio.h>
#include <stdlib.h>

struct cuda_backend {
    struct cuda_options options;
    struct cuda_description description;
    struct crew *crew; // NULL if it only compiles
    struct compiler *compiler;
};

// The Driver API knows only the version of CUDA. The release is the first word of the kernel
// module's banner that is digits and dots.
static void describe_driver(int version, struct cuda_description *description) {
    struct buffer banner = {0};
    struct error ignored;
    const char *release = "";
    char *rest = NULL;
    if (file_read("/proc/driver/nvidia/version", 1 << 16, &banner, &ignored)) {
        for (char *word = strtok_r(banner.data, " \n", &rest); word && !*release;
             word = strtok_r(NULL, " \n", &rest)) {
            release = strchr(word, '.') && strspn(word, "0123456789.") == strlen(word) ? word : "";
        }
    }
    snprintf(description->driver, sizeof description->driver, "%.30s%sCUDA %d.%d", release,
             *release ? ", " : "", version / 1000, version % 1000 / 10);
    buffer_free(&banner);
}

static struct crew *open_crew(int workers, const atomic_bool *stop,
                              struct cuda_description *description, struct error *error) {
    struct greeting greeting;
    struct crew *crew = crew_open(workers, stop, &greeting, error);
    if (crew) {
        memcpy(description->gpu, greeting.gpu, sizeof description->gpu);
        snprintf(description->arch, sizeof description->arch, "sm_%d", greeting.capabilities[0]);
        describe_driver(greeting.driver_version, description);
        description->gpu_count = greeting.gpu_count;
    }
    return crew;
}

bool cuda_probe(struct cuda_description *description, struct error *error) {
    *description = (struct cuda_description){0};
    struct crew *crew = open_crew(0, NULL, description, error);
    bool ok = crew != NULL;
    crew_close(crew);
    return ok;
}

struct cuda_backend *cuda_open(const struct cuda_options *options, struct error *error) {
    struct cuda_backend *backend = heap_alloc(1, sizeof *backend);
    struct cuda_description *description = &backend->description;
    backend->options = *options;
    if (options->arch) {
        snprintf(description->arch, sizeof description->arch, "%s", options->arch);
    } else {
        int workers = options->workers > 0 ? options->workers : CREW_WORKERS;
        backend->crew = open_crew(workers, options->stop, description, error);
    }
    if (options->arch || backend->crew) {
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
    bool have_ended = crew_close(backend->crew);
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
    REQUIRE(backend->crew);
    return batch_process(&backend->options, backend->compiler, backend->crew, batch, error);
}

bool cuda_compile(struct cuda_backend *backend, struct cuda_batch *batch, struct error *error) {
    return batch_process(&backend->options, backend->compiler, NULL, batch, error);
}
