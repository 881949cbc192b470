// What a case file says about how its outputs are judged.
#include "tests/support/unit.h"

#include "case/yaml/load.h"
#include "tests/support/scenario.h"

#include <stdio.h>

static const char idle_kernel[] = "module @m { entry @k() { return } }";

// Both outputs should be 1. `overriding` stands for --tolerance, and may be NULL.
static enum finding judge_outputs(const struct tolerance *overriding, float own, float shared) {
    struct case_file *file = scenario_load(
        idle_kernel, "launches: [{args: [], grid: [1]}]\ntolerance: {atol: 0.25}\n"
                     "args: [{name: own, type: f32, shape: [1], role: out, tolerance: {atol: 2}},\n"
                     "       {name: shared, type: f32, shape: [1], role: out}]\n"
                     "inputs: [{name: a, expect: {own: {constant: 1}, shared: {constant: 1}}}]");
    struct error error = {0};
    struct trial *trial =
        trial_create(file, file->inputs.items, overriding ? *overriding : file->tolerance, &error);
    assert_ok(trial, &error);
    struct image after;
    struct outcome outcome = {0};
    image_copy(&after, &trial->workload.initial);
    memcpy(after.storages[0].bytes, &own, sizeof own);
    memcpy(after.storages[1].bytes, &shared, sizeof shared);
    oracle_check(&trial->oracle, &after, &outcome);
    image_free(&after);
    trial_destroy(trial);
    case_destroy(file);
    return outcome.finding;
}

static void a_buffers_own_tolerance_holds_for_it_alone(void **state) {
    (void)state;
    assert_int_equal(judge_outputs(NULL, 3, 1.25F), FINDING_ACCEPTED);
    assert_int_equal(judge_outputs(NULL, 3.001F, 1), FINDING_MISMATCH);
    assert_int_equal(judge_outputs(NULL, 1, 1.251F), FINDING_MISMATCH);
}

static void an_overriding_tolerance_holds_for_every_buffer(void **state) {
    (void)state;
    static const struct tolerance half = {.atol = 0.5, .overrides = true};
    assert_int_equal(judge_outputs(&half, 1.5F, 1.5F), FINDING_ACCEPTED);
    assert_int_equal(judge_outputs(&half, 1.501F, 1), FINDING_MISMATCH);
}

static void lines_may_come_in_any_order_only_from_several_blocks(void **state) {
    (void)state;
    static const struct {
        const char *grid;
        const char *printed;
        enum finding finding;
    } rows[] = {
        {"1", "a\nb\na\n", FINDING_ACCEPTED},  {"1", "b\na\na\n", FINDING_STDOUT},
        {"3", "b\na\na\n", FINDING_ACCEPTED},  {"1, 1, 2", "a\na\nb\n", FINDING_ACCEPTED},
        {"3", "b\na\nb\n", FINDING_STDOUT},    {"3", "b\na\n", FINDING_STDOUT},
        {"3", "b\na\na\na\n", FINDING_STDOUT}, {"3", "b\na\na", FINDING_STDOUT},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char yaml[200];
        snprintf(yaml, sizeof yaml,
                 "grid: [%s]\ninputs: [{name: a, expect: {stdout: \"a\\nb\\na\\n\"}}]",
                 rows[i].grid);
        struct case_file *file = scenario_load(idle_kernel, yaml);
        struct trial *trial = scenario_trial(file, 0);
        struct outcome outcome = {0};
        struct image after = trial->workload.initial;
        after.printed = (char *)rows[i].printed;
        oracle_check(&trial->oracle, &after, &outcome);
        assert_int_equal(outcome.finding, rows[i].finding);
        trial_destroy(trial);
        case_destroy(file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffers_own_tolerance_holds_for_it_alone),
        cmocka_unit_test(an_overriding_tolerance_holds_for_every_buffer),
        cmocka_unit_test(lines_may_come_in_any_order_only_from_several_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
