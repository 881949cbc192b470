#include "result/baseline.h"

#include "base/file.h"
#include "result/tally.h"

#include <string.h>

bool comparison_read(struct comparison *comparison, const char *path, struct error *error) {
    if (!path) {
        return true;
    }
    struct arena arena = {0};
    path = file_is_folder(path) ? file_join(&arena, path, "report.json") : path;
    comparison->report = json_read_file(path, 1, error);
    bool ok = comparison->report;
    if (ok && !json_is_array(json_object_get(comparison->report, "cases"))) {
        ok = error_at(error, path, 1, 0, "this is not a report.json of version 1");
    }
    arena_free(&arena);
    return ok;
}

void comparison_free(struct comparison *comparison) {
    json_decref(comparison->report);
    comparison->report = NULL;
}

static void compare_survivor(struct run_result *run, struct case_result *result, const char *id) {
    // An id that a whole run does not have belongs to code that has gone.
    bool is_fixed = !tally_is_partial(run) && result->baseline == BASELINE_ACCEPTED;
    LIST_EACH (mutant, result->mutants) {
        if (mutant_result_answers_to(mutant, id)) {
            mutant->is_known = mutant->status == STATUS_SURVIVED;
            is_fixed = !mutant->is_known && mutant->status < STATUS_INVALID;
        }
    }
    if (is_fixed) {
        const char *kept = arena_string(&run->arena, id);
        LIST_ADD(&run->arena, run->fixed, kept);
    }
}

static void compare_case(struct run_result *run, struct case_result *result, const json_t *before) {
    const json_t *mutants = json_object_get(before, "mutants");
    for (size_t i = 0; i < json_array_size(mutants); i++) {
        const json_t *mutant = json_array_get(mutants, i);
        if (strcmp(json_get_text(mutant, "status"), status_name(STATUS_SURVIVED)) == 0) {
            compare_survivor(run, result, json_get_text(mutant, "id"));
        }
    }
}

void comparison_apply(const struct comparison *comparison, struct run_result *run) {
    const json_t *cases = json_object_get(comparison->report, "cases");
    run->is_compared = comparison->report;
    run->fixed.count = 0;
    LIST_EACH (result, run->cases) {
        for (size_t i = 0; i < result->mutants.count; i++) {
            result->mutants.items[i].is_known = false;
        }
        for (size_t i = 0; i < json_array_size(cases); i++) {
            if (strcmp(json_get_text(json_array_get(cases, i), "name"), result->name) == 0) {
                compare_case(run, result, json_array_get(cases, i));
            }
        }
    }
}
