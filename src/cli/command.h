// The commands, a file each. One that fails sets the error and returns EXIT_ERROR.
#pragma once

#include "cli/arguments.h"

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

struct command {
    const char *name; // NULL for the main job
    const char *operands;
    const char *summary;
    option_set options; // those that it takes
    command_function *run;
};

command_function command_certify, command_list, command_mutators, command_show, command_audit,
    command_usual, command_exec, command_convert, command_init, command_compile, command_merge,
    command_verify, command_doctor;

// Ends with a command that has no function. The first is the main job.
extern const struct command commands[];

// NULL if there is none of that name.
const struct command *command_find(const char *name);
