// The command line, read and checked.
#pragma once

#include "case/run/selection.h"
#include "engine/options.h"

enum option_id {
#define CLI_OPTION(name, ...) OPTION_##name,
#include "cli/options.def"
#undef CLI_OPTION
    OPTION_COUNT,
};

typedef uint64_t option_set;
#define OPTION(name) ((option_set)1 << OPTION_##name)

struct option {
    const char *name;
    const char *letter; // such as "-j", or NULL
    const char *value;  // what its value is called, or NULL if it takes none
    const char *help;
    size_t offset;
    bool (*read)(const char *text, void *field, struct arena *arena);
};

extern const struct option option_table[OPTION_COUNT];

// An option that was not given is zero, except `out`, `arch` and `jobs`, which have defaults.
struct arguments {
    struct arena arena;
    const struct command *command;
    name_list operands;
    option_set given;
    name_list verdict_options; // those that bear on verdicts, word by word
    name_list setup;           // the program as it was called, and the options that a rerun needs

    bool all, full_matrix, strict, no_cache, no_schemata, write, replay, generic, verbose, help,
        version;
    enum backend backend; // 0 for auto
    const char *out, *cache, *arch, *baseline, *since;
    struct selection selection;
    struct tolerance tolerance;
    double min_score, budget;
    uint64_t work; // as the interpreter takes it
    int jobs, tries, bytecode_version;
    struct shard shard;
};

// Fills the arguments, which point into `words`, and checks them against the command's row of
// the table. The caller frees the arena either way.
bool arguments_read(struct arguments *arguments, int count, char **words, struct error *error);
