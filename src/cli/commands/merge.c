// `merge`: the reports of shards, as one.
#include "result/merge.h"
#include "cli/finish.h"
#include "result/baseline.h"

enum exit_code command_merge(const struct arguments *arguments, struct error *error) {
    const name_list *folders = &arguments->operands;

    struct merger merger = {0};
    json_t *baseline = NULL;
    enum exit_code code = EXIT_ERROR;
    if (baseline_read(&baseline, arguments->baseline, error) &&
        merge_folders(&merger, folders->items, folders->count, error)) {
        baseline_apply(baseline, &merger.whole);
        code = finish_run(&merger.whole, arguments, NULL, error);
    }
    json_decref(baseline);
    merge_free(&merger);
    return code;
}
