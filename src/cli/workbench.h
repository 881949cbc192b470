// What the commands that work on cases share: threads, the cases, the cache and the backend.
#pragma once

#include "case/run/options.h"
#include "cli/arguments.h"

struct workbench {
    struct arena arena;
    const struct arguments *arguments;
    struct case_file **files;
    size_t file_count;
    struct run_options options;
};

// Loads the cases that `--all` and the first `case_words` operands name. The caller closes the
// workbench either way.
bool workbench_open(struct workbench *workbench, const struct arguments *arguments,
                    size_t case_words, struct error *error);
void workbench_close(struct workbench *workbench);

// Opens the backend that the arguments ask for, and says which it is.
bool workbench_choose_backend(struct workbench *workbench, struct error *error);
// Opens the compiler alone, for that GPU.
bool workbench_choose_compiler(struct workbench *workbench, const char *arch, struct error *error);

// Runs the cases, showing progress. Fills a zeroed result, which the caller frees either way.
bool workbench_run(const struct workbench *workbench, struct run_result *run, struct error *error);

// NULL if the cache is off, or there is no home to keep it in.
const char *workbench_cache_folder(struct arena *arena, const struct arguments *arguments);
