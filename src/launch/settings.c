#include "launch/settings.h"

#include "result/baseline.h"

static bool set_baseline(struct tileref_settings *settings, const char *path, struct error *error) {
    json_decref(settings->baseline);
    settings->baseline = NULL;
    const char *file = baseline_file(&settings->arena, path);
    LIST_ADD(&settings->arena, settings->inputs, file);
    return baseline_read(&settings->baseline, path, error);
}

static bool set_min_score(struct tileref_settings *settings, const char *text,
                          struct error *error) {
    double *score = ARENA_NEW(&settings->arena, double, 1);
    settings->min_score = score;
    return run_options_read_percent(text, score) ||
           error_set(error, ERROR_INPUT, "it takes a percentage from 0 to 100, not '%s'", text);
}

bool settings_set(struct tileref_settings *settings, const char *name, const char *value,
                  struct error *error) {
    value = arena_string(&settings->arena, value);
    if (strcmp(name, "mutant") == 0) {
        LIST_ADD(&settings->arena, settings->selection.mutants, value);
    } else if (strcmp(name, "verbose") == 0) {
        settings->is_verbose = true;
    } else if (strcmp(name, "command") == 0) {
        LIST_ADD(&settings->arena, settings->command, value);
    } else if (strcmp(name, "work") == 0) {
        hash_add_string(&settings->work, value);
    } else if (strcmp(name, "since") == 0) {
        changes_close(settings->selection.changes);
        settings->selection.changes = changes_open(value, error);
        return settings->selection.changes;
    } else if (strcmp(name, "shard") == 0) {
        return run_options_read_shard(value, &settings->shard) ||
               error_set(error, ERROR_INPUT, "it takes K/N, with K from 0 to N - 1, not '%s'",
                         value);
    } else if (strcmp(name, "baseline") == 0) {
        return set_baseline(settings, value, error);
    } else if (strcmp(name, "min-score") == 0) {
        return set_min_score(settings, value, error);
    } else {
        return error_set(error, ERROR_INPUT, "there is no setting '%s'", name);
    }
    return true;
}

void settings_free(struct tileref_settings *settings) {
    changes_close(settings->selection.changes);
    json_decref(settings->baseline);
    arena_free(&settings->arena);
}
