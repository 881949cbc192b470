// `compile`: the cubins that a run on a GPU would need, made on a machine that has none.
#include "cli/command.h"
#include "cli/terminal.h"
#include "report/findings.h"

static enum exit_code report(const struct run_result *run, const char *arch) {
    struct page page = terminal_page(stdout);
    LIST_EACH (result, run->cases) {
        if (result->original != ORIGINAL_ACCEPTED) {
            findings_of_case(&page, run, result);
        }
        // A mutant that tileiras refuses is no failure, since a run judges it on the interpreter.
        LIST_EACH (mutant, result->mutants) {
            if (mutant->off_device) {
                diagnostic_heading(&page, mutant->place, SEVERITY_WARNING, mutant->off_device);
                diagnostic_detail(&page, "id", "%s", mutant->id);
            }
        }
    }
    struct tally tally = tally_run(run);
    size_t undone = tally.by_status[STATUS_SKIPPED] + tally.by_status[STATUS_INVALID];
    page_write(&page, INK_PLAIN,
               "%s: compiled %zu of %zu cases with %zu mutants; %zu refused, %zu left undone; "
               "%.1f s in tileiras\n",
               arch, tally.by_original[ORIGINAL_ACCEPTED], tally.cases,
               tally_live(&tally) - tally.off_device, tally.off_device, undone,
               run->compiler_seconds);
    terminal_flush(&page, stdout);
    if (run->interrupted) {
        return EXIT_INTERRUPTED;
    }
    if (tally.by_original[ORIGINAL_REJECTED]) {
        return EXIT_REJECTED;
    }
    return undone || tally.by_original[ORIGINAL_SKIPPED] ? EXIT_NOT_CERTIFIED : EXIT_DONE;
}

enum exit_code command_compile(struct invocation *invocation, struct error *error) {
    const char *arch = invocation->arguments->arch;
    bool ok =
        invocation_choose_compiler(invocation, arch, error) && invocation_run(invocation, error);
    return ok ? report(&invocation->run, arch) : EXIT_ERROR;
}
