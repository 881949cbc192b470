// `audit`: a kernel's defects, and the inputs and the tolerance that its case lacks.
#include "report/audit.h"
#include "audit/amend.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "result/defect.h"

static bool original_fails(const struct audit *audit, bool is_strict) {
    bool fails = audit->result.original == ORIGINAL_REJECTED || audit->counts.rejected > 0;
    LIST_EACH (each, audit->defects) {
        fails |= each->defect.kind == DEFECT_FAILS_INPUT ||
                 defect_fails(&(struct run_result){.is_strict = is_strict}, &each->defect);
    }
    return fails;
}

static enum exit_code audit_one(const struct invocation *invocation, const struct case_file *file,
                                struct error *error) {
    const struct arguments *arguments = invocation->arguments;
    struct audit audit = {0};
    enum exit_code code = EXIT_ERROR;
    size_t tries = arguments->tries ? (size_t)arguments->tries : AUDIT_TRIES;
    if (audit_case(file, &invocation->options, tries, &audit, error)) {
        bool interrupted = stop_is_set(invocation->options.interrupt);
        bool writes = arguments->write && audit.inputs.count > 0 && !interrupted;
        bool written = writes && amend_case_file(&audit, error);
        struct page page = terminal_page(stdout);
        report_audit(&page, &audit, written);
        terminal_flush(&page, stdout);
        code = audit.stopped ? EXIT_NOT_CERTIFIED : EXIT_DONE;
        code = original_fails(&audit, arguments->strict) ? EXIT_REJECTED : code;
        code = audit.counts.unanswered ? EXIT_BAD_INPUT : code;
        code = interrupted ? EXIT_INTERRUPTED : code;
        code = writes && !written ? EXIT_ERROR : code;
    }
    audit_free(&audit);
    return code;
}

// Of several cases' statuses, the heaviest is the command's.
static size_t weight_of(enum exit_code code) {
    static const enum exit_code order[] = {EXIT_DONE,      EXIT_NOT_CERTIFIED, EXIT_REJECTED,
                                           EXIT_BAD_INPUT, EXIT_INTERRUPTED,   EXIT_ERROR};
    size_t weight = 0;
    while (weight + 1 < COUNT_OF(order) && order[weight] != code) {
        weight++;
    }
    return weight;
}

enum exit_code command_audit(struct invocation *invocation, struct error *error) {
    const struct arguments *arguments = invocation->arguments;
    if (arguments->backend & BACKEND_CUDA) {
        error_set(error, ERROR_INPUT, "audit runs on the interpreter; certify on a GPU after it");
        return EXIT_ERROR;
    }
    invocation_watch_signals(invocation);
    enum exit_code worst = EXIT_DONE;
    for (size_t i = 0;
         worst != EXIT_ERROR && worst != EXIT_INTERRUPTED && i < invocation->file_count; i++) {
        if (selection_has_case(&invocation->options.selection, invocation->files[i])) {
            enum exit_code code = audit_one(invocation, invocation->files[i], error);
            worst = weight_of(code) > weight_of(worst) ? code : worst;
        }
    }
    return worst;
}
