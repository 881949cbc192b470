// `list`: the ids of the mutants.
#include "cli/command.h"
#include "cli/terminal.h"

enum exit_code command_list(struct invocation *invocation, struct error *error) {
    (void)error;
    const struct selection *selection = &invocation->options.selection;
    struct page page = terminal_page(stdout);
    for (size_t f = 0; f < invocation->file_count; f++) {
        struct mutant_set set = {0};
        if (selection_has_case(selection, invocation->files[f])) {
            selection_find_mutants(selection, &invocation->files[f]->subject, &set);
        }
        for (size_t i = 0; i < set.mutants.count; i++) {
            page_write(&page, INK_PLAIN, "%s\n", set.mutants.items[i].id);
        }
        mutant_set_free(&set);
    }
    terminal_flush(&page, stdout);
    return EXIT_DONE;
}
