#include "cli/invocation.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/store.h"
#include "case/run/run.h"
#include "case/yaml/load.h"
#include "cli/command.h"
#include "cli/corpus.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/terminal.h"

#include <stdlib.h>

const char *invocation_cache_folder(struct arena *arena, const struct arguments *arguments) {
    return arguments->no_cache ? NULL
           : arguments->cache  ? arguments->cache
                               : store_default_folder(arena);
}

static struct run_options options_for(struct arena *arena, const struct arguments *arguments) {
    const char *cache = invocation_cache_folder(arena, arguments);
    return (struct run_options){
        .backend = BACKEND_CPU,
        .schemata = !arguments->no_schemata,
        .selection = arguments->selection,
        .tolerance = arguments->given & OPTION(TOLERANCE) ? &arguments->tolerance : NULL,
        .full_matrix = arguments->full_matrix,
        .work = arguments->work,
        .shard = arguments->shard.index,
        .shard_count = arguments->shard.count,
        .pool = pool_create(arguments->jobs),
        .cache = cache ? file_join(arena, cache, VERDICT_STORE) : NULL,
        .deadline = arguments->given & OPTION(BUDGET) ? clock_seconds() + arguments->budget : 0,
    };
}

// A command with no report says so at once.
static void note_passed_over(struct invocation *invocation, const struct corpus *corpus) {
    LIST_EACH (omission, corpus->passed_over) {
        if (list_has_name(&corpus->paths, omission->name)) {
            continue;
        }
        LIST_ADD(&invocation->arena, invocation->passed_over, *omission);
        if (!invocation->arguments->command->writes_reports) {
            terminal_note("left out: %s: %s", omission->name, omission->cause);
        }
    }
}

bool invocation_open(struct invocation *invocation, const struct arguments *arguments,
                     size_t case_words, struct error *error) {
    *invocation = (struct invocation){.arguments = arguments};
    struct arena *arena = &invocation->arena;
    invocation->options = options_for(arena, arguments);
    if (!arguments->all && case_words == 0) {
        return error_set(error, ERROR_INPUT, "name a case, or give --all; --help says more");
    }
    struct selection *selection = &invocation->options.selection;
    selection->changes = arguments->since ? changes_open(arguments->since, error) : NULL;
    if (arguments->since && !selection->changes) {
        return error_prefix(error, "--since: ");
    }
    bool ok = !arguments->all || corpus_find_all(arena, &invocation->built_in, error);
    struct corpus corpus = {0};
    LIST_EACH (path, invocation->built_in) {
        LIST_ADD(arena, corpus.paths, *path);
    }
    for (size_t i = 0; ok && i < case_words; i++) {
        ok = corpus_find(arena, arguments->operands.items[i], &corpus, error);
    }
    name_list paths = corpus.paths;
    note_passed_over(invocation, &corpus);
    invocation->files = ARENA_NEW(arena, struct case_file *, paths.count);
    invocation->file_count = paths.count;
    return ok &&
           run_load_cases(paths.items, paths.count, invocation->options.pool, invocation->files,
                          error) &&
           selection_check(selection, invocation->files, paths.count, error);
}

void invocation_close(struct invocation *invocation) {
    stop_timer_end(invocation->timer);
    run_result_free(&invocation->run);
    if (!cuda_close(invocation->options.device)) {
        terminal_note("a GPU worker is stuck in the driver and could not be ended; check with "
                      "nvidia-smi that the GPU still works, and tell its administrator if not");
    }
    pool_destroy(invocation->options.pool);
    changes_close(invocation->options.selection.changes);
    for (size_t i = 0; i < invocation->file_count; i++) {
        case_destroy(invocation->files[i]);
    }
    arena_free(&invocation->arena);
}

void invocation_watch_signals(struct invocation *invocation) {
    struct run_options *options = &invocation->options;
    options->interrupt = interrupt_watch();
    options->stop = interrupt_stop();
    if (options->deadline > 0) {
        invocation->timer = stop_timer_start(interrupt_stop(), options->deadline, NULL);
    }
    for (size_t i = 0; i < invocation->file_count; i++) {
        invocation->files[i]->stop = options->stop;
    }
}

// A thread that waits for a worker, or for another's compile, would leave its core idle. So a
// device gets more threads than compilers.
static bool open_device(struct invocation *invocation, const char *arch, struct error *error) {
    int jobs = invocation->arguments->jobs;
    struct pool *pool = pool_create(2 * jobs - 1);
    struct cuda_options options = {
        .cache = invocation_cache_folder(&invocation->arena, invocation->arguments),
        .schemata = invocation->options.schemata,
        .jobs = jobs,
        .pool = pool,
        .arch = arch,
        .stop = invocation->options.stop,
    };
    invocation->options.device = cuda_open(&options, error);
    if (!invocation->options.device) {
        pool_destroy(pool);
        return false;
    }
    pool_destroy(invocation->options.pool);
    invocation->options.pool = pool;
    return true;
}

bool invocation_choose_backend(struct invocation *invocation, struct error *error) {
    enum backend wanted = invocation->arguments->backend;
    invocation_watch_signals(invocation);
    if (wanted == BACKEND_CPU) {
        return true;
    }
    struct error cause = {0};
    if (!open_device(invocation, NULL, &cause)) {
        // Nothing will run, but the reports must still say so. No verdict may come from the cache.
        if (stop_is_set(invocation->options.stop)) {
            invocation->options.backend = wanted ? wanted : BACKEND_CPU;
            invocation->options.cache = NULL;
            return true;
        }
        if (wanted) {
            *error = cause;
            return error_prefix(error, "--backend %s: ", backend_name(wanted));
        }
        terminal_note("using the interpreter: %s", cause.message);
        return true;
    }
    invocation->options.backend = wanted ? wanted : BACKEND_CUDA;
    const struct cuda_description *device = cuda_describe(invocation->options.device);
    terminal_note("using %s (%s), driver %s, tileiras %s", device->gpu, device->arch,
                  device->driver, device->compiler);
    return true;
}

bool invocation_choose_compiler(struct invocation *invocation, const char *arch,
                                struct error *error) {
    invocation_watch_signals(invocation);
    invocation->options.compile_only = true;
    return open_device(invocation, arch, error);
}

bool invocation_run(struct invocation *invocation, struct error *error) {
    struct progress progress;
    struct run_options options = invocation->options;
    progress_start(&progress, &options, invocation->file_count);
    bool ok =
        run_cases(invocation->files, invocation->file_count, &options, &invocation->run, error);
    progress_end(&progress);
    return ok;
}
