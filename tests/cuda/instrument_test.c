// Tamed kernels on the interpreter. Each counts its trips into out[0]; the status word lies behind
// that.
#include "base/heap.h"
#include "case/check/trial.h"
#include "case/yaml/load.h"
#include "exec/cpu/interpreter.h"
#include "exec/gpu/instrument/assertion.h"
#include "exec/gpu/instrument/instrument.h"
#include "exec/gpu/instrument/status_word.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_A_TRIP                                                                               \
    "%old, %t = atomic_rmw_tko relaxed device %out, add, %unit\n"                                  \
    "    : tile<ptr<i32>>, tile<i32> -> tile<i32>, token\n"

struct tally {
    int32_t trips;
    int32_t flag;
    char failed[16]; // the message of the assertion that the status word names
};

struct memory {
    int32_t trips;
    struct status_word status_word;
};

static struct case_file *load(const char *body) {
    const char *folder = unit_folder();
    char *kernel = heap_format("cuda_tile.module @m {\nentry @k(%%out: tile<ptr<i32>>) {\n"
                               "%%unit = constant <i32: 1> : tile<i32>\n%s\nreturn\n}\n}\n",
                               body);
    unit_file(folder, "k.mlir", kernel);
    free(kernel);
    struct error error = {0};
    struct case_file *file = case_load(
        unit_file(
            folder, "k.yaml",
            "version: 1\nkernel: k.mlir\ngrid: [1]\n"
            "args: [{name: out, type: i32, shape: [4], role: inout}]\n"
            "inputs: [{name: a, data: {out: {constant: 0}}, expect: {out: {constant: 0}}}]\n"),
        &error);
    assert_ok(file, &error);
    return file;
}

static struct tally run(const char *body, uint32_t fuel) {
    struct case_file *file = load(body);
    struct error error = {0};
    struct trial *trial = trial_create(file, &file->inputs.items[0], file->tolerance, &error);
    assert_ok(trial, &error);
    struct ir_module *module = ir_module_clone(file->subject.modules.items[0]);
    assert_true(instrument_is_needed(module));
    assert_ok(instrument_module(module, INSTRUMENT_FULLY,
                                (struct instrument_target){.arch = "sm_90"}, &error),
              &error);
    struct cpu_program *program = cpu_lower(module, &error);
    assert_ok(program, &error);

    struct plan_argument arguments[] = {
        {.is_pointer = true},
        {.bits = fuel},
        {.is_pointer = true, .offset = offsetof(struct memory, status_word)}};
    struct plan_step step = {PLAN_LAUNCH, .grid = {1, 1, 1}, COUNT_OF(arguments), arguments};
    struct plan plan = {{&step, 1, 1}};
    struct image after = {0};
    struct outcome outcome = {0};
    const struct cpu_program *programs[] = {program};
    cpu_run_checked(&trial->oracle,
                    (struct cpu_request){NULL, programs, &plan, 1000000, .after = &after},
                    &outcome);
    assert_true(outcome.finding < FINDING_FAULT);
    assert_string_equal(outcome.hazards[HAZARD_UNDEFINED].text, "");
    struct memory memory;
    memcpy(&memory, after.storages[0].bytes, sizeof memory);
    struct tally tally = {memory.trips, (int32_t)memory.status_word.out_of_fuel, ""};
    MlirOperation failed =
        assertion_find(file->subject.modules.items[0], memory.status_word.assertion);
    assert_int_equal(failed.ptr != NULL, memory.status_word.assertion != 0);
    snprintf(tally.failed, sizeof tally.failed, "%s",
             failed.ptr ? ir_string(failed, IR_ATTR_MESSAGE).data : "");

    image_free(&after);
    cpu_program_destroy(program);
    ir_module_destroy(module);
    trial_destroy(trial);
    case_destroy(file);
    return tally;
}

