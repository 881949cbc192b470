#include "cli/help.h"

#include <stdio.h>

enum {
    FIRST_COLUMN = 30,
};

static void print_row(int used, const char *text) {
    printf("%*s%s\n", used < FIRST_COLUMN ? FIRST_COLUMN - used : 2, "", text);
}

static void print_options(option_set options) {
    puts("\nOptions:");
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option *option = &option_table[id];
        if (options >> id & 1) {
            print_row(printf("  %s%s%s %s", option->letter ? option->letter : "",
                             option->letter ? ", " : "", option->name,
                             option->value ? option->value : ""),
                      option->help);
        }
    }
}

void help_print(const struct command *command) {
    if (command->name) {
        printf("usage: tileref-mutate %s %s\n  %s\n", command->name, command->operands,
               command->summary);
        print_options(command->options | OPTION(HELP));
        return;
    }
    puts("usage: tileref-mutate [COMMAND] [OPTIONS] ...\n\n"
         "Tests the tests of CUDA Tile IR kernels: breaks a kernel in named ways, and requires\n"
         "its reference to accept the original and reject every mutant. A CASE is a built-in\n"
         "name, a glob of those, a case file or a folder of case files.\n\nCommands:");
    for (const struct command *each = commands; each->summary; each++) {
        print_row(
            printf("  %s%s%s", each->name ? each->name : "", each->name ? " " : "", each->operands),
            each->summary);
    }
    print_options(command->options | OPTION(HELP) | OPTION(VERSION));
    puts("\n`tileref-mutate COMMAND --help` gives the options of a command.\n\n"
         "Exit status:\n"
         "  0 certified, or done          3 the machine lacks something     70 internal fault\n"
         "  1 bad usage or a bad file     4 an original is wrong, or has a defect\n"
         "  2 not certified               5 the backends disagree          130 interrupted");
}
