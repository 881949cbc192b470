// Each file under findings/TARGET/ once made that target abort.
#include "base/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/unit.h"

#include <glob.h>
#include <string.h>

static enum fuzz_depth run_bytes(const struct fuzz_rig *rig, const char *target, const char *text) {
    return fuzz_find_target(target)->run(rig, text, strlen(text));
}

static enum fuzz_depth run_file(const struct fuzz_rig *rig, const char *target, const char *path) {
    struct buffer bytes = {0};
    struct error error = {0};
    assert_ok(file_read(path, 1 << 20, &bytes, &error), &error);
    enum fuzz_depth depth = fuzz_find_target(target)->run(rig, bytes.data, bytes.size);
    buffer_free(&bytes);
    return depth;
}

static struct fuzz_rig open_rig(void) {
    struct fuzz_rig rig = {unit_folder(), .tries_all = true};
    fuzz_fill_scratch(&rig);
    return rig;
}

static void every_finding_is_mended(void **state) {
    (void)state;
    struct fuzz_rig rig = open_rig();
    struct arena arena = {0};
    glob_t found;
    assert_int_equal(glob(SOURCE_ROOT "/tests/fuzz/findings/*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        print_message("%s\n", file_name(path));
        enum fuzz_depth depth = run_file(&rig, file_name(file_folder(&arena, path)), path);
        // One that stopped being read would no longer reach the code that it is about.
        assert_int_equal(depth == FUZZ_REFUSED, strncmp(file_name(path), "refused_", 8) == 0);
    }
    globfree(&found);
    arena_free(&arena);
}

static void sound_files_go_on_into_mutation(void **state) {
    (void)state;
    struct fuzz_rig rig = open_rig();
    assert_int_equal(run_file(&rig, "text", SOURCE_ROOT "/examples/softmax/softmax.mlir"),
                     FUZZ_MUTATED);
    assert_int_equal(run_file(&rig, "ttir", SOURCE_ROOT "/tests/triton/shift.ttir"), FUZZ_MUTATED);
    assert_int_equal(run_file(&rig, "bytecode", SOURCE_ROOT "/examples/cutile/saxpy.tileirbc"),
                     FUZZ_MUTATED);
    assert_int_equal(run_file(&rig, "case", SOURCE_ROOT "/examples/softmax/weak.yaml"),
                     FUZZ_MUTATED);
}

static void a_condition_is_checked_unless_it_names_what_the_kernel_lacks(void **state) {
    (void)state;
    struct fuzz_rig rig = {0};
    assert_int_equal(run_bytes(&rig, "contract", "contiguous(x) and x.size // n > 4"), FUZZ_READ);
    assert_int_equal(run_bytes(&rig, "contract", "out.shape[1] == n"), FUZZ_REFUSED);
}

#define SOFTMAX_CASE                                                                               \
    "version: 1\nparams: {n: 4}\ngrid: [1]\ninputs: [{name: a}]\n"                                 \
    "args: [{name: x, type: f32, shape: [n]}, {name: out, type: f32, shape: [n], role: out},\n"    \
    "       {name: n, type: i32}]\n"

static void a_fuzzed_case_runs_no_code_and_stays_in_its_folder(void **state) {
    (void)state;
    struct fuzz_rig rig = open_rig();
    // Calling a reference that is not there would fail, and the input would not be run.
    static const char *const run[] = {
        SOFTMAX_CASE "kernel: softmax.mlir\nreference: {python: 'absent.py:softmax'}",
        SOFTMAX_CASE "kernel: softmax.mlir\nreference: {library: absent.so, symbol: softmax}",
    };
    for (size_t i = 0; i < sizeof run / sizeof *run; i++) {
        assert_int_equal(run_bytes(&rig, "case", run[i]), FUZZ_MUTATED);
    }
    struct arena arena = {0};
    const char *head = SOFTMAX_CASE "reference: softmax\nkernel: ";
    const char *absolute = arena_format(&arena, "%s%s/softmax.mlir", head, rig.scratch);
    const char *upward = arena_format(&arena, "%s../%s/softmax.mlir", head, file_name(rig.scratch));
    assert_int_equal(run_bytes(&rig, "case", absolute), FUZZ_REFUSED);
    assert_int_equal(run_bytes(&rig, "case", upward), FUZZ_REFUSED);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_finding_is_mended),
        cmocka_unit_test(sound_files_go_on_into_mutation),
        cmocka_unit_test(a_condition_is_checked_unless_it_names_what_the_kernel_lacks),
        cmocka_unit_test(a_fuzzed_case_runs_no_code_and_stays_in_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
