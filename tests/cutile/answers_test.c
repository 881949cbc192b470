// Every case in examples/cutile, on the interpreter, against its NumPy reference.
#include "base/file.h"
#include "case/check/trial.h"
#include "case/yaml/load.h"
#include "exec/cpu/interpreter.h"
#include "tests/bytecode/transcript.h"
#include "tests/support/kernel.h"
#include "tests/support/tools.h"
#include "tests/support/unit.h"

#include <glob.h>
#include <stdlib.h>

#define FOLDER SOURCE_ROOT "/examples/cutile"

enum {
    FUEL = 100000,
};

static struct outcome run(const struct trial *trial, const struct ir_module *module) {
    struct error error = {0};
    struct cpu_program *program = cpu_lower(module, &error);
    assert_ok(program, &error);
    struct cpu_request request = {
        .programs = (const struct cpu_program *const[]){program},
        .plan = &trial->sample.plan,
        .fuel = FUEL,
        .find_races = true,
    };
    struct outcome outcome = {0};
    cpu_run_checked(&trial->oracle, request, &outcome);
    cpu_program_destroy(program);
    return outcome;
}

static void assert_right(const struct trial *trial, const struct ir_module *module) {
    struct outcome outcome = run(trial, module);
    const char *fault = outcome.finding == FINDING_ACCEPTED ? NULL : outcome.evidence.text;
    for (enum hazard hazard = 0; hazard < HAZARD_COUNT && !fault; hazard++) {
        fault = outcome.hazards[hazard].text[0] ? outcome.hazards[hazard].text : NULL;
    }
    if (fault) {
        fail_msg("%s as 13.%d, input %s: %s", trial->sample.file->subject.name, module->version,
                 trial->sample.input->name, fault);
    }
}

// As cuTile wrote it, and as we write it back.
static void check_file(const struct trial *trial, const char *path) {
    struct ir_module *module =
        kernel_load(trial->sample.file->subject.context, path + strlen(SOURCE_ROOT "/"));
    assert_right(trial, module);
    struct buffer bytes = transcript_write(module, 0);
    struct ir_module *copy = transcript_read(module->context, &bytes);
    assert_right(trial, copy);
    ir_module_destroy(copy);
    ir_module_destroy(module);
    buffer_free(&bytes);
}

// Returns how many files hold the case's kernel, one for each version.
static size_t check_case(const char *path) {
    struct error error = {0};
    struct case_file *file = case_load(path, &error);
    assert_ok(file, &error);
    glob_t kernels;
    assert_int_equal(
        glob(arena_format(&file->subject.arena, FOLDER "/%s.*tileirbc", file->subject.name), 0,
             NULL, &kernels),
        0);
    for (size_t input = 0; input < file->inputs.count; input++) {
        struct trial *trial =
            trial_create(file, &file->inputs.items[input], file->tolerance, &error);
        assert_ok(trial, &error);
        for (size_t i = 0; i < kernels.gl_pathc; i++) {
            check_file(trial, kernels.gl_pathv[i]);
        }
        trial_destroy(trial);
    }
    size_t count = kernels.gl_pathc;
    globfree(&kernels);
    case_destroy(file);
    return count;
}

static void every_file_gives_the_right_answers_with_no_hazard(void **state) {
    (void)state;
    setenv("TILEREF_PYTHON", tools_python(), true);
    glob_t cases;
    glob_t kernels;
    assert_int_equal(glob(FOLDER "/*.yaml", 0, NULL, &cases), 0);
    assert_int_equal(glob(FOLDER "/*.tileirbc", 0, NULL, &kernels), 0);
    size_t checked = 0;
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        checked += check_case(cases.gl_pathv[i]);
    }
    assert_int_equal(checked, kernels.gl_pathc);
    globfree(&cases);
    globfree(&kernels);
}

static void a_wrong_answer_would_be_noticed(void **state) {
    (void)state;
    setenv("TILEREF_PYTHON", tools_python(), true);
    struct error error = {0};
    struct case_file *file = case_load(FOLDER "/int8_linear.yaml", &error);
    assert_ok(file, &error);
    struct trial *trial = trial_create(file, &file->inputs.items[0], file->tolerance, &error);
    assert_ok(trial, &error);
    struct ir_module *mutant = ir_module_clone(file->subject.modules.items[0]);
    ir_set_number(kernel_find(mutant, IR_MMAI), IR_ATTR_SIGNEDNESS, IR_SIGNED);
    assert_int_equal(run(trial, mutant).finding, FINDING_MISMATCH);
    ir_module_destroy(mutant);
    trial_destroy(trial);
    case_destroy(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_gives_the_right_answers_with_no_hazard),
        cmocka_unit_test(a_wrong_answer_would_be_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
