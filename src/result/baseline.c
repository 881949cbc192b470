#include "result/baseline.h"

#include "base/file.h"
#include "result/tally.h"

#include <string.h>

const char *baseline_file(struct arena *arena, const char *path) {
    return file_is_folder(path) ? file_join(arena, path, "report.json") : path;
}

bool baseline_read(json_t **baseline, const char *path, struct error *error) {
    if (!path) {
        return true;
    }
    struct arena arena = {0};
    path = baseline_file(&arena, path);
    *baseline = json_read_file(path, 1, error);
    bool ok = *baseline;
    if (ok && !json_is_array(json_object_get(*baseline, "cases"))) {
        ok = error_at(error, path, 1, 0, "this is not a report.json of version 1");
    }
    arena_free(&arena);
    return ok;
}

// A survivor under pytest is a mutant of each case that was saved from its function. An id that a
// whole run of its case does not have belongs to code that has gone.
static void compare_survivor(struct run_result *run, const char *case_name, const char *id) {
    bool is_whole = false;
    bool is_found = false;
    bool is_open = false;
    LIST_EACH (result, run->cases) {
        is_whole |= strcmp(result->name, case_name) == 0 && !tally_is_partial(run) &&
                    result->original == ORIGINAL_ACCEPTED;
        LIST_EACH (mutant, result->mutants) {
            if (mutant_result_answers_to(mutant, id)) {
                mutant->is_known = mutant->status == STATUS_SURVIVED;
                is_found = true;
                is_open |= mutant->is_known || mutant->status >= STATUS_INVALID;
            }
        }
    }
    if (is_found ? !is_open : is_whole) {
        const char *kept = arena_string(&run->arena, id);
        LIST_ADD(&run->arena, run->fixed, kept);
    }
}

void baseline_apply(const json_t *baseline, struct run_result *run) {
    const json_t *cases = json_object_get(baseline, "cases");
    run->is_compared = baseline;
    run->fixed.count = 0;
    LIST_EACH (result, run->cases) {
        LIST_EACH (mutant, result->mutants) {
            mutant->is_known = false;
        }
    }
    for (size_t c = 0; c < json_array_size(cases); c++) {
        const json_t *before = json_array_get(cases, c);
        const json_t *mutants = json_object_get(before, "mutants");
        for (size_t i = 0; i < json_array_size(mutants); i++) {
            const json_t *mutant = json_array_get(mutants, i);
            if (strcmp(json_get_text(mutant, "status"), status_name(STATUS_SURVIVED)) == 0) {
                compare_survivor(run, json_get_text(before, "name"), json_get_text(mutant, "id"));
            }
        }
    }
}
