#include "tests/support/unit.h"

#include "case/generate/npy.h"
#include "case/reference/library.h"
#include "case/yaml/load.h"
#include "tests/support/scenario.h"
#include "tests/support/tools.h"

#include <stdio.h>
#include <stdlib.h>

static const char kernel[] = "cuda_tile.module @m { entry @k(%x: tile<ptr<f32>>, %n: tile<i32>) {\n"
                             "  %even = assume div_by<2>, %n : tile<i32>\n  return } }";

// The trial of a case with one f32 buffer of `n`, or NULL. `input` and `rest` are YAML.
static struct trial *attempt(const char *folder, const char *input, const char *rest,
                             struct error *error) {
    char yaml[1000];
    snprintf(yaml, sizeof yaml,
             "\xef\xbb\xbfparams: {n: 4, half: n / 2} # \xc3\xa9\r\ninputs: [{name: a, %s}]\r\n"
             "args: [{name: x, type: float32, shape: [n], role: inout}, {name: n, type: i32}]\n"
             "%s\n%s\n",
             input, strstr(rest, "launches") ? "" : "grid: [1]", rest);
    struct case_file *file = scenario_try(folder, kernel, yaml, error);
    struct trial *trial =
        file ? trial_create(file, &file->inputs.items[0], file->tolerance, error) : NULL;
    if (!trial) {
        case_destroy(file);
    }
    return trial;
}

static void release(struct trial *trial) {
    struct case_file *file = (struct case_file *)trial->sample.file;
    trial_destroy(trial);
    case_destroy(file);
}

#define PLAIN "expect: {stdout: ''}"
#define DATA(generator) PLAIN ", data: {x: " generator "}"

static void generators_give_what_they_say(void **state) {
    (void)state;
    static const struct {
        const char *input;
        float want[4];
    } rows[] = {
        {DATA("{values: [[1e-5, 1.0E-05], [0x10, -7 / 2]]}"), {1e-5F, 1e-5F, 16, -4}},
        {DATA("{formula: i0 * half + 1, set: {-1: 1 / sqrt(n)}}"), {1, 3, 5, 0.5F}},
        {DATA("{permutation: true, sorted: descending}"), {3, 2, 1, 0}},
        {DATA("{distinct: [-1.2, 0.7], step: 0.5, sorted: ascending}"), {-1, -0.5F, 0, 0.5F}},
        {DATA("{bits: [0x3f800000, 0x40000000, 0, 0], repeat-half: true}"), {1, 2, 1, 2}},
        {DATA("{npy: ramp.npy}"), {-1, 2, -3, 4}},
    };
    const char *folder = unit_folder();
    struct error error = {0};
    struct npy_array ramp = {FORMAT_I16, .rank = 1, .shape = {4}, .count = 4,
                             .elements = (int16_t[]){-1, 2, -3, 4}};
    assert_ok(npy_write(unit_file(folder, "ramp.npy", ""), &ramp, &error), &error);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct trial *trial = attempt(folder, rows[i].input, "", &error);
        assert_ok(trial, &error);
        assert_memory_equal(trial->workload.initial.storages[0].bytes, rows[i].want,
                            sizeof rows[i].want);
        release(trial);
    }
}

