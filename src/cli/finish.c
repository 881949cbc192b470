#include "cli/finish.h"

#include "cli/terminal.h"
#include "report/assumptions.h"
#include "report/findings.h"
#include "report/folder.h"

static enum exit_code exit_code_of(const struct run_result *run,
                                   const struct arguments *arguments) {
    struct tally tally = tally_run(run);
    if (run->interrupted) {
        return EXIT_INTERRUPTED;
    }
    if (tally.by_original[ORIGINAL_REJECTED]) {
        return EXIT_REJECTED;
    }
    if (tally.disagreements) {
        return EXIT_DISAGREEMENT;
    }
    const double *min_score = arguments->given & OPTION(MIN_SCORE) ? &arguments->min_score : NULL;
    return tally_passes(run, min_score) ? EXIT_DONE : EXIT_NOT_CERTIFIED;
}

enum exit_code finish_run(const struct run_result *run, const struct arguments *arguments,
                          struct pool *pool, struct error *error) {
    // Files first, since a closed pipe on standard output ends the program.
    bool written = report_write_folder(run, arguments->out, pool, error);
    struct page page = terminal_page(stdout);
    for (size_t i = 0; i < run->cases.count; i++) {
        findings_of_case(&page, run, &run->cases.items[i]);
    }
    assumptions_note(&page, run, "the pin ");
    findings_summary(&page, run);
    if (written) {
        page_write(&page, INK_FAINT, "reports are in %s\n", arguments->out);
    }
    terminal_flush(&page, stdout);
    return written ? exit_code_of(run, arguments) : EXIT_ERROR;
}
