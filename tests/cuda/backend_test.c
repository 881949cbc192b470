// The backend from end to end, on the doubles. With TILEREF_TEST_GPU set, the tests of verdicts run
// on the real tileiras and the real GPU instead.
#include "base/file.h"
#include "base/heap.h"
#include "bytecode/writer.h"
#include "tests/cuda/rig.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#define TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)
#define SHIFT "<i64: 0>"

static const struct {
    const char *old;
    const char *replacement;
    enum finding finding;
} mutants[] = {
    {SHIFT, "<i64: 1000000000000>", FINDING_FAULT},
    {"addi %a, %b", "subi %a, %b", FINDING_MISMATCH},
    {"addi %k, %one", "addi %k, %zero", FINDING_TIMEOUT},
    {"addi %a, %b", "addi %b, %a", FINDING_ACCEPTED},
    {"%stride = constant <i32: 1>", "%stride = constant <i32: 0>", FINDING_TIMEOUT},
    {"greater_than %n", "less_than %n", FINDING_ASSERT},
    {SHIFT, "<i64: 16384>", FINDING_GUARD},           // the last bytes of the band
    {SHIFT, "<i64: 20000>", FINDING_GUARD},           // past the band
    {SHIFT, "<i64: 55000>", FINDING_GUARD},           // past every buffer and band
    {SHIFT, "<i64: -16384>", FINDING_GUARD},          // the first bytes of the band before
    {"addi %a, %b", "addi %b, %a", FINDING_ACCEPTED}, // after all that harm
    {"%t5 =",
     "%u, %t6 = atomic_rmw_tko relaxed device %spare, add, %one"
     " : tile<ptr<i32>>, tile<i32> -> tile<i32>, token\n%t5 =",
     FINDING_INPUT_CHANGED},
    {"%counter, add, %one", "%counter, add, %n", FINDING_STDOUT},
};

static void judge_every_mutant(struct rig *rig, bool in_schema) {
    for (size_t i = 0; i < COUNT_OF(mutants); i++) {
        rig_add_mutant(rig, mutants[i].old, mutants[i].replacement);
    }
    size_t original = rig_add_original(rig);
    size_t global = rig_add_mutant(rig, "<i32: [0]>", "<i32: [7]>");
    assert_ok(rig_judge(rig), &rig->error);
    for (size_t i = 0; i < COUNT_OF(mutants); i++) {
        if (rig_finding(rig, i) != mutants[i].finding) {
            fail_msg("'%s' has finding %d", mutants[i].replacement, rig_finding(rig, i));
        }
        assert_int_equal(rig->jobs[i].in_schema, in_schema);
    }
    assert_int_equal(rig_finding(rig, original), FINDING_ACCEPTED);
    assert_false(rig->jobs[original].in_schema);
    assert_int_equal(rig_finding(rig, global), FINDING_STDOUT);
    assert_string_equal(rig->outcomes[2][0].evidence.text, "a loop ran out of fuel");
    assert_string_equal(rig->outcomes[5][0].evidence.text, "there is work");
    assert_int_equal(rig->outcomes[0][1].finding, FINDING_NOT_RUN);
}

static void harmful_mutants_in_a_schema_leave_the_rest_judged_rightly(void **state) {
    judge_every_mutant(*state, true);
}

static void harmful_mutants_alone_leave_the_rest_judged_rightly(void **state) {
    struct rig *rig = *state;
    rig->options.schemata = false;
    rig->options.pool = pool_create(3);
    judge_every_mutant(rig, false);
    pool_destroy(rig->options.pool);
}

static void changes_to_the_launches_are_carried_out(void **state) {
    struct rig *rig = *state;
    rig_add_edit(rig, (struct plan_edit){PLAN_MODULES_RELOADED, .launch = 1});
    rig_add_edit(rig, (struct plan_edit){PLAN_MODULES_RELOADED, .launch = 0});
    rig_add_edit(rig, (struct plan_edit){PLAN_AXIS_SHORT, .launch = 1});
    rig_add_edit(rig, (struct plan_edit){PLAN_STORAGE_STALE, .launch = 1, .storage = 1});
    rig_add_edit(rig, (struct plan_edit){PLAN_STORAGE_STALE, .launch = 1, .storage = 0});
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig_finding(rig, 0), FINDING_STDOUT);
    assert_int_equal(rig_finding(rig, 1), FINDING_ACCEPTED);
    assert_int_equal(rig_finding(rig, 2), FINDING_STDOUT);
    assert_int_equal(rig_finding(rig, 3), FINDING_MISMATCH);
    assert_int_equal(rig_finding(rig, 4), FINDING_ACCEPTED);
}

