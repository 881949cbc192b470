#include "tests/support/scenario.h"

#include "case/run/trials.h"
#include "case/yaml/load.h"
#include "tests/support/unit.h"

static void add_unless_given(struct buffer *yaml, const char *key, const char *value) {
    const char *text = buffer_string(yaml);
    for (const char *found = strstr(text, key); found; found = strstr(found + 1, key)) {
        if (found == text || found[-1] == '\n') {
            return;
        }
    }
    buffer_format(yaml, "\n%s %s\n", key, value);
}

struct case_file *scenario_try(const char *folder, const char *kernel, const char *yaml,
                               struct error *error) {
    struct buffer text = {0};
    buffer_text(&text, yaml);
    add_unless_given(&text, "version:", "1");
    add_unless_given(&text, "kernel:", "kernel.mlir");
    unit_file(folder, "kernel.mlir", kernel);
    struct case_file *file = case_load(unit_file(folder, "case.yaml", text.data), error);
    buffer_free(&text);
    return file;
}

struct case_file *scenario_load(const char *kernel, const char *yaml) {
    struct error error = {0};
    struct case_file *file = scenario_try(unit_folder(), kernel, yaml, &error);
    assert_ok(file, &error);
    return file;
}

struct trial *scenario_trial(const struct case_file *file, size_t input) {
    struct error error = {0};
    assert_true(input < file->inputs.count);
    struct trial *trial = trial_create(file, &file->inputs.items[input], file->tolerance, &error);
    assert_ok(trial, &error);
    return trial;
}

void scenario_open_bench(struct bench *bench, const struct case_file *file) {
    struct error error = {0};
    assert_ok(bench_open(bench, &file->subject, &error), &error);
    for (size_t i = 0; i < file->inputs.count; i++) {
        assert_ok(trials_add(bench, file, &file->inputs.items[i], file->tolerance, &error), &error);
        bench_run_original(bench, i);
    }
}
