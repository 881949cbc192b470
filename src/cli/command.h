// The commands, each in a file of commands/. One that fails sets the error and returns EXIT_ERROR.
#pragma once

#include "cli/invocation.h"

enum exit_code {
    EXIT_ERROR = -1, // the error's kind gives the code
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1,
    EXIT_NOT_CERTIFIED = 2,
    EXIT_MACHINE = 3,
    EXIT_REJECTED = 4,
    EXIT_DISAGREEMENT = 5,
    EXIT_INTERNAL = 70,
    EXIT_INTERRUPTED = 130,
};

typedef enum exit_code command_function(const struct arguments *arguments, struct error *error);

typedef enum exit_code case_command_function(struct invocation *invocation, struct error *error);

#define COMMAND_ANY SIZE_MAX

// It has one of the two functions. `run_on_cases` gets the cases loaded: all that the operands name
// if it takes any number, and else those that the first operand names.
struct command {
    const char *name;     // NULL for the main job
    const char *operands; // as the usage line shows them
    const char *summary;
    option_set options;  // those that it takes
    size_t fewest, most; // operands
    bool needs_out;
    bool writes_reports;
    command_function *run;
    case_command_function *run_on_cases;
};

command_function command_mutators, command_convert, command_init, command_merge, command_verify,
    command_doctor;
case_command_function command_certify, command_list, command_show, command_audit, command_usual,
    command_exec, command_compile;

// Ends with a command that has no summary. The first is the main job.
extern const struct command commands[];

// NULL if there is none of that name.
const struct command *command_find(const char *name);