// As with a spin lock, the device makes far more trips than the interpreter counted.
static void fuel_is_raised_until_the_original_passes(void **state) {
    struct rig *rig = *state;
    rig_add_mutant(rig, "%end = loop iter_values(%k = %zero)",
                   "%early = constant <i32: -20000> : tile<i32>\n"
                   "%end = loop iter_values(%k = %early)");
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig_finding(rig, 0), FINDING_TIMEOUT);

    ir_module_destroy(rig->file->subject.modules.items[0]);
    rig->file->subject.modules.items[0] = ir_module_clone(rig->jobs[0].variant.module);
    size_t original = rig_add_original(rig);
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig_finding(rig, 0), FINDING_ACCEPTED);
    assert_int_equal(rig_finding(rig, original), FINDING_ACCEPTED);
}

static void memory_after_the_last_trial_is_handed_over(void **state) {
    struct rig *rig = *state;
    struct image after = {0};
    rig->jobs[rig_add_original(rig)].after = &after;
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig_finding(rig, 0), FINDING_ACCEPTED);
    assert_memory_equal(after.storages[1].bytes, ((int32_t[]){12, 14, 16, 18, 20}), 20);
    image_free(&after);
}

static void add_three_mutants(struct rig *rig) {
    rig_add_mutant(rig, "addi %a, %b", "subi %a, %b");
    rig_add_mutant(rig, "addi %a, %b", "addi %b, %a");
    rig_add_mutant(rig, "addi %a, %b", "muli %a, %b");
}

static void assert_three_are_judged(struct rig *rig) {
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig_finding(rig, 0), FINDING_MISMATCH);
    assert_int_equal(rig_finding(rig, 1), FINDING_ACCEPTED);
    assert_int_equal(rig_finding(rig, 2), FINDING_MISMATCH);
}

static void a_schema_is_compiled_once_and_inputs_are_sent_once(void **state) {
    struct rig *rig = *state;
    add_three_mutants(rig);
    rig_add_edit(rig, (struct plan_edit){PLAN_LAUNCH_DROPPED, .launch = 1});
    setenv("CUDA_HOME", "/another/release", true);
    setenv("CUDA_ROOT", "/another/release", true);
    assert_three_are_judged(rig);
    assert_int_equal(rig_finding(rig, 3), FINDING_STDOUT);
    assert_int_equal(rig_count(rig, "compile"), 1);
    assert_int_equal(rig_count(rig, "upload"), RIG_TRIALS);
}

static void what_is_compiled_alone_has_the_level_of_its_case(void **state) {
    struct rig *rig = *state;
    rig->file->subject.opt_level = 2;
    rig->batch.alone = true;
    add_three_mutants(rig);
    rig_add_original(rig);
    assert_three_are_judged(rig);
    assert_true(rig_count(rig, "compile") >= 4);
    assert_int_equal(rig_count(rig, "--opt-level=2"), rig_count(rig, "compile"));
}

static void threads_that_want_one_cubin_share_a_compile(void **state) {
    struct rig *rig = *state;
    rig->options.pool = pool_create(4);
    for (int i = 0; i < 4; i++) {
        rig_add_original(rig);
    }
    const char *caches[] = {NULL, rig->folder};
    for (int i = 0; i < 2; i++) {
        rig->options.cache = caches[i];
        assert_ok(rig_open(rig) && rig_judge(rig), &rig->error);
        assert_int_equal(rig_finding(rig, 3), FINDING_ACCEPTED);
        assert_int_equal(rig_count(rig, "compile"), i + 1);
    }
    pool_destroy(rig->options.pool);
}