static void mistakes_are_refused_with_their_line_and_cause(void **state) {
    (void)state;
    static const struct {
        const char *input;
        const char *rest;
        int line;
        const char *cause;
    } rows[] = {
        {PLAIN, "tolerence: exact", 5, "did you mean 'tolerance'?"},
        {PLAIN, "reference: sofmax", 5, "did you mean 'softmax'?"},
        {PLAIN, "grid: [2]", 5, "given twice"},
        {PLAIN, "kernel: .", 5, "is not a regular file"},
        {PLAIN, "kernel: absent.mlir", 5, "no kernel file"},
        {PLAIN, "name: ../up", 5, "no slash"},
        {PLAIN, "pins: &a [*a]", 5, "no anchor"},
        {PLAIN, "launches: [{args: [n, x], grid: [1]}]", 5, "the entry takes: (ptr<f32>, i32)"},
        {PLAIN, "launches: [{repeat: 1000000, launches: [{grid: [1]}]}]", 2, "limit of 100000"},
        {PLAIN ", params: {n: 3}", "", 2, "by an assume, for a multiple of 2"},
        {PLAIN ", params: {n: 1000000000}", "", 2, "past the limit"},
        {PLAIN ", params: {half: 1}", "", 2, "an input cannot set it"},
        {PLAIN, "domain: {n: [5, 9]}", 2, "n is 4, outside the domain [5, 9]"},
        {PLAIN, "domain: {require: [n % 8 == 0]}", 2, "requires n % 8 == 0"},
        {DATA("{formula: index}"), "domain: {x: [0, half]}", 2, "x[3] is 3, outside"},
        {DATA("{formula: -index}"), "domain: {x: {sorted: ascending}}", 2, "ascending"},
        {DATA("{constant: 1}"), "domain: {x: {permutation: true}}", 2, "a permutation"},
        {DATA("{constant: .nan}"), "", 2, "pins 'nan'"},
        {DATA("{values: [1]}"), "", 2, "has 1 values"},
        {"seed: s", "reference: {library: kernel.mlir, symbol: f}", 5, "cannot be loaded"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error error = {0};
        assert_null(attempt(unit_folder(), rows[i].input, rows[i].rest, &error));
        assert_contains(error.message, rows[i].cause);
        assert_int_equal(error.line, rows[i].line);
    }
}

static void a_repeat_is_written_out_with_its_counter(void **state) {
    (void)state;
    struct error error = {0};
    struct trial *trial = attempt(unit_folder(), PLAIN,
                                  "launches: [{grid: [1]}, {repeat: half, counter: t, launches: "
                                  "[{args: [x + t + 1, 2 * t], grid: [1, 3 + t]}]}]",
                                  &error);
    assert_ok(trial, &error);
    assert_int_equal(trial->sample.plan.steps.count, 3);
    const struct plan_step *last = &trial->sample.plan.steps.items[2];
    assert_int_equal(last->arguments[0].offset, 8);
    assert_int_equal(last->arguments[1].bits, 2);
    assert_int_equal(last->grid[1], 4);
    release(trial);
}

static void a_python_reference_answers_or_is_blamed(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"return np.ma.array(x * 0 + n, mask=[0, 1, 0, 1])", NULL},
        {"raise KeyError('lost')", "'r.py:f' raised KeyError"},
        {"return {'stdout': b'text'}", "not as a str"},
        {"return x[:2]", "with shape (2,), not (4,)"},
        {"os.kill(os.getpid(), 9)", "signal 9"},
        {"time.sleep(99)", "did not answer"},
    };
    setenv("TILEREF_PYTHON", tools_python(), 1);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char text[200];
        const char *folder = unit_folder();
        struct error error = {0};
        snprintf(text, sizeof text, "import os, time, numpy as np\ndef f(x, n): %s\n", rows[i][0]);
        unit_file(folder, "r.py", text);
        snprintf(text, sizeof text, "reference: {python: 'r.py:f', timeout: %d}",
                 strstr(rows[i][0], "sleep") ? 1 : 60);
        struct trial *trial = attempt(folder, "seed: s", text, &error);
        if (rows[i][1]) {
            assert_null(trial);
            assert_contains(error.message, rows[i][1]);
            continue;
        }
        assert_ok(trial, &error);
        struct trial *twin =
            attempt(folder, "seed: s, expect: {x: {values: [4, ~, 4, ~]}}", "", &error);
        assert_ok(twin, &error);
        assert_true(hash_equal(trial_expected_hash(trial), trial_expected_hash(twin)));
        release(twin);
        release(trial);
    }
}

static void a_library_reference_answers_or_is_blamed(void **state) {
    (void)state;
#define LIBRARY(rest) "reference: {library: '" REFERENCES "', symbol: " rest "}"
    static const char *const rows[][2] = {
        {LIBRARY("overruns"), "overruns' writes element 4 of 'x', which has 4"},
        {LIBRARY("crashes"), "crashes' gave no answer: it was killed by signal 9"},
        {LIBRARY("hangs, timeout: 0.2"), "hangs' did not answer"},
        {LIBRARY("absent"), "absent' cannot be loaded"},
    };
    const char *folder = unit_folder();
    struct error error = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_null(attempt(folder, "seed: s", rows[i][0], &error));
        assert_contains(error.message, rows[i][1]);
    }
    struct trial *trial = attempt(folder, "seed: s", LIBRARY("counts"), &error);
    assert_ok(trial, &error);
    struct trial *twin =
        attempt(folder, "seed: s, expect: {x: {values: [0.1, ~, 2.1, ~]}, stdout: \"done\\n\"}", "",
                &error);
    assert_ok(twin, &error);
    assert_true(hash_equal(trial_expected_hash(trial), trial_expected_hash(twin)));
    release(twin);
    release(trial);
}

static void a_big_endian_fortran_npy_is_read_row_major(void **state) {
    (void)state;
    static const char file[] = "\x93NUMPY\3\0\x39\0\0\0"
                               "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3)}\n"
                               "\0\1\0\4\0\2\0\5\0\3\1\0";
    struct arena arena = {0};
    struct npy_array array;
    struct error error = {0};
    assert_ok(npy_parse(&arena, "a.npy", file, sizeof file - 1, &array, &error), &error);
    assert_memory_equal(array.elements, ((int16_t[]){1, 2, 3, 4, 5, 256}), 12);
    for (size_t size = 0; size < sizeof file - 1; size++) {
        assert_false(npy_parse(&arena, "a.npy", file, size, &array, &error));
    }
    arena_free(&arena);
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], LIBRARY_SERVE_ARGUMENT) == 0) {
        return library_serve(argv[2], argv[3]);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generators_give_what_they_say),
        cmocka_unit_test(mistakes_are_refused_with_their_line_and_cause),
        cmocka_unit_test(a_repeat_is_written_out_with_its_counter),
        cmocka_unit_test(a_python_reference_answers_or_is_blamed),
        cmocka_unit_test(a_library_reference_answers_or_is_blamed),
        cmocka_unit_test(a_big_endian_fortran_npy_is_read_row_major),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
