#include "tests/support/unit.h"

#include "case/yaml/load.h"
#include "subject/symbol.h"
#include "tests/support/scenario.h"

#include <math.h>

static const char empty_kernel[] = "cuda_tile.module @m { entry @k() { return } }";

#define NO_OPERANDS "launches: [{args: [], grid: [3]}, {args: [], grid: [5]}]\n"

static void drawn_data_has_its_distribution_and_follows_its_seed(void **state) {
    (void)state;
    struct case_file *file = scenario_load(
        empty_kernel, NO_OPERANDS
        "args: [{name: x, type: f64, shape: [40000]}, {name: a, type: f16, shape: [2, 9, 9]},\n"
        "       {name: w, type: u64, shape: [1]}]\n"
        "domain: {a: {range: [-8, 8], positive-definite: true},\n"
        "         w: {fixed: {constant: 18446744073709551613}}}\n"
        "inputs: [{name: a, data: &d {x: {normal: [3, 2]}}, expect: &e {stdout: ''}},\n"
        "         {name: b, data: *d, expect: *e}, {name: c, data: *d, expect: *e, seed: a}]");
    struct trial *trials[] = {scenario_trial(file, 0), scenario_trial(file, 1),
                              scenario_trial(file, 2)};
    const double *x = trials[0]->sample.buffers[0].elements;
    double within = 0;
    for (int i = 0; i < 40000; i++) {
        within += fabs(x[i] - 3) < 2;
    }
    assert_true(fabs(within / 40000 - 0.6827) < 0.01);
    assert_int_equal(*(uint64_t *)trials[0]->sample.buffers[2].elements, UINT64_MAX - 2);
    assert_false(hash_equal(trial_input_hash(trials[0]), trial_input_hash(trials[1])));
    assert_true(hash_equal(trial_input_hash(trials[0]), trial_input_hash(trials[2])));
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        trial_destroy(trials[i]);
    }
    case_destroy(file);
}

static void aliases_show_their_memory_and_addresses_are_relocated(void **state) {
    (void)state;
    struct case_file *file = scenario_load(
        empty_kernel, NO_OPERANDS
        "args: [{name: x, type: i16, shape: [6]},\n"
        "       {name: back, type: i16, shape: [3], strides: [-2], alias: x, offset: 5},\n"
        "       {name: table, type: i64, shape: [2]}]\n"
        "inputs: [{name: a, expect: {stdout: ''},\n"
        "          data: {x: {formula: index * 10}, table: {addresses: [7, x + 3]}}}]");
    struct trial *trial = scenario_trial(file, 0);
    const struct sample *sample = &trial->sample;
    assert_memory_equal(sample->buffers[1].elements, ((int16_t[]){50, 30, 10}), 6);
    assert_memory_equal(trial->workload.initial.storages[2].bytes, ((int64_t[]){7, 6}), 16);
    assert_int_equal(sample->relocations.count, 1);
    assert_memory_equal(sample->relocations.items, (&(struct relocation){2, 8, 0}),
                        sizeof(struct relocation));
    trial_destroy(trial);
    case_destroy(file);
}

static void plan_edits_change_only_their_launch(void **state) {
    (void)state;
    static const struct {
        struct plan_edit edit;
        const char *want; // the blocks of each launch, or Reload, Save or eXchange
    } rows[] = {
        {{.change = PLAN_UNCHANGED}, "35"},
        {{PLAN_AXIS_SHORT, .launch = 1}, "34"},
        {{.change = PLAN_AXIS_ONE}, "15"},
        {{.change = PLAN_AXIS_DOUBLED}, "65"},
        {{.change = PLAN_LAUNCH_DROPPED}, "5"},
        {{.change = PLAN_LAUNCH_DELAYED}, "53"},
        {{PLAN_STORAGE_STALE, .launch = 1}, "S3X5X"},
        {{PLAN_MODULES_RELOADED, .launch = 1}, "3R5"},
    };
    struct case_file *file =
        scenario_load(empty_kernel, NO_OPERANDS "inputs: [{name: a, expect: {stdout: ''}}]");
    struct trial *trial = scenario_trial(file, 0);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct plan plan = plan_apply(&trial->sample.arena, &trial->sample.plan, &rows[i].edit);
        char got[8] = "";
        for (size_t k = 0; k < plan.steps.count; k++) {
            const struct plan_step *step = &plan.steps.items[k];
            got[k] = step->action == PLAN_LAUNCH ? '0' + (int)step->grid[0] : " RSX"[step->action];
        }
        assert_string_equal(got, rows[i].want);
    }
    trial_destroy(trial);
    case_destroy(file);
}

