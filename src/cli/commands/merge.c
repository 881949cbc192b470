// `merge`: the reports of shards, as one.
#include "result/merge.h"
#include "cli/finish.h"
#include "result/baseline.h"

enum exit_code command_merge(const struct arguments *arguments, struct error *error) {
    const name_list *folders = &arguments->operands;

    struct merger merger = {0};
    struct comparison earlier = {0};
    enum exit_code code = EXIT_ERROR;
    if (comparison_read(&earlier, arguments->baseline, error) &&
        merge_folders(&merger, folders->items, folders->count, error)) {
        comparison_apply(&earlier, &merger.whole);
        code = finish_run(&merger.whole, arguments, NULL, error);
    }
    comparison_free(&earlier);
    merge_free(&merger);
    return code;
}
