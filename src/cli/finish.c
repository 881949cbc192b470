#include "cli/finish.h"

#include "base/file.h"
#include "cli/terminal.h"
#include "report/assumptions.h"
#include "report/defects.h"
#include "report/findings.h"
#include "report/folder.h"
#include "result/baseline.h"
#include "result/defect.h"
#include "result/merge.h"
#include "result/omission.h"
#include "result/waivers.h"

// The files that the command reads, and that could be among the old reports.
static name_list inputs_of(struct arena *arena, const struct arguments *arguments) {
    name_list inputs = {0};
    if (arguments->baseline) {
        LIST_ADD(arena, inputs, baseline_file(arena, arguments->baseline));
    }
    bool is_merge = arguments->command->run == command_merge;
    LIST_EACH (operand, arguments->operands) {
        LIST_ADD(arena, inputs, is_merge ? file_join(arena, *operand, MERGE_SHARD_FILE) : *operand);
    }
    return inputs;
}

bool finish_clear_reports(const struct arguments *arguments, struct error *error) {
    struct arena arena = {0};
    bool ok = report_clear_folder(arguments->out, inputs_of(&arena, arguments), error);
    arena_free(&arena);
    return ok;
}

static enum exit_code exit_code_of(const struct run_result *run,
                                   const struct arguments *arguments) {
    struct tally tally = tally_run(run);
    if (run->interrupted) {
        return EXIT_INTERRUPTED;
    }
    if (tally.by_original[ORIGINAL_REJECTED] || defect_fails_run(run)) {
        return EXIT_REJECTED;
    }
    if (tally.disagreements) {
        return EXIT_DISAGREEMENT;
    }
    const double *min_score = arguments->given & OPTION(MIN_SCORE) ? &arguments->min_score : NULL;
    return tally_passes(run, min_score) ? EXIT_DONE : EXIT_NOT_CERTIFIED;
}

enum exit_code finish_run(struct run_result *run, const struct arguments *arguments,
                          struct pool *pool, struct error *error) {
    omission_add_overrides(run);
    waivers_settle(run);
    run->is_strict = arguments->strict;
    // Files first, since a closed pipe on standard output ends the program.
    bool written =
        report_write_folder(run, arguments->out, inputs_of(&run->arena, arguments), pool, error);
    struct page page = terminal_page(stdout);
    page.is_verbose = arguments->verbose;
    defects_show(&page, run);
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
