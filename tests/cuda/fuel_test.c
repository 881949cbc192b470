// Fuelled loops on the interpreter. Each kernel counts its trips into out[0]; out[1] is the flag.
#include "base/heap.h"
#include "cpu/interpreter.h"
#include "cuda/fuel.h"
#include "ir/verify.h"
#include "tests/support/unit.h"

#include <inttypes.h>
#include <stdlib.h>

#define COUNT_A_TRIP                                                                               \
    "%old, %t = atomic_rmw_tko relaxed device %out, add, %unit\n"                                  \
    "    : tile<ptr<i32>>, tile<i32> -> tile<i32>, token\n"

struct tally {
    int32_t trips;
    int32_t flag;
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
            "args: [{name: out, type: i32, shape: [2], role: inout}]\n"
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
    struct ir_module *module = ir_module_clone(file->modules.items[0]);
    assert_true(fuel_is_needed(module) && fuel_add(module));
    assert_ok(ir_verify(module, &error), &error);
    struct cpu_program *program = cpu_lower(module, &error);
    assert_ok(program, &error);

    struct plan_argument arguments[] = {
        {.is_pointer = true}, {.bits = fuel}, {.is_pointer = true, .offset = sizeof(int32_t)}};
    struct plan_step step = {PLAN_LAUNCH, .grid = {1, 1, 1}, COUNT_OF(arguments), arguments};
    struct plan plan = {{&step, 1, 1}};
    struct image after = {0};
    struct outcome outcome = {0};
    const struct cpu_program *programs[] = {program};
    cpu_run(&(struct cpu_request){trial, programs, &plan, 1000000, .after = &after}, &outcome);
    assert_true(outcome.finding < FINDING_FAULT);
    assert_string_equal(outcome.hazards[HAZARD_UNDEFINED].text, "");
    struct tally tally;
    memcpy(&tally, after.storages[0].bytes, sizeof tally);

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
        struct tally tally;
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_for_runs_whole_or_sets_the_flag),
        cmocka_unit_test(a_loop_gets_exactly_its_fuel),
        cmocka_unit_test(nested_loops_share_the_fuel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
