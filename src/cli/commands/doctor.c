// `doctor`: what is installed, what is wrong and how to mend it.
#include "base/file.h"
#include "base/process.h"
#include "cli/command.h"
#include "cli/corpus.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

#include <tileref/version.h>
#include <unistd.h>

static void say(struct page *page, bool ok, const char *subject, const char *text) {
    page_write(page, ok ? INK_GREEN : INK_RED, "%-8s", ok ? "ok" : "missing");
    page_write(page, INK_BOLD, "%-13s", subject);
    page_write(page, INK_PLAIN, "%s\n", text);
}

static void check_corpus(struct page *page, struct arena *arena) {
    name_list paths = {0};
    struct error error = {0};
    bool ok = corpus_find_all(arena, &paths, &error);
    say(page, ok, "corpus",
        ok ? arena_format(arena, "%zu cases in %s", paths.count, corpus_folder(arena))
           : error.message);
}

static void check_cache(struct page *page, struct arena *arena, const char *folder) {
    struct error error = {0};
    bool ok = folder && file_make_folder(folder, &error) && access(folder, W_OK) == 0;
    const char *fault =
        folder ? arena_format(arena, "%s cannot be written", folder) : "there is no home folder";
    say(page, ok, "cache",
        ok ? folder : arena_format(arena, "%s; set TILEREF_CACHE or give --cache", fault));
}

// Every release of tileiras compiles for sm_100, so that stands in where there is no GPU.
static void check_compiler(struct page *page, const struct cuda_backend *gpu,
                           const atomic_bool *stop) {
    struct error error = {0};
    const char *arch = gpu ? cuda_describe(gpu)->arch : "sm_100";
    struct cuda_backend *backend =
        cuda_open(&(struct cuda_options){.jobs = 1, .arch = arch, .stop = stop}, &error);
    bool ok = backend && cuda_check_compiler(backend, &error);
    say(page, ok, "tileiras", ok ? cuda_describe(backend)->compiler : error.message);
    cuda_close(backend);
}

static bool check_compiler_and_gpu(struct page *page, struct arena *arena, const char *cache,
                                   const atomic_bool *stop) {
    struct error error = {0};
    struct cuda_backend *backend =
        cuda_open(&(struct cuda_options){.jobs = 1, .cache = cache, .stop = stop}, &error);
    check_compiler(page, backend, stop);
    if (!backend) {
        say(page, false, "GPU", error.message);
        return false;
    }
    const struct cuda_description *device = cuda_describe(backend);
    say(page, true, "GPU",
        arena_format(arena, "%d x %s (%s), driver %s", device->gpu_count, device->gpu, device->arch,
                     device->driver));
    cuda_close(backend);
    return true;
}

static void check_python(struct page *page, struct arena *arena) {
    const char *python = process_python();
    const char *words[] = {python, "-c", "import numpy; print(numpy.__version__, end='')", NULL};
    struct buffer version = {0};
    bool ok = process_query(words, &version, &(struct error){0});
    say(page, ok, "Python",
        ok ? arena_format(arena, "%s with NumPy %s", python, buffer_string(&version))
           : arena_format(arena,
                          "%s has no NumPy, which only Python references need; install it, or "
                          "set TILEREF_PYTHON",
                          python));
    buffer_free(&version);
}

enum exit_code command_doctor(const struct arguments *arguments, struct error *error) {
    const atomic_bool *stop = interrupt_watch();
    struct arena arena = {0};
    struct page page = terminal_page(stdout);
    const char *cache = invocation_cache_folder(&arena, arguments);
    say(&page, true, "interpreter",
        arena_format(&arena, "tileref-mutate %s, Tile IR 13.%d to 13.%d", TILEREF_VERSION,
                     IR_OLDEST_VERSION, IR_NEWEST_VERSION));
    check_corpus(&page, &arena);
    check_cache(&page, &arena, cache);
    check_python(&page, &arena);
    bool has_gpu = check_compiler_and_gpu(&page, &arena, cache, stop);
    page_write(&page, INK_PLAIN, "--backend auto takes the %s\n", has_gpu ? "GPU" : "interpreter");
    arena_free(&arena);
    // A check that was cut short says nothing of the machine.
    if (atomic_load(stop)) {
        buffer_free(&page.text);
        error_set(error, ERROR_INTERRUPTED, "interrupted");
        return EXIT_ERROR;
    }
    terminal_flush(&page, stdout);
    return EXIT_DONE;
}
