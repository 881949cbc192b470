#include "tests/cuda/rig.h"

#include "base/file.h"
#include "base/heap.h"
#include "case/yaml/load.h"
#include "tests/support/kernel.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

static const char kernel[] =
    "cuda_tile.module @m {\n"
    "  global @launches <i32: [0]> : tile<1xi32>\n"
    "  entry @add(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>,\n"
    "             %spare: tile<ptr<i32>>) {\n"
    "    %zero = constant <i32: 0> : tile<i32>\n"
    "    %one = constant <i32: 1> : tile<i32>\n"
    "    %stride = constant <i32: 1> : tile<i32>\n"
    "    %shift = constant <i64: 0> : tile<i64>\n"
    "    %some = cmpi greater_than %n, %zero, signed : tile<i32> -> tile<i1>\n"
    "    assert %some, \"there is work\" : tile<i1>\n"
    "    %end = loop iter_values(%k = %zero) : tile<i32> -> tile<i32> {\n"
    "      %done = cmpi equal %k, %n, signed : tile<i32> -> tile<i1>\n"
    "      if %done {\n"
    "        break %k : tile<i32>\n"
    "      }\n"
    "      %next = addi %k, %one : tile<i32>\n"
    "      %tick, %t = atomic_rmw_tko relaxed device %out, add, %zero\n"
    "          : tile<ptr<i32>>, tile<i32> -> tile<i32>, token\n"
    "      continue %next : tile<i32>\n"
    "    }\n"
    "    for %i in (%zero to %end, step %stride) : tile<i32> {\n"
    "      %from = offset %x, %i : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>\n"
    "      %to = offset %out, %i : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>\n"
    "      %a, %t0 = load_ptr_tko weak %from : tile<ptr<i32>> -> tile<i32>, token\n"
    "      %b, %t1 = load_ptr_tko weak %to : tile<ptr<i32>> -> tile<i32>, token\n"
    "      %sum = addi %a, %b : tile<i32>\n"
    "      %t2 = store_ptr_tko weak %to, %sum token=%t1 : tile<ptr<i32>>, tile<i32> -> token\n"
    "      %again = offset %to, %shift : tile<ptr<i32>>, tile<i64> -> tile<ptr<i32>>\n"
    "      %t3 = store_ptr_tko weak %again, %sum token=%t2 : tile<ptr<i32>>, tile<i32> -> token\n"
    "      continue\n"
    "    }\n"
    "    %counter = get_global @launches : tile<ptr<i32>>\n"
    "    %seen, %t4 = atomic_rmw_tko relaxed device %counter, add, %one\n"
    "        : tile<ptr<i32>>, tile<i32> -> tile<i32>, token\n"
    "    %t5 = print_tko \"launch %d\\n\", %seen : tile<i32> -> token\n"
    "    return\n"
    "  }\n"
    "}\n";

static const char case_text[] =
    "version: 1\n"
    "kernel: add.mlir\n"
    "params: {n: 3}\n"
    "args:\n"
    "  - {name: x, type: i32, shape: [n]}\n"
    "  - {name: out, type: i32, shape: [n], role: inout}\n"
    "  - {name: n, type: i32}\n"
    "  - {name: spare, type: i32, shape: [1]}\n"
    "launches: [{grid: [1]}, {grid: [1]}]\n"
    "inputs:\n"
    "  - name: zeros\n"
    "    data: {x: {constant: 0}, out: {constant: 0}}\n"
    "    expect: {out: {constant: 0}, stdout: \"launch 0\\nlaunch 1\\n\"}\n"
    "  - name: five\n"
    "    params: {n: 5}\n"
    "    data: {x: {values: [1, 2, 3, 4, 5]}, out: {constant: 10}}\n"
    "    expect: {out: {values: [12, 14, 16, 18, 20]}, stdout: \"launch 0\\nlaunch 1\\n\"}\n";

static const size_t order[RIG_TRIALS] = {0, 1};
static const uint64_t trips[RIG_TRIALS] = {7, 11};