static void a_symbol_gives_each_axis_its_facts(void **state) {
    (void)state;
    struct arena arena = {0};
    struct symbol symbol;
    assert_true(symbol_decode(&arena, "f_Kt2_A2f16_1v8l0_2i16t1_p16g0_I_3_Cs_a__z_z_Su8", &symbol));
    assert_int_equal(symbol.operand_count, 6);
    const struct symbol_parameter *array = &symbol.parameters.items[0];
    assert_int_equal(array->axes[0].stride_divisor, 8);
    assert_int_equal(array->axes[1].size_divisor, 16);
    assert_int_equal(array->axes[1].stride, 1);
    assert_int_equal(array->alignment, 16);
    assert_true(symbol.parameters.items[1].is_unsigned);
    assert_false(symbol_decode(&arena, "f_Kt2_A1f16_2t1", &symbol));
    arena_free(&arena);
}

static void an_input_that_breaks_the_symbol_is_refused(void **state) {
    (void)state;
    struct case_file *file = scenario_load(
        "cuda_tile.module @m { entry @f_Kt2_A1i8_1i16t1(%x: tile<ptr<i8>>, "
        "%n: tile<i32>, %s: tile<i32>) { return } }",
        "abi: cutile\nentry: f\ngrid: [1]\nargs: [{name: x, type: i8, shape: [100]}]\n"
        "inputs: [{name: a, expect: {stdout: ''}}]");
    struct error error = {0};
    assert_null(trial_create(file, file->inputs.items, file->tolerance, &error));
    assert_string_equal(error.message, "input 'a': x.shape[0] is 100, but the kernel was "
                                       "specialised, by its symbol, for a multiple of 16");
    case_destroy(file);
}

static void arrays_may_overlap_only_if_the_symbol_says_so(void **state) {
    (void)state;
    static const struct {
        const char *groups; // of the two arrays
        const char *placing;
        bool is_legal;
    } rows[] = {
        {"", "shape: [4], alias: x, offset: 2", false},
        {"", "shape: [1], alias: x, offset: 6", false},
        {"", "shape: [4], alias: x, offset: 7", true},
        {"", "shape: [4], strides: [2], alias: x, offset: 1", true},
        {"", "shape: [4]", true},
        {"_g0", "shape: [4], alias: x, offset: 2", true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct arena arena = {0};
        struct case_file *file = scenario_load(
            arena_format(
                &arena,
                "module @m { entry @f_Kt2_A1i8%s_A1i8%s(%%x: tile<ptr<i8>>, %%a: tile<i32>, "
                "%%b: tile<i32>, %%y: tile<ptr<i8>>, %%c: tile<i32>, %%d: tile<i32>) {} }",
                rows[i].groups, rows[i].groups),
            arena_format(&arena,
                         "abi: cutile\ngrid: [1]\ninputs: [{name: a, expect: {stdout: ''}}]\n"
                         "args: [{name: x, type: i8, shape: [4], strides: [2], role: inout},\n"
                         "       {name: y, type: i8, %s}]",
                         rows[i].placing));
        struct error error = {0};
        struct trial *trial = trial_create(file, file->inputs.items, file->tolerance, &error);
        assert_int_equal(trial != NULL, rows[i].is_legal);
        assert_contains(error.message, trial ? "" : "y overlaps x");
        trial_destroy(trial);
        case_destroy(file);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawn_data_has_its_distribution_and_follows_its_seed),
        cmocka_unit_test(aliases_show_their_memory_and_addresses_are_relocated),
        cmocka_unit_test(plan_edits_change_only_their_launch),
        cmocka_unit_test(a_symbol_gives_each_axis_its_facts),
        cmocka_unit_test(an_input_that_breaks_the_symbol_is_refused),
        cmocka_unit_test(arrays_may_overlap_only_if_the_symbol_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
