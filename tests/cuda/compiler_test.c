// The real tileiras, which needs no GPU.
#include "case/check/trial.h"
#include "exec/gpu/compile/compiler.h"
#include "tests/cuda/rig.h"
#include "tests/support/kernel.h"
#include "tests/support/tools.h"

#include <stdlib.h>

#define TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

static void schemata_and_fuel_are_accepted(void **state) {
    struct rig *rig = *state;
    setenv("TILEREF_TILEIRAS", tools_nvidia("tileiras"), true);
    setenv("CUDA_HOME", rig->folder, true);
    rig_add_mutant(rig, "addi %a, %b", "subi %a, %b");
    rig_add_mutant(rig, "break %k", "break %zero");
    rig_add_mutant(rig, "%sum token=%t1", "%sum");
    size_t alone = rig_add_mutant(rig, "<i32: [0]>", "<i32: [7]>");
    rig->options.arch = "sm_90";
    assert_ok(rig_open(rig), &rig->error);
    assert_ok(cuda_compile(rig->backend, &rig->batch, &rig->error), &rig->error);
    for (size_t i = 0; i < rig->batch.job_count; i++) {
        assert_int_equal(rig->jobs[i].status, CUDA_DONE);
        assert_int_equal(rig->jobs[i].in_schema, i != alone);
    }
}

static void only_the_architecture_decides_what_is_unsupported(void **state) {
    static const struct {
        const char *arch;
        enum cuda_status status;
        const char *words;
    } rows[] = {
        {"sm_80", CUDA_UNSUPPORTED, "f8E4M3FN"},
        {"sm_90", CUDA_DONE, "\177ELF"},
        {"sm_1", CUDA_FAILED, "sm_1"},
    };
    struct rig *rig = *state;
    setenv("TILEREF_TILEIRAS", tools_nvidia("tileiras"), true);
    rig->options.cache = rig->folder;
    struct ir_module *module =
        kernel_load(rig->file->subject.context, "examples/cutile/fp8_quantize.tileirbc");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct cuda_description target = {0};
        COPY_TEXT(target.arch, rows[i].arch);
        struct compiler *compiler = compiler_open(&rig->options, &target, &rig->error);
        assert_ok(compiler, &rig->error);
        struct compiler_request request = {module, module->version, .opt_level = 0};
        struct cubin cubin;
        assert_ok(compiler_compile(compiler, &request, &cubin, &rig->error), &rig->error);
        assert_int_equal(cubin.status, rows[i].status);
        assert_contains(buffer_string(&cubin.bytes), rows[i].words);
        buffer_free(&cubin.bytes);
        compiler_close(compiler);
    }
    ir_module_destroy(module);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(schemata_and_fuel_are_accepted),
        TEST(only_the_architecture_decides_what_is_unsupported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
