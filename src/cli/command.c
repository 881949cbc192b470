#include "cli/command.h"

#define CASES (OPTION(ALL) | OPTION(JOBS))
#define NARROWING (OPTION(MUTATOR) | OPTION(MUTANT) | OPTION(INPUT) | OPTION(SINCE))
#define CACHING (OPTION(CACHE) | OPTION(NO_CACHE))
#define JUDGING                                                                                    \
    (CASES | NARROWING | CACHING | OPTION(TOLERANCE) | OPTION(NO_SCHEMATA) | OPTION(SHARD) |       \
     OPTION(WORK_LIMIT))

const struct command commands[] = {
    {NULL, "(--all | CASE...)", "certify: the original must pass, and every mutant fail",
     JUDGING | OPTION(BACKEND) | OPTION(OUT) | OPTION(FULL_MATRIX) | OPTION(MIN_SCORE) |
         OPTION(BASELINE) | OPTION(BUDGET) | OPTION(VERBOSE) | OPTION(STRICT),
     .most = COMMAND_ANY, .writes_reports = true, .run_on_cases = command_certify},
    {"list", "(--all | CASE...)", "print the mutants' ids; runs nothing", CASES | NARROWING,
     .most = COMMAND_ANY, .run_on_cases = command_list},
    {"mutators", "", "print the catalogue of mutators", 0, .run = command_mutators},
    {"show", "CASE MUTANT", "print a mutant as a diff, at its source line", 0, 2, 2,
     .run_on_cases = command_show},
    {"audit", "(--all | CASE...)", "find defects, and the inputs and tolerance that kill survivors",
     CASES | CACHING | OPTION(MUTATOR) | OPTION(MUTANT) | OPTION(SINCE) | OPTION(TOLERANCE) |
         OPTION(STRICT) | OPTION(BACKEND) | OPTION(WRITE) | OPTION(TRIES) | OPTION(BUDGET) |
         OPTION(WORK_LIMIT),
     .most = COMMAND_ANY, .run_on_cases = command_audit},
    {"usual", "(--all | CASE...)", "count what the usual kind of test would miss", CASES | CACHING,
     .most = COMMAND_ANY, .run_on_cases = command_usual},
    {"exec", "CASE --out DIR", "run the original, and write DIR/INPUT/ARG.npy and stdout.txt",
     OPTION(OUT) | OPTION(BACKEND) | OPTION(INPUT) | OPTION(JOBS) | CACHING | OPTION(WORK_LIMIT), 1,
     1, .needs_out = true, .run_on_cases = command_exec},
    {"convert", "IN -o OUT", "write text if OUT ends in .mlir, else bytecode",
     OPTION(OUT) | OPTION(BYTECODE_VERSION) | OPTION(GENERIC), 1, 1, .needs_out = true,
     .run = command_convert},
    {"init", "KERNEL [ENTRY]", "print a case file to start from; runs nothing", 0, 1, 2,
     .run = command_init},
    {"compile", "(--all | CASE...)", "fill the cache for a GPU host that has no tileiras",
     JUDGING | OPTION(ARCH), .most = COMMAND_ANY, .run_on_cases = command_compile},
    {"merge", "DIR... --out DIR", "join the reports of shards",
     OPTION(OUT) | OPTION(MIN_SCORE) | OPTION(BASELINE) | OPTION(VERBOSE) | OPTION(STRICT), 1,
     COMMAND_ANY, .needs_out = true, .writes_reports = true, .run = command_merge},
    {"verify", "DIR", "audit a report against its receipt",
     OPTION(REPLAY) | OPTION(JOBS) | OPTION(WORK_LIMIT), 1, 1, .run = command_verify},
    {"doctor", "", "say what is installed, what is wrong and how to mend it", OPTION(CACHE),
     .run = command_doctor},
    {0},
};

const struct command *command_find(const char *name) {
    for (const struct command *command = commands + 1; command->summary; command++) {
        if (strcmp(command->name, name) == 0) {
            return command;
        }
    }
    return NULL;
}
