// The interpreter's verdict on variants made by hand, and what a run's verdicts add up to.
#include "case/yaml/load.h"
#include "engine/interpretation.h"
#include "engine/verdict.h"
#include "result/tally.h"
#include "tests/prove/pair.h"
#include "tests/support/kernel.h"
#include "tests/support/scenario.h"
#include "tests/support/unit.h"

// Stores what the body calls %v. The right answer is always 1.
#define KERNEL(body)                                                                               \
    "!i = tile<i32>\n!p = tile<ptr<i32>>\n"                                                        \
    "cuda_tile.module @m { entry @k(%x: !p, %out: !p, %k: !i) {\n"                                 \
    "%zero = constant <i32: 0> : !i\n %one = constant <i32: 1> : !i\n" body                        \
    "\n%t = store_ptr_tko weak %out, %v : !p, !i -> token\n return } }"

static const char case_text[] =
    "params: {k: 0}\ngrid: [1]\nargs: [{name: x, type: i32, shape: [1], role: scratch},\n"
    "  {name: out, type: i32, shape: [1], role: out}, {name: k, type: i32}]\n"
    "inputs: [{name: zero, expect: {out: {constant: 1}}},\n"
    "  {name: two, params: {k: 2}, expect: {out: {constant: 1}}}]";

// Every input is run. The variant blames no op, so only its text tells which inputs reach it.
static void assert_verdict(const char *kernel, enum status status, const char *reason) {
    struct buffer texts[2] = {0};
    pair_write_side(kernel, 0, &texts[0]);
    pair_write_side(kernel, 1, &texts[1]);
    struct case_file *file = scenario_load(texts[0].data, case_text);
    struct ir_module *module = kernel_parse(file->subject.context, texts[1].data);
    struct mutant mutant = {.variant = {.module = module}};
    struct bench bench;
    struct facts facts = {0};
    scenario_open_bench(&bench, file);
    LIST_EACH (input, bench.inputs) {
        assert_int_equal(input->outcome.finding, FINDING_ACCEPTED);
    }
    interpretation_start(&facts.seen, &bench, &mutant);
    interpretation_judge(&bench, &mutant, true, &facts.seen);
    struct verdict verdict =
        verdict_decide(&facts, &(struct policy){.original_harm = bench_hazards(&bench)}, NULL);
    assert_string_equal(status_name(verdict.status), status_name(status));
    if (reason) {
        assert_string_equal(verdict.reason, reason);
    }
    observations_free(&facts.seen);
    bench_close(&bench);
    ir_module_destroy(module);
    case_destroy(file);
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
}

// Reads x at that distance, and makes no use of what it finds.
#define READ(distance)                                                                             \
    "%distance = constant <i32: " distance "> : !i\n %at = offset %x, %distance : !p, !i -> !p\n"  \
    "%found, %read = load_ptr_tko weak %at : !p -> !i, token\n"                                    \
    "%nothing = muli %found, %zero : !i\n %v = addi %nothing, %one : !i"

static void a_read_in_a_guard_band_is_stray_and_one_beyond_is_a_fault(void **state) {
    (void)state;
    assert_verdict(KERNEL(READ("[0|1]")), STATUS_TRAPPED, "stray-read");
    assert_verdict(KERNEL(READ("[0|100000]")), STATUS_TRAPPED, "fault");
}

static void harm_that_the_original_does_too_says_nothing(void **state) {
    (void)state;
    assert_verdict(KERNEL(READ("[1|2]")), STATUS_SURVIVED, NULL);
}

static void a_race_traps_a_mutant_whose_outputs_are_right(void **state) {
    (void)state;
    assert_verdict(
        KERNEL("%first = store_ptr_tko weak %x, %zero : !p, !i -> token\n"
               "%second = store_ptr_tko weak %x, %one [token=%first|] : !p, !i -> token\n"
               "%v = addi %zero, %one : !i"),
        STATUS_TRAPPED, "race");
}

static void the_first_input_to_detect_a_mutant_sets_its_status(void **state) {
    (void)state;
    assert_verdict(
        KERNEL("%ok = cmpi [greater_than_or_equal|equal] %k, %zero, signed : !i -> tile<i1>\n"
               "assert %ok, \"k\" : tile<i1>\n %v = addi %one, [%zero|%one] : !i"),
        STATUS_KILLED, "mismatch");
}

static void a_mutant_may_make_a_thousand_times_the_trips(void **state) {
    (void)state;
#define LOOP(trips)                                                                                \
    "%trips = constant <i32: " trips "> : !i\n"                                                    \
    "%v = for %i in (%zero to %trips, step %one) : !i iter_values(%most = %zero) -> (!i) {\n"      \
    "%next = maxi %most, %one signed : !i\n continue %next : !i }"
    assert_verdict(KERNEL(LOOP("[10|10000]")), STATUS_SURVIVED, NULL);
    assert_verdict(KERNEL(LOOP("[10|20000]")), STATUS_TRAPPED, "timeout");
}

static void a_change_in_one_arm_is_run_on_the_inputs_that_take_it(void **state) {
    (void)state;
#define BRANCH(negative, other)                                                                    \
    "%is_negative = cmpi less_than %k, %zero, signed : !i -> tile<i1>\n"                           \
    "%v = if %is_negative -> (!i) { yield " negative " : !i } else { yield " other " : !i }"
    assert_verdict(KERNEL(BRANCH("%one", "[%one|%zero]")), STATUS_KILLED, "mismatch");
    assert_verdict(KERNEL(BRANCH("[%one|%zero]", "%one")), STATUS_SURVIVED, "not-reached");
}

static bool certifies(enum status first, enum status second, bool checks_nothing) {
    struct mutant_result mutants[] = {{.status = first}, {.status = second}};
    struct case_result result = {.mutants = {mutants, 2, 2}, .checks_nothing = checks_nothing};
    struct run_result run = {.case_total = 1, .cases = {&result, 1, 1}};
    assert_int_equal(tally_certifies_case(&run, &result), tally_certifies_run(&run));
    return tally_certifies_run(&run);
}

static void a_certificate_takes_a_kill_and_nothing_left_open(void **state) {
    (void)state;
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        bool is_open =
            status == STATUS_SURVIVED || status == STATUS_INVALID || status == STATUS_SKIPPED;
        assert_int_equal(certifies(STATUS_KILLED, status, false), !is_open);
        assert_int_equal(certifies(STATUS_TRAPPED, status, false), status == STATUS_KILLED);
    }
    assert_false(certifies(STATUS_KILLED, STATUS_KILLED, true));
    assert_false(tally_certifies_run(&(struct run_result){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_in_a_guard_band_is_stray_and_one_beyond_is_a_fault),
        cmocka_unit_test(harm_that_the_original_does_too_says_nothing),
        cmocka_unit_test(a_race_traps_a_mutant_whose_outputs_are_right),
        cmocka_unit_test(the_first_input_to_detect_a_mutant_sets_its_status),
        cmocka_unit_test(a_mutant_may_make_a_thousand_times_the_trips),
        cmocka_unit_test(a_change_in_one_arm_is_run_on_the_inputs_that_take_it),
        cmocka_unit_test(a_certificate_takes_a_kill_and_nothing_left_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
