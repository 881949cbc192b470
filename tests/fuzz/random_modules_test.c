// Random modules hold mixes of ops, types and attributes that no fuzzer would reach from the
// corpus. $TILEREF_TEST_SEEDS sets how many there are.
#include "tests/bytecode/random_module.h"
#include "tests/fuzz/targets.h"
#include "tests/support/unit.h"
#include "text/printer.h"

#include <stdlib.h>

enum {
    USUAL_SEEDS = 60,
};

static bool is_mutated_and_run(const struct fuzz_rig *rig, int version, long seed) {
    struct ir_context *context = ir_context_create();
    struct ir_module *module = random_module(context, version, (uint64_t)seed);
    struct buffer text = {0};
    text_print(module, &(struct text_style){0}, &text);
    enum fuzz_depth depth = fuzz_find_target("text")->run(rig, text.data, text.size);
    buffer_free(&text);
    ir_module_destroy(module);
    ir_context_destroy(context);
    return depth == FUZZ_MUTATED;
}

static void random_modules_break_no_promise(void **state) {
    (void)state;
    const char *asked = getenv("TILEREF_TEST_SEEDS");
    long seeds = asked ? strtol(asked, NULL, 10) : USUAL_SEEDS;
    struct fuzz_rig rig = {unit_folder(), .tries_all = true};
    long mutated = 0;
    for (long seed = 0; seed < seeds; seed++) {
        // Most modules of 13.5 have a multimem op, so their mutants are built but not run.
        mutated +=
            is_mutated_and_run(&rig, IR_NEWEST_VERSION, seed) || is_mutated_and_run(&rig, 4, seed);
    }
    assert_true(mutated > seeds / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_modules_break_no_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
