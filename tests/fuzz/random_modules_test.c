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

static void random_modules_break_no_promise(void **state) {
    (void)state;
    const char *asked = getenv("TILEREF_TEST_SEEDS");
    long seeds = asked ? strtol(asked, NULL, 10) : USUAL_SEEDS;
    struct fuzz_rig rig = {unit_folder(), .tries_all = true};
    long mutated = 0;
    for (long seed = 0; seed < seeds; seed++) {
        struct ir_context *context = ir_context_create();
        struct ir_module *module = random_module(context, IR_NEWEST_VERSION, (uint64_t)seed);
        struct buffer text = {0};
        text_print(module, &(struct text_style){0}, &text);
        mutated += fuzz_find_target("text")->run(&rig, text.data, text.size) == FUZZ_MUTATED;
        buffer_free(&text);
        ir_module_destroy(module);
        ir_context_destroy(context);
    }
    assert_true(mutated > seeds / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_modules_break_no_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
