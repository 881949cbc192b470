// The main job.
#include "base/file.h"
#include "cli/finish.h"
#include "report/repository.h"
#include "result/baseline.h"
#include "result/omission.h"

static void add_omissions(struct invocation *invocation) {
    const struct arguments *arguments = invocation->arguments;
    struct run_result *run = &invocation->run;
    LIST_EACH (omission, invocation->passed_over) {
        omission_add(run, *omission);
    }
    for (size_t i = 0; i < invocation->file_count; i++) {
        const struct case_file *file = invocation->files[i];
        const char *cause = selection_why_not_case(&invocation->options.selection, file);
        if (cause) {
            omission_add(run, (struct omission){file->subject.name, cause, .is_case = true});
        }
    }
    // `--all` excuses only built-in cases that the GPU cannot run.
    LIST_EACH (result, run->cases) {
        if (arguments->all && result->original == ORIGINAL_UNSUPPORTED &&
            !list_has_name(&invocation->built_in, result->path)) {
            omission_add(run, (struct omission){result->name, result->original_remark.text,
                                                .fails = true, .is_case = true});
        }
    }
}

enum exit_code command_certify(struct invocation *invocation, struct error *error) {
    const struct arguments *arguments = invocation->arguments;
    struct run_result *run = &invocation->run;
    json_t *baseline = NULL;
    // The folder is made first, so that a bad path costs no work.
    bool ok = baseline_read(&baseline, arguments->baseline, error) &&
              invocation_choose_backend(invocation, error) &&
              file_make_folder(arguments->out, error) && invocation_run(invocation, error);
    enum exit_code code = EXIT_ERROR;
    if (ok) {
        run->whole_corpus = arguments->all;
        run->working_folder = repository_working_folder(&run->arena);
        add_omissions(invocation);
        LIST_EACH (word, arguments->setup) {
            LIST_ADD(&run->arena, run->command, *word);
        }
        LIST_EACH (word, arguments->verdict_options) {
            LIST_ADD(&run->arena, run->options, *word);
        }
        baseline_apply(baseline, run);
        code = finish_run(run, arguments, invocation->options.pool, error);
    }
    json_decref(baseline);
    return code;
}
