// `mutators`: the catalogue.
#include "cli/command.h"
#include "mutators/catalogue.h"

#include <stdio.h>

enum exit_code command_mutators(const struct arguments *arguments, struct error *error) {
    (void)arguments;
    (void)error;
    for (const struct mutator *each = catalogue; each < catalogue + catalogue_size; each++) {
        printf("%-30s %-10s %s", each->name, each->class_name, each->description);
        if (each->pin) {
            printf(" (pin %s)", subject_pin_name(each->pin));
        }
        puts(each->opt_in ? " (opt-in)" : "");
    }
    return EXIT_DONE;
}
