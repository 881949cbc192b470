// What main sets up for a command that works on cases: threads, the cases, the cache and the
// backend.
#pragma once

#include "cli/arguments.h"
#include "engine/options.h"

struct invocation {
    struct arena arena;
    const struct arguments *arguments;
    struct case_file **files;
    size_t file_count;
    name_list built_in;        // the paths that `--all` gave
    omission_list passed_over; // files in the folders that look like cases
    struct run_options options;
    struct stop_timer *timer; // of the budget, or NULL
    struct run_result run;    // empty until invocation_run
};

// Loads the cases that `--all` and the first `case_words` operands name. The caller closes the
// invocation either way.
bool invocation_open(struct invocation *invocation, const struct arguments *arguments,
                     size_t case_words, struct error *error);
void invocation_close(struct invocation *invocation);

// From now on a signal or the end of the budget stops the work. A command calls either this or one
// of the next two, which do it too.
void invocation_watch_signals(struct invocation *invocation);

// Opens the backend that the arguments ask for, and says which it is.
bool invocation_choose_backend(struct invocation *invocation, struct error *error);
// Opens the compiler alone, for that GPU.
bool invocation_choose_compiler(struct invocation *invocation, const char *arch,
                                struct error *error);

// Runs the cases, showing progress.
bool invocation_run(struct invocation *invocation, struct error *error);

// NULL if the cache is off, or there is no home to keep it in.
const char *invocation_cache_folder(struct arena *arena, const struct arguments *arguments);
