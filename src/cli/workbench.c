#include "cli/workbench.h"

#include "base/clock.h"
#include "base/file.h"
#include "case/run/run.h"
#include "case/yaml/load.h"
#include "cli/corpus.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/terminal.h"

#include <stdlib.h>

const char *workbench_cache_folder(struct arena *arena, const struct arguments *arguments) {
    static const struct {
        const char *variable;
        const char *below;
    } homes[] = {
        {"TILEREF_CACHE", ""},
        {"XDG_CACHE_HOME", "/tileref-mutate"},
        {"HOME", "/.cache/tileref-mutate"},
    };
    if (arguments->no_cache || arguments->cache) {
        return arguments->no_cache ? NULL : arguments->cache;
    }
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        const char *home = getenv(homes[i].variable);
        if (home && *home) {
            return arena_format(arena, "%s%s", home, homes[i].below);
        }
    }
    return NULL;
}

static int job_count(const struct arguments *arguments) {
    return arguments->jobs ? arguments->jobs : pool_processors();
}

static struct run_options options_for(struct arena *arena, const struct arguments *arguments) {
    const char *cache = workbench_cache_folder(arena, arguments);
    return (struct run_options){
        .backend = BACKEND_CPU,
        .schemata = !arguments->no_schemata,
        .selection = arguments->selection,
        .tolerance = arguments->given & OPTION(TOLERANCE) ? &arguments->tolerance : NULL,
        .full_matrix = arguments->full_matrix,
        .shard = arguments->shard.index,
        .shard_count = arguments->shard.count,
        .pool = pool_create(job_count(arguments)),
        .cache = cache ? file_join(arena, cache, "verdicts") : NULL,
        .deadline = arguments->given & OPTION(BUDGET) ? clock_seconds() + arguments->budget : 0,
    };
}

bool workbench_open(struct workbench *workbench, const struct arguments *arguments,
                    size_t case_words, struct error *error) {
    *workbench = (struct workbench){.arguments = arguments};
    struct arena *arena = &workbench->arena;
    workbench->options = options_for(arena, arguments);
    if (!arguments->all && case_words == 0) {
        return error_set(error, ERROR_INPUT, "name a case, or give --all; --help says more");
    }
    name_list paths = {0};
    bool ok = !arguments->all || corpus_find_all(arena, &paths, error);
    for (size_t i = 0; ok && i < case_words; i++) {
        ok = corpus_find(arena, arguments->operands.items[i], &paths, error);
    }
    if (!ok) {
        return false;
    }
    workbench->files = ARENA_NEW(arena, struct case_file *, paths.count);
    workbench->file_count = paths.count;
    return run_load_cases(paths.items, paths.count, workbench->options.pool, workbench->files,
                          error) &&
           selection_check(&arguments->selection, workbench->files, paths.count, error);
}

void workbench_close(struct workbench *workbench) {
    if (!cuda_close(workbench->options.device)) {
        terminal_note("a GPU worker is stuck in the driver and could not be ended; check with "
                      "nvidia-smi that the GPU still works, and tell its administrator if not");
    }
    pool_destroy(workbench->options.pool);
    for (size_t i = 0; i < workbench->file_count; i++) {
        if (workbench->files[i]) {
            case_destroy(workbench->files[i]);
        }
    }
    arena_free(&workbench->arena);
}

// A thread that waits for a worker, or for another's compile, would leave its core idle. So a
// device gets more threads than compilers.
static bool open_device(struct workbench *workbench, const char *arch, struct error *error) {
    int jobs = job_count(workbench->arguments);
    struct pool *pool = pool_create(2 * jobs - 1);
    struct cuda_options options = {
        .cache = workbench_cache_folder(&workbench->arena, workbench->arguments),
        .schemata = workbench->options.schemata,
        .jobs = jobs,
        .pool = pool,
        .arch = arch,
        .stop = workbench->options.stop,
    };
    workbench->options.device = cuda_open(&options, error);
    if (!workbench->options.device) {
        pool_destroy(pool);
        return false;
    }
    pool_destroy(workbench->options.pool);
    workbench->options.pool = pool;
    return true;
}

bool workbench_choose_backend(struct workbench *workbench, struct error *error) {
    enum backend wanted = workbench->arguments->backend;
    workbench->options.stop = interrupt_watch();
    if (wanted == BACKEND_CPU) {
        return true;
    }
    struct error cause = {0};
    if (!open_device(workbench, NULL, &cause)) {
        if (wanted) {
            *error = cause;
            return error_prefix(error, "--backend %s: ", backend_name(wanted));
        }
        terminal_note("using the interpreter: %s", cause.message);
        return true;
    }
    workbench->options.backend = wanted ? wanted : BACKEND_CUDA;
    const struct cuda_description *device = cuda_describe(workbench->options.device);
    terminal_note("using %s (%s), driver %s, tileiras %s", device->gpu, device->arch,
                  device->driver, device->compiler);
    return true;
}

bool workbench_choose_compiler(struct workbench *workbench, const char *arch, struct error *error) {
    workbench->options.stop = interrupt_watch();
    workbench->options.compile_only = true;
    return open_device(workbench, arch, error);
}

bool workbench_run(const struct workbench *workbench, struct run_result *run, struct error *error) {
    struct progress progress;
    struct run_options options = workbench->options;
    progress_start(&progress, &options, workbench->file_count);
    bool ok = run_cases(workbench->files, workbench->file_count, &options, run, error);
    progress_end(&progress);
    return ok;
}