// The trouble strikes once.
static void assert_three_are_judged_despite(struct rig *rig, const char *trouble) {
    char *mark = heap_format("%s/%s", rig->folder, trouble);
    setenv("DOUBLE_TROUBLE", trouble, true);
    setenv("DOUBLE_ONCE", mark, true);
    assert_ok(rig_open(rig), &rig->error);
    assert_three_are_judged(rig);
    assert_true(file_exists(mark));
    free(mark);
}

static void a_schema_that_is_refused_is_split(void **state) {
    struct rig *rig = *state;
    add_three_mutants(rig);
    rig_add_mutant(rig, "addi %a, %b", "xori %a, %b");
    rig->file->subject.opt_level = 0;
    const char *troubles[] = {"refuse", "crash"};
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        assert_three_are_judged_despite(rig, troubles[i]);
        assert_true(rig->jobs[0].in_schema && rig->jobs[3].in_schema);
    }
}

static void a_compiler_in_trouble_gives_no_verdict(void **state) {
    static const struct {
        const char *trouble;
        enum cuda_status status;
        const char *message;
    } rows[] = {
        {"crash", CUDA_FAILED, "signal 6"},
        {"hang", CUDA_FAILED, "did not end in time"},
        {"full-disk", CUDA_FAILED, "No space left"},
        {"quiet-error", CUDA_REFUSED, "this cubin is wrong"},
        {"refuse", CUDA_REFUSED, "failed to compile"},
        {"unsupported", CUDA_UNSUPPORTED, "sm_90"},
    };
    struct rig *rig = *state;
    rig_add_original(rig);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        setenv("DOUBLE_TROUBLE", rows[i].trouble, true);
        rig->options.arch = "sm_90";
        rig->options.compile_seconds = strcmp(rows[i].trouble, "hang") == 0 ? 0.1 : 0;
        assert_ok(rig_open(rig), &rig->error);
        assert_ok(cuda_compile(rig->backend, &rig->batch, &rig->error), &rig->error);
        assert_int_equal(rig->jobs[0].status, rows[i].status);
        assert_contains(rig->jobs[0].message, rows[i].message);
    }
}

static void a_compiler_that_refuses_everything_has_failed(void **state) {
    struct rig *rig = *state;
    rig->options.cache = rig->folder;
    rig_add_original(rig);
    setenv("DOUBLE_TROUBLE", "refuse", true);
    setenv("DOUBLE_SIZE", "0", true);
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig->jobs[0].status, CUDA_FAILED);
    unsetenv("DOUBLE_TROUBLE");
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig_finding(rig, 0), FINDING_ACCEPTED);
}

static void a_refusal_is_cached(void **state) {
    struct rig *rig = *state;
    rig->options.cache = rig->folder;
    rig_add_original(rig);
    setenv("DOUBLE_TROUBLE", "refuse", true);
    assert_ok(rig_judge(rig), &rig->error);
    int compiles = rig_count(rig, "compile");
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig->jobs[0].status, CUDA_REFUSED);
    assert_contains(rig->jobs[0].message, "failed to compile");
    assert_int_equal(rig_count(rig, "compile"), compiles);
}

static void a_compiler_older_than_the_bytecode_is_named(void **state) {
    struct rig *rig = *state;
    rig_add_original(rig);
    setenv("DOUBLE_RELEASE", "0", true);
    assert_false(rig_judge(rig));
    assert_int_equal(rig->error.kind, ERROR_MACHINE);
    assert_contains(rig->error.message, "too new for tileiras 13.0.0");
}

static void a_damaged_cubin_is_compiled_again(void **state) {
    struct rig *rig = *state;
    rig->options.cache = rig->folder;
    add_three_mutants(rig);
    assert_three_are_judged(rig);
    assert_three_are_judged(rig);
    assert_int_equal(rig_count(rig, "compile"), 1);
    char *pattern = heap_format("%s/cubins/*", rig->folder);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        assert_int_equal(truncate(found.gl_pathv[i], 20), 0);
    }
    globfree(&found);
    free(pattern);
    assert_three_are_judged(rig);
    assert_int_equal(rig_count(rig, "compile"), 2);
}

