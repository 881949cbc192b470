// Compiling the kernels with no mutant, which is the floor for a run on a GPU.
#include "case/yaml/load.h"
#include "exec/gpu/backend.h"
#include "tests/benchmark/probe/probe.h"

#include <stdio.h>
#include <stdlib.h>

struct compilation {
    struct cuda_backend *backend;
    char **paths;
    struct variant variant;
    atomic_bool has_failed;
    struct error *error; // the first
};

// A kernel that needs a newer GPU costs a run the same attempt.
static void compile_case(void *context, size_t index) {
    struct compilation *compilation = context;
    struct error error = {0};
    struct case_file *file = case_load(compilation->paths[index], &error);
    struct cuda_job job = {.variant = compilation->variant};
    struct cuda_batch batch = {file ? &file->subject : NULL, .jobs = &job, .job_count = 1,
                               .alone = true};
    bool ok = file && cuda_compile(compilation->backend, &batch, &error) &&
              (job.status == CUDA_DONE || job.status == CUDA_UNSUPPORTED ||
               error_set(&error, ERROR_MACHINE, "%s: %s", file->subject.name, job.message));
    if (!ok && !atomic_exchange(&compilation->has_failed, true)) {
        *compilation->error = error;
    }
    if (file) {
        case_destroy(file);
    }
}

static bool compile_cases(struct cuda_options options, struct variant variant, int count,
                          char **paths, struct error *error) {
    struct compilation compilation = {cuda_open(&options, error), paths, variant, .error = error};
    if (!compilation.backend) {
        return false;
    }
    struct pool *pool = pool_create(options.jobs);
    pool_for(pool, (size_t)count, compile_case, &compilation);
    printf("%.6f\n", cuda_compiler_seconds(compilation.backend));
    pool_destroy(pool);
    cuda_close(compilation.backend);
    return !compilation.has_failed;
}

bool probe_originals(int count, char **words, struct error *error) {
    struct cuda_options options = {.arch = words[0], .jobs = (int)strtol(words[1], NULL, 10)};
    return options.jobs > 0
               ? compile_cases(options, (struct variant){0}, count - 2, words + 2, error)
               : error_set(error, ERROR_INPUT, "JOBS must be positive");
}

// A change to the launches alone needs just the original with fuel.
bool probe_prepare(int count, char **words, struct error *error) {
    struct cuda_options options = {.arch = words[0], .cache = words[1], .jobs = 1};
    struct variant relaunched = {.edit = {.change = PLAN_MODULES_RELOADED}};
    return compile_cases(options, relaunched, count - 2, words + 2, error);
}