static void a_for_runs_whole_or_sets_the_flag(void **state) {
    (void)state;
    static const struct {
        const char *kind;
        const char *type;
        int64_t lower, upper, step;
        struct {
            int32_t trips, flag;
        } tally;
    } rows[] = {
        {"", "i32", 0, 10, 1, {10, 0}},
        {"", "i32", 0, 11, 1, {0, 1}},
        {"", "i32", -15, 15, 3, {10, 0}},
        {"", "i32", -15, 16, 3, {0, 1}},
        {"", "i32", 5, 5, 0, {0, 0}},
        {"", "i32", 9, 2, -1, {0, 0}},
        {"", "i32", 0, 1, 0, {0, 1}},
        {"", "i32", 0, 1, -1, {0, 1}},
        {"", "i32", INT32_MIN, INT32_MAX, 1, {0, 1}},
        {"", "i32", INT32_MAX - 3, INT32_MAX, 1, {3, 0}},
        {"", "i32", INT32_MAX - 3, INT32_MAX, 2, {0, 1}},
        {"", "i64", 0, INT64_C(1) << 40, INT64_C(1) << 38, {4, 0}},
        {"", "i64", 0, (INT64_C(1) << 32) + 1, 1, {0, 1}},
        {"", "i8", -100, 100, 50, {4, 0}},
        {"", "i8", 0, 127, 100, {0, 1}},
        {"unsigned", "i8", 100, -56, 25, {4, 0}},
        {"unsigned", "i32", 0, -1, 1, {0, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *type = rows[i].type;
        char *body = heap_format("%%l = constant <%s: %" PRId64 "> : tile<%s>\n"
                                 "%%u = constant <%s: %" PRId64 "> : tile<%s>\n"
                                 "%%s = constant <%s: %" PRId64 "> : tile<%s>\n"
                                 "for %s %%i in (%%l to %%u, step %%s) : tile<%s> {\n%s}\n",
                                 type, rows[i].lower, type, type, rows[i].upper, type, type,
                                 rows[i].step, type, rows[i].kind, type, COUNT_A_TRIP);
        struct tally got = run(body, 10);
        if (got.trips != rows[i].tally.trips || got.flag != rows[i].tally.flag) {
            fail_msg("%d trips and flag %d for\n%s", got.trips, got.flag, body);
        }
        free(body);
    }
}

static void a_loop_gets_exactly_its_fuel(void **state) {
    (void)state;
    const char *body = "%four = constant <i32: 4> : tile<i32>\n"
                       "%p, %q = loop : tile<ptr<i32>>, token {\n" COUNT_A_TRIP
                       "%done = cmpi equal %old, %four, signed : tile<i32> -> tile<i1>\n"
                       "if %done {\nbreak %out, %t : tile<ptr<i32>>, token\n}\ncontinue\n}\n";
    struct tally enough = run(body, 5);
    assert_true(enough.trips == 5 && enough.flag == 0);
    struct tally scant = run(body, 4);
    assert_true(scant.trips == 4 && scant.flag == 1);
}

static void nested_loops_share_the_fuel(void **state) {
    (void)state;
    const char *fors = "%l = constant <i32: 0> : tile<i32>\n%u = constant <i32: 10> : tile<i32>\n"
                       "for %i in (%l to %u, step %unit) : tile<i32> {\n"
                       "for %j in (%l to %u, step %unit) : tile<i32> {\n" COUNT_A_TRIP "}\n}\n";
    struct tally enough = run(fors, 100);
    assert_true(enough.trips == 100 && enough.flag == 0);
    assert_int_equal(run(fors, 99).flag, 1);

    // 1000 (1 + 1/2 + ... + 1/1000) is 7485, where a million trips would be the product.
    struct tally endless = run("loop {\nloop {\n" COUNT_A_TRIP "continue\n}\ncontinue\n}\n", 1000);
    assert_int_equal(endless.flag, 1);
    assert_in_range(endless.trips, 1000, 7485);
}

static void an_assertion_sounds_the_status_word_if_any_lane_fails(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"1", "tile<i1>", ""},
        {"0", "tile<i1>", "wrong"},
        {"[[1, 1], [1, 1]]", "tile<2x2xi1>", ""},
        {"[[1, 1], [1, 0]]", "tile<2x2xi1>", "wrong"},
        {"[0, 0]", "tile<2xi1>", "wrong"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *body = heap_format("%%c = constant <i1: %s> : %s\nassert %%c, \"wrong\" : %s\n",
                                 rows[i][0], rows[i][1], rows[i][1]);
        struct tally got = run(body, 1);
        assert_string_equal(got.failed, rows[i][2]);
        assert_int_equal(got.flag, 0);
        free(body);
    }
}

#define NO "%no = constant <i1: 0> : tile<i1>\n"
#define FAIL(message) "assert %no, \"" message "\" : tile<i1>\n"
#define ENDLESS "loop {\ncontinue\n}\n"

#define BOUNDS "%l = constant <i32: 0> : tile<i32>\n%u = constant <i32: 5> : tile<i32>\n"
#define FOR(counter, body) "for %" counter " in (%l to %u, step %unit) : tile<i32> {\n" body "}\n"
// Fails on the third trip that is counted.
#define COUNT_TO_THREE                                                                             \
    COUNT_A_TRIP "%two = constant <i32: 2> : tile<i32>\n"                                          \
                 "%early = cmpi not_equal %old, %two, signed : tile<i32> -> tile<i1>\n"            \
                 "assert %early, \"third\" : tile<i1>\n"
#define GUARDED(name)                                                                              \
    "%" name ", %" name "t = atomic_rmw_tko relaxed device %out, add, %u\n"                        \
    "    : tile<ptr<i32>>, tile<i32> -> tile<i32>, token\n"

static void a_block_does_nothing_after_an_assertion_fails(void **state) {
    (void)state;
    static const char *const bodies[] = {
        FOR("i", COUNT_TO_THREE),
        FOR("i", FOR("j", COUNT_TO_THREE) GUARDED("a")),
        "loop {\n" COUNT_TO_THREE "continue\n}\n",
        "loop {\n" FOR("i", "loop {\n" COUNT_TO_THREE "break\n}\n") GUARDED("a") "continue\n}\n",
        "%p = for %i in (%l to %u, step %unit) : tile<i32>\n"
        "    iter_values(%q = %out) -> (tile<ptr<i32>>) {\n"
        "%yes = constant <i1: 1> : tile<i1>\n"
        "%r = if %yes -> (tile<ptr<i32>>) {\n" COUNT_TO_THREE "yield %q : tile<ptr<i32>>\n"
        "} else {\nyield %q : tile<ptr<i32>>\n}\ncontinue %r : tile<ptr<i32>>\n}\n"
        "%w = store_ptr_tko weak %p, %l : tile<ptr<i32>>, tile<i32> -> token\n",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        char *body = heap_format("%s%s%s", BOUNDS, bodies[i], GUARDED("z"));
        struct tally got = run(body, 1000);
        if (got.trips != 3 || got.flag || strcmp(got.failed, "third") != 0) {
            fail_msg("%d trips, flag %d and '%s' for\n%s", got.trips, got.flag, got.failed, body);
        }
        free(body);
    }
    assert_int_equal(run(NO BOUNDS FAIL("first") GUARDED("a"), 1).trips, 0);
}

static void assertions_that_hold_change_nothing(void **state) {
    (void)state;
    struct tally got = run(
        BOUNDS GUARDED("a") FOR("i", "loop {\n" COUNT_TO_THREE "break\n}\n") GUARDED("z"), 1000);
    assert_true(got.trips == 15 && !got.flag && !got.failed[0]);
}

static void the_status_word_keeps_what_went_wrong_first(void **state) {
    (void)state;
    assert_string_equal(run(NO FAIL("first") FAIL("second"), 1).failed, "first");
    struct tally guarded = run(NO FAIL("guard") ENDLESS, 10);
    assert_string_equal(guarded.failed, "guard");
    assert_int_equal(guarded.flag, 0);
    const char *starving[] = {NO BOUNDS ENDLESS GUARDED("a") FAIL("consequence"),
                              NO BOUNDS FOR("i", "") GUARDED("a") FAIL("consequence")};
    for (size_t i = 0; i < COUNT_OF(starving); i++) {
        struct tally starved = run(starving[i], 4);
        assert_true(starved.flag == 1 && !starved.failed[0] && starved.trips == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_for_runs_whole_or_sets_the_flag),
        cmocka_unit_test(a_loop_gets_exactly_its_fuel),
        cmocka_unit_test(nested_loops_share_the_fuel),
        cmocka_unit_test(an_assertion_sounds_the_status_word_if_any_lane_fails),
        cmocka_unit_test(a_block_does_nothing_after_an_assertion_fails),
        cmocka_unit_test(assertions_that_hold_change_nothing),
        cmocka_unit_test(the_status_word_keeps_what_went_wrong_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