static void a_filled_cache_serves_a_host_with_no_compiler(void **state) {
    struct rig *rig = *state;
    rig->options.cache = rig->folder;
    rig->options.arch = "sm_90";
    add_three_mutants(rig);
    assert_ok(rig_open(rig), &rig->error);
    assert_ok(cuda_compile(rig->backend, &rig->batch, &rig->error), &rig->error);
    assert_int_equal(rig_count(rig, "worker"), 0);

    rig->options.arch = NULL;
    setenv("TILEREF_TILEIRAS", "/no/such/tileiras", true);
    bool opened = rig_open(rig);
    setenv("TILEREF_TILEIRAS", DOUBLES "/tileiras", true);
    assert_ok(opened, &rig->error);
    assert_string_equal(cuda_describe(rig->backend)->compiler, "13.5.0-double");
    assert_three_are_judged(rig);

    rig_add_original(rig);
    assert_false(rig_judge(rig));
    assert_int_equal(rig->error.kind, ERROR_MACHINE);
    assert_contains(rig->error.message, "the cache has no sm_90 cubin");
}

static void a_machine_that_fails_once_changes_no_verdict(void **state) {
    struct rig *rig = *state;
    add_three_mutants(rig);
    rig->options.schemata = false;
    const char *troubles[] = {"killed", "out-of-memory", "glitch"};
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        assert_three_are_judged_despite(rig, troubles[i]);
    }
}

static void a_machine_that_keeps_failing_kills_nothing(void **state) {
    struct rig *rig = *state;
    rig_add_mutant(rig, "addi %a, %b", "subi %a, %b");
    const char *rows[][2] = {{"killed", "worker died"}, {"out-of-memory", "out of memory"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        setenv("DOUBLE_TROUBLE", rows[i][0], true);
        assert_ok(rig_open(rig) && rig_judge(rig), &rig->error);
        assert_int_equal(rig->jobs[0].status, CUDA_FAILED);
        assert_contains(rig->jobs[0].message, rows[i][1]);
        assert_int_equal(rig->outcomes[0][0].finding, FINDING_NOT_RUN);
    }
}

// These are the errors after which CUDA says that the process must end.
static void only_a_kernels_own_errors_are_faults(void **state) {
    static const struct {
        const char *error;
        bool is_fault;
    } rows[] = {{"700", true},  {"710", true},  {"714", true},  {"715", true},  {"716", true},
                {"717", true},  {"718", true},  {"719", true},  {"721", true},  {"214", false},
                {"220", false}, {"226", false}, {"702", false}, {"810", false}, {"911", false}};
    struct rig *rig = *state;
    rig_add_original(rig);
    rig->options.workers = 1;
    rig->options.cache = rig->folder;
    setenv("DOUBLE_TROUBLE", "glitch", true);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        setenv("DOUBLE_ERROR", rows[i].error, true);
        assert_ok(rig_open(rig) && rig_judge(rig), &rig->error);
        assert_int_equal(rig->jobs[0].status, rows[i].is_fault ? CUDA_DONE : CUDA_FAILED);
        assert_int_equal(rig->outcomes[0][0].finding,
                         rows[i].is_fault ? FINDING_FAULT : FINDING_NOT_RUN);
    }
}

// Every other test leans on this.
static void the_double_of_the_driver_refuses_a_real_assertion(void **state) {
    struct rig *rig = *state;
    struct buffer bytes = {0};
    const struct ir_module *module = rig->file->subject.modules.items[0];
    struct bytecode_style style = {.version = bytecode_default_version(module)};
    char *path = heap_format("%s/instead", rig->folder);
    assert_ok(bytecode_write(module, &style, &bytes, &rig->error) &&
                  file_write(path, bytes.data, bytes.size, &rig->error),
              &rig->error);
    setenv("DOUBLE_INSTEAD", path, true);
    rig_add_original(rig);
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig->jobs[0].status, CUDA_FAILED);
    assert_true(rig_count(rig, "real-assert") > 0);
    buffer_free(&bytes);
    free(path);
}

static void the_watchdog_ends_a_launch_that_fuel_does_not(void **state) {
    struct rig *rig = *state;
    rig_add_original(rig);
    rig->options.run_seconds = 0.2;
    setenv("DOUBLE_TROUBLE", "stuck", true);
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig_finding(rig, 0), FINDING_TIMEOUT);
}

