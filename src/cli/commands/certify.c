// The main job.
#include "base/file.h"
#include "cli/finish.h"
#include "result/baseline.h"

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
        LIST_EACH (word, arguments->verdict_options) {
            LIST_ADD(&run->arena, run->options, *word);
        }
        baseline_apply(baseline, run);
        code = finish_run(run, arguments, invocation->options.pool, error);
    }
    json_decref(baseline);
    return code;
}