int rig_set_up(void **state) {
    struct rig *rig = *state = heap_alloc(1, sizeof *rig);
    rig->folder = unit_folder();
    rig->options = (struct cuda_options){.schemata = true, .jobs = 2};
    unit_file(rig->folder, "add.mlir", kernel);
    setenv("DOUBLE_LOG", unit_file(rig->folder, "log", ""), true);
    rig->file = case_load(unit_file(rig->folder, "add.yaml", case_text), &rig->error);
    assert_ok(rig->file, &rig->error);
    for (size_t i = 0; i < RIG_TRIALS; i++) {
        rig->trials[i] =
            trial_create(rig->file, &rig->file->inputs.items[i], rig->file->tolerance, &rig->error);
        assert_ok(rig->trials[i], &rig->error);
        rig->oracles[i] = rig->trials[i]->oracle;
    }
    rig->batch = (struct cuda_batch){&rig->file->subject, rig->oracles, trips, RIG_TRIALS,
                                     .jobs = rig->jobs};
    return 0;
}

int rig_tear_down(void **state) {
    struct rig *rig = *state;
    cuda_close(rig->backend);
    for (size_t i = 0; i < rig->batch.job_count; i++) {
        ir_module_destroy((struct ir_module *)rig->jobs[i].variant.module);
    }
    for (size_t i = 0; i < RIG_TRIALS; i++) {
        trial_destroy(rig->trials[i]);
    }
    case_destroy(rig->file);
    free(rig);
    const char *settings[] = {"DOUBLE_TROUBLE", "DOUBLE_ONCE",    "DOUBLE_GPUS",   "DOUBLE_SIZE",
                              "DOUBLE_ERROR",   "DOUBLE_INSTEAD", "DOUBLE_RELEASE"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        unsetenv(settings[i]);
    }
    return waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD ? 0 : -1;
}

static size_t add_job(struct rig *rig, struct variant variant) {
    size_t index = rig->batch.job_count++;
    assert_true(index < RIG_MAX_JOBS);
    rig->jobs[index] =
        (struct cuda_job){variant, order, RIG_TRIALS, .outcomes = rig->outcomes[index]};
    return index;
}

size_t rig_add_original(struct rig *rig) {
    return add_job(rig, (struct variant){0});
}

size_t rig_add_mutant(struct rig *rig, const char *old, const char *replacement) {
    const char *at = strstr(kernel, old);
    assert_non_null(at);
    char *text = heap_format("%.*s%s%s", (int)(at - kernel), kernel, replacement, at + strlen(old));
    struct variant variant = {.module = kernel_parse(rig->file->subject.context, text)};
    free(text);
    return add_job(rig, variant);
}

size_t rig_add_edit(struct rig *rig, struct plan_edit edit) {
    return add_job(rig, (struct variant){.edit = edit});
}

bool rig_open(struct rig *rig) {
    cuda_close(rig->backend);
    rig->backend = cuda_open(&rig->options, &rig->error);
    return rig->backend;
}

bool rig_judge(struct rig *rig) {
    memset(rig->outcomes, 0, sizeof rig->outcomes);
    return (rig->backend || rig_open(rig)) && cuda_judge(rig->backend, &rig->batch, &rig->error);
}

enum finding rig_finding(const struct rig *rig, size_t job) {
    if (rig->jobs[job].status != CUDA_DONE) {
        fail_msg("job %zu has status %d: %s", job, rig->jobs[job].status, rig->jobs[job].message);
    }
    enum finding first = rig->outcomes[job][0].finding;
    return finding_detects(first) ? first : rig->outcomes[job][1].finding;
}

int rig_count(const struct rig *rig, const char *event) {
    struct buffer log = {0};
    struct error error = {0};
    char *path = heap_format("%s/log", rig->folder);
    assert_ok(file_read(path, 1 << 20, &log, &error), &error);
    int count = 0;
    for (const char *line = buffer_string(&log); *line; line = strchr(line, '\n') + 1) {
        count += strncmp(line, event, strlen(event)) == 0;
    }
    free(path);
    buffer_free(&log);
    return count;
}