static void a_stop_leaves_jobs_pending(void **state) {
    struct rig *rig = *state;
    static atomic_bool stop;
    add_three_mutants(rig);
    rig->options.stop = &stop;
    assert_ok(rig_open(rig), &rig->error);
    stop = true;
    assert_ok(rig_judge(rig), &rig->error);
    assert_int_equal(rig->jobs[0].status, CUDA_PENDING);
    assert_int_equal(rig_count(rig, "launch"), 0);
}

static void an_unusable_gpu_gives_the_cause(void **state) {
    struct rig *rig = *state;
    const char *rows[][3] = {{"DOUBLE_TROUBLE", "old-driver", "too old: it supports CUDA 12.4"},
                             {"DOUBLE_TROUBLE", "old-gpu", "is sm_70"},
                             {"DOUBLE_GPUS", "0", "sees no GPU"},
                             {"TILEREF_LIBCUDA", "/no/such/libcuda.so", "no NVIDIA driver"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        setenv(rows[i][0], rows[i][1], true);
        bool opened = rig_open(rig);
        unsetenv(rows[i][0]);
        setenv("TILEREF_LIBCUDA", DOUBLES "/libcuda.so", true);
        assert_false(opened);
        assert_int_equal(rig->error.kind, ERROR_MACHINE);
        assert_contains(rig->error.message, rows[i][2]);
    }
}

// Each batch goes to the worker that has waited longest.
static void every_gpu_is_used(void **state) {
    struct rig *rig = *state;
    rig_add_original(rig);
    setenv("DOUBLE_GPUS", "2", true);
    for (int i = 0; i < 1000 && rig_count(rig, "launch 1") == 0; i++) {
        assert_ok(rig_judge(rig), &rig->error);
        assert_int_equal(rig_finding(rig, 0), FINDING_ACCEPTED);
    }
    assert_int_equal(cuda_describe(rig->backend)->gpu_count, 2);
    assert_true(rig_count(rig, "launch 0") > 0 && rig_count(rig, "launch 1") > 0);
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], CUDA_WORKER_ARGUMENT) == 0) {
        return cuda_worker_main();
    }
    const struct CMUnitTest verdicts[] = {
        TEST(harmful_mutants_in_a_schema_leave_the_rest_judged_rightly),
        TEST(harmful_mutants_alone_leave_the_rest_judged_rightly),
        TEST(changes_to_the_launches_are_carried_out),
        TEST(fuel_is_raised_until_the_original_passes),
        TEST(memory_after_the_last_trial_is_handed_over),
    };
    const struct CMUnitTest machinery[] = {
        TEST(a_schema_is_compiled_once_and_inputs_are_sent_once),
        TEST(what_is_compiled_alone_has_the_level_of_its_case),
        TEST(threads_that_want_one_cubin_share_a_compile),
        TEST(a_schema_that_is_refused_is_split),
        TEST(a_compiler_in_trouble_gives_no_verdict),
        TEST(a_compiler_that_refuses_everything_has_failed),
        TEST(a_refusal_is_cached),
        TEST(a_compiler_older_than_the_bytecode_is_named),
        TEST(a_damaged_cubin_is_compiled_again),
        TEST(a_filled_cache_serves_a_host_with_no_compiler),
        TEST(a_machine_that_fails_once_changes_no_verdict),
        TEST(a_machine_that_keeps_failing_kills_nothing),
        TEST(only_a_kernels_own_errors_are_faults),
        TEST(the_double_of_the_driver_refuses_a_real_assertion),
        TEST(the_watchdog_ends_a_launch_that_fuel_does_not),
        TEST(a_stop_leaves_jobs_pending),
        TEST(an_unusable_gpu_gives_the_cause),
        TEST(every_gpu_is_used),
    };
    if (getenv("TILEREF_TEST_GPU")) {
        return cmocka_run_group_tests(verdicts, NULL, NULL);
    }
    setenv("TILEREF_TILEIRAS", DOUBLES "/tileiras", true);
    setenv("TILEREF_LIBCUDA", DOUBLES "/libcuda.so", true);
    return cmocka_run_group_tests(verdicts, NULL, NULL) +
           cmocka_run_group_tests(machinery, NULL, NULL);
}
