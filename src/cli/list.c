// `list`: the ids of the mutants.
#include "cli/command.h"
#include "cli/terminal.h"
#include "cli/workbench.h"

enum exit_code command_list(const struct arguments *arguments, struct error *error) {
    struct workbench workbench;
    bool ok = workbench_open(&workbench, arguments, arguments->operands.count, error);
    struct page page = terminal_page(stdout);
    for (size_t f = 0; ok && f < workbench.file_count; f++) {
        struct mutant_set set = {0};
        if (selection_has_case(&arguments->selection, workbench.files[f])) {
            selection_find_mutants(&arguments->selection, workbench.files[f], &set);
        }
        for (size_t i = 0; i < set.mutants.count; i++) {
            page_write(&page, INK_PLAIN, "%s", set.mutants.items[i].id);
            page_end_line(&page);
        }
        mutant_set_free(&set);
    }
    terminal_flush(&page, stdout);
    workbench_close(&workbench);
    return ok ? EXIT_DONE : EXIT_ERROR;
}
