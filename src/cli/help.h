// --help, from the tables of commands and options.
#pragma once

#include "cli/command.h"

// The main job's help lists every command.
void help_print(const struct command *command);
