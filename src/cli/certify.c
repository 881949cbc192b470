// The main job.
#include "base/file.h"
#include "cli/conclusion.h"
#include "cli/workbench.h"
#include "result/baseline.h"

enum exit_code command_certify(const struct arguments *arguments, struct error *error) {
    struct workbench workbench;
    struct run_result run = {0};
    struct comparison earlier = {0};
    // The folder is made first, so that a bad path costs no work.
    bool ok = workbench_open(&workbench, arguments, arguments->operands.count, error) &&
              comparison_read(&earlier, arguments->baseline, error) &&
              workbench_choose_backend(&workbench, error) &&
              file_make_folder(conclusion_folder(arguments), error) &&
              workbench_run(&workbench, &run, error);
    enum exit_code code = EXIT_ERROR;
    if (ok) {
        run.whole_corpus = arguments->all;
        for (size_t i = 0; i < arguments->verdict_options.count; i++) {
            LIST_ADD(&run.arena, run.options, arguments->verdict_options.items[i]);
        }
        comparison_apply(&earlier, &run);
        code = conclusion_reach(&run, arguments, workbench.options.pool, error);
    }
    comparison_free(&earlier);
    run_result_free(&run);
    workbench_close(&workbench);
    return code;
}
