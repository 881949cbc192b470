#include "tests/support/unit.h"

#include "case/yaml/load.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdio.h>

// A run in which the test plays the kernel. Buffer 0 is `x`, and buffer 1 is `out`.
struct run {
    struct case_file *file;
    struct trial *trial;
    struct image after;
    struct outcome outcome;
};

static struct run start(const char *type, const char *settings, const char *expect) {
    char kernel[200];
    char yaml[600];
    snprintf(kernel, sizeof kernel,
             "cuda_tile.module @m { entry @k(%%x: tile<ptr<i32>>, %%o: tile<ptr<%s>>) { return } }",
             type);
    snprintf(yaml, sizeof yaml,
             "%s\ngrid: [1]\nargs: [{name: x, type: i32, shape: [2], strides: [2]},\n"
             "  {name: out, type: %s, shape: [2], role: out}]\ninputs: [{name: a, expect: %s}]",
             settings, type, expect);
    struct run run = {.file = scenario_load(kernel, yaml)};
    run.trial = scenario_trial(run.file, 0);
    image_copy(&run.after, &run.trial->workload.initial);
    return run;
}

static enum finding finish(struct run *run, const char *printed) {
    struct image after = run->after;
    after.printed = (char *)printed;
    oracle_check(&run->trial->oracle, &after, &run->outcome);
    image_free(&run->after);
    trial_destroy(run->trial);
    case_destroy(run->file);
    return run->outcome.finding;
}

static void floats_are_judged_by_the_rules_from_both_sides(void **state) {
    (void)state;
    static const char loose[] = "tolerance: {rtol: 0.25, atol: 1}";
    static const struct {
        const char *settings;
        const char *expect;
        float accepted;
        float rejected;
    } rules[] = {
        {"", "{out: {constant: 0.1}}", 0.1F, 0.10000001F},
        {"", "{out: {constant: .nan}}", -NAN, INFINITY},
        {"", "{out: {constant: 0}}", -0.0F, 0x1p-149F},
        {"pins: [signed-zero]", "{out: {constant: -0.0}}", -0.0F, 0.0F},
        {loose, "{out: {constant: 8}}", 11, 11.000001F},
        {loose, "{out: {constant: -8}}", -5, -4.9999995F},
        {loose, "{out: {constant: 8}}", 5, NAN},
        {loose, "{out: {constant: .inf}}", INFINITY, -INFINITY},
        {loose, "{out: {constant: .inf}}", INFINITY, 3e38F},
        {loose, "{out: {constant: .nan}}", NAN, 0},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(rules); i++) {
        struct run run = start("f32", rules[i / 2].settings, rules[i / 2].expect);
        float got[] = {rules[i / 2].accepted,
                       i % 2 ? rules[i / 2].rejected : rules[i / 2].accepted};
        memcpy(run.after.storages[1].bytes, got, sizeof got);
        assert_int_equal(finish(&run, ""), i % 2 ? FINDING_MISMATCH : FINDING_ACCEPTED);
        assert_int_equal(run.outcome.error > 1, i % 2);
        assert_int_equal(run.outcome.index, i % 2);
    }
}

static void integers_are_exact_under_any_tolerance(void **state) {
    (void)state;
    struct run run = start("i8", "tolerance: {atol: 9}", "{out: {values: [1, -2]}}");
    memcpy(run.after.storages[1].bytes, (int8_t[]){1, -3}, 2);
    assert_int_equal(finish(&run, ""), FINDING_MISMATCH);
    assert_string_equal(run.outcome.evidence.text, "out[1]: got -3, want -2");
}

static void poison_never_passes_for_an_answer_nor_spoils_one(void **state) {
    (void)state;
    struct run run = start("f32", "", "{out: {constant: .nan}}");
    assert_int_equal(finish(&run, ""), FINDING_MISMATCH);
    for (int i = 0; i < 512; i++) {
        char expect[60];
        snprintf(expect, sizeof expect, "{out: {values: [%d, ~]}}", i / 2 - 128);
        run = start("i8", "", expect);
        if (i % 2) {
            run.after.storages[1].bytes[0] = (uint8_t)(i / 2 - 128);
        }
        assert_int_equal(finish(&run, ""), i % 2 ? FINDING_ACCEPTED : FINDING_MISMATCH);
    }
}

static void every_byte_that_is_not_an_answer_must_stay(void **state) {
    (void)state;
    static const struct {
        size_t storage;
        int offset;
        enum finding finding;
        int64_t index;
    } stores[] = {
        {1, 4, FINDING_MISMATCH, 1}, // one NaN becomes another
        {0, 8, FINDING_INPUT_CHANGED, 1}, {0, 4, FINDING_GUARD, 1},
        {1, -1, FINDING_GUARD, -1},       {1, -IMAGE_GUARD, FINDING_GUARD, -IMAGE_GUARD / 4},
        {1, 8, FINDING_GUARD, 2},         {1, 7 + IMAGE_GUARD, FINDING_GUARD, 1 + IMAGE_GUARD / 4},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(stores); i++) {
        struct run run = start("f32", "", "{out: {values: [~, ~]}}");
        struct image_storage *storage = &run.after.storages[stores[i / 2].storage];
        uint8_t *guards = image_guards(&run.after, stores[i / 2].storage);
        int offset = stores[i / 2].offset;
        int past = offset - (int)storage->size;
        uint8_t *byte = offset < 0  ? &guards[IMAGE_GUARD + offset]
                        : past >= 0 ? &guards[IMAGE_GUARD + past]
                                    : &storage->bytes[offset];
        *byte ^= i % 2;
        assert_int_equal(finish(&run, ""), i % 2 ? stores[i / 2].finding : FINDING_ACCEPTED);
        assert_int_equal(run.outcome.index, i % 2 ? stores[i / 2].index : 0);
    }
}

static void an_output_that_a_backend_never_touched_is_still_judged(void **state) {
    (void)state;
    struct run run = start("i8", "", "{out: {values: [1, 2]}}");
    struct outcome outcome = {0};
    oracle_check(&run.trial->oracle, &run.trial->workload.initial, &outcome);
    assert_int_equal(outcome.finding, FINDING_MISMATCH);
    assert_int_equal(finish(&run, ""), FINDING_MISMATCH);
}

static void poison_copied_from_another_buffer_is_noticed(void **state) {
    (void)state;
    struct run run = start("i32", "", "{out: {values: [~, ~]}}");
    memcpy(image_guards(&run.after, 1), image_guards(&run.after, 0), IMAGE_GUARD);
    assert_int_equal(finish(&run, ""), FINDING_GUARD);
}

static void four_bit_elements_lie_low_half_first(void **state) {
    (void)state;
    struct run run = start("f4E2M1FN", "", "{out: {values: [0.5, 1.5]}}");
    run.after.storages[1].bytes[0] = 0x31;
    assert_int_equal(finish(&run, ""), FINDING_ACCEPTED);
}

static enum finding judge_text(const char *grid, const char *printed) {
    char yaml[200];
    snprintf(yaml, sizeof yaml, "grid: %s\ninputs: [{name: a, expect: {stdout: \"a\\nb\\n\"}}]",
             grid);
    struct run run = {.file = scenario_load("cuda_tile.module @m { entry @k() { return } }", yaml)};
    run.trial = scenario_trial(run.file, 0);
    image_copy(&run.after, &run.trial->workload.initial);
    return finish(&run, printed);
}

static void several_blocks_may_print_the_lines_in_any_order_but_no_others(void **state) {
    (void)state;
    static const char *const grids[] = {"[2]", "[1, 2]", "[1, 1, 2]"};
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        assert_int_equal(judge_text(grids[i], "b\na\n"), FINDING_ACCEPTED);
        assert_int_equal(judge_text(grids[i], "b\na\nc\n"), FINDING_STDOUT);
        assert_int_equal(judge_text(grids[i], "a\n"), FINDING_STDOUT);
    }
}

static void text_and_assertions_are_judged(void **state) {
    (void)state;
    struct run run = start("i8", "", "{stdout: \"a\\nb\\n\"}");
    assert_int_equal(finish(&run, "a\nb\n"), FINDING_ACCEPTED);
    run = start("i8", "", "{stdout: \"a\\nb\\n\"}");
    assert_int_equal(finish(&run, "b\na\n"), FINDING_STDOUT);
    run = start("i8", "", "{assert: true}");
    assert_int_equal(finish(&run, ""), FINDING_ASSERT_MISSING);
    run = start("i8", "", "{assert: true}");
    run.outcome.finding = FINDING_ASSERT;
    assert_int_equal(finish(&run, ""), FINDING_ACCEPTED);
    run = start("i8", "", "{assert: true}");
    run.outcome.finding = FINDING_FAULT;
    assert_int_equal(finish(&run, ""), FINDING_FAULT);
    run = start("i8", "", "{stdout: \"\"}");
    run.outcome.finding = FINDING_ASSERT;
    assert_int_equal(finish(&run, ""), FINDING_ASSERT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_judged_by_the_rules_from_both_sides),
        cmocka_unit_test(integers_are_exact_under_any_tolerance),
        cmocka_unit_test(poison_never_passes_for_an_answer_nor_spoils_one),
        cmocka_unit_test(every_byte_that_is_not_an_answer_must_stay),
        cmocka_unit_test(an_output_that_a_backend_never_touched_is_still_judged),
        cmocka_unit_test(poison_copied_from_another_buffer_is_noticed),
        cmocka_unit_test(four_bit_elements_lie_low_half_first),
        cmocka_unit_test(several_blocks_may_print_the_lines_in_any_order_but_no_others),
        cmocka_unit_test(text_and_assertions_are_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
