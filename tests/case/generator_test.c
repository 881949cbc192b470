#include "tests/support/unit.h"

#include "case/yaml/load.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 8000,
};

// The elements of one buffer.
struct drawing {
    double values[COUNT];
    struct hash hash;
};

static void draw_shaped(const char *shape, const char *type, const char *generator,
                        const char *pins, struct drawing *drawing) {
    char yaml[400];
    snprintf(yaml, sizeof yaml,
             "launches: [{args: [], grid: [1]}]\npins: [%s]\n"
             "args: [{name: x, type: %s, shape: %s}]\n"
             "inputs: [{name: a, data: {x: %s}, expect: {stdout: ''}}]",
             pins, type, shape, generator);
    struct case_file *file = scenario_load("module @m { entry @k() { return } }", yaml);
    struct trial *trial = scenario_trial(file, 0);
    struct element_type element = subject_element_type(file->subject.buffers.items);
    const void *elements = trial->sample.buffers[0].elements;
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t bits = format_load(element.format, elements, i);
        drawing->values[i] = number_real(element_value(element, bits));
    }
    drawing->hash = hash_bytes(trial->workload.initial.storages[0].bytes,
                               trial->workload.initial.storages[0].size);
    trial_destroy(trial);
    case_destroy(file);
}

static void draw(const char *type, const char *generator, const char *pins,
                 struct drawing *drawing) {
    draw_shaped("[20, 20, 20]", type, generator, pins, drawing);
}

// That the share of values in [low, high] is as wanted: exactly for all or none, else to within
// four standard deviations.
static void assert_share(const struct drawing *drawing, double low, double high, double wanted) {
    double count = 0;
    for (size_t i = 0; i < COUNT; i++) {
        count += drawing->values[i] >= low && drawing->values[i] <= high;
    }
    if (fabs(count / COUNT - wanted) > 4 * sqrt(wanted * (1 - wanted) / COUNT)) {
        fail_msg("%g of the values are in [%g, %g], not %g", count / COUNT, low, high, wanted);
    }
}

static void magnitudes_fill_each_binade_alike_with_either_sign(void **state) {
    (void)state;
    struct drawing drawing;
    draw("f32", "{magnitude: [0x1p-4, 16]}", "", &drawing);
    assert_share(&drawing, -16, 16, 1);
    assert_share(&drawing, -0.0624, 0.0624, 0);
    for (int exponent = -4; exponent < 4; exponent++) {
        assert_share(&drawing, ldexp(1, exponent), ldexp(2, exponent), 1.0 / 16);
        assert_share(&drawing, ldexp(-2, exponent), ldexp(-1, exponent), 1.0 / 16);
    }
}

static void positive_values_fill_each_binade_alike(void **state) {
    (void)state;
    struct drawing drawing;
    draw("f64", "{positive: [0x1p-100, 0x1p100]}", "", &drawing);
    assert_share(&drawing, 0x1p-100, 0x1p100, 1);
    assert_share(&drawing, 0x1p-100, 0x1p-50, 0.25);
    assert_share(&drawing, 0x1p50, 0x1p100, 0.25);
    draw("u8", "{positive: [1, 255]}", "", &drawing);
    assert_share(&drawing, 1, 255, 1);
}

static void a_choice_takes_each_listed_value_alike_and_no_other(void **state) {
    (void)state;
    struct drawing drawing;
    draw("i16", "{choice: [-7, 3 * 100, 5, 5]}", "", &drawing);
    assert_share(&drawing, -7, -7, 0.25);
    assert_share(&drawing, 5, 5, 0.5);
    assert_share(&drawing, 300, 300, 0.25);
    assert_share(&drawing, -7, 300, 1);
    assert_share(&drawing, -6, 4, 0);
    assert_share(&drawing, 6, 299, 0);
}

// Of the 256 patterns of f8E5M2, 2 are infinite, 6 are NaN, and 60 are from 0 to just under 1.
static void random_bits_are_finite_unless_nan_is_pinned(void **state) {
    (void)state;
    struct drawing drawing;
    draw("f8E5M2", "{bits: random}", "", &drawing);
    assert_share(&drawing, -57344, 57344, 1);
    assert_share(&drawing, -0.9, 0.9, 120.0 / 248);
    draw("f8E5M2", "{bits: random}", "nan", &drawing);
    assert_share(&drawing, -57344, 57344, 248.0 / 256);
    assert_share(&drawing, -INFINITY, INFINITY, 250.0 / 256);
    draw("i8", "{bits: random}", "", &drawing);
    assert_share(&drawing, -128, -1, 0.5);
    assert_share(&drawing, 127, 127, 1.0 / 256);
}

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void a_long_sorted_row_has_the_values_that_were_drawn_in_order(void **state) {
    (void)state;
    static const char *const types[] = {"f64", "f16", "i32", "i4"};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        struct drawing wanted;
        struct drawing up;
        struct drawing down;
        draw_shaped("[8000]", types[t], "{uniform: [-8, 7]}", "", &wanted);
        draw_shaped("[8000]", types[t], "{uniform: [-8, 7], sorted: ascending}", "", &up);
        draw_shaped("[8000]", types[t], "{uniform: [-8, 7], sorted: descending}", "", &down);
        qsort(wanted.values, COUNT, sizeof *wanted.values, by_value);
        for (size_t i = 0; i < COUNT; i++) {
            assert_true(up.values[i] == wanted.values[i]);
            assert_true(down.values[COUNT - 1 - i] == wanted.values[i]);
        }
    }
}

// A case's verdicts rest on its bytes, so these may change only with the version of the case file.
// The hashes were recorded from this code.
static void generators_give_the_same_bytes_in_every_build(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"f32", "{uniform: [-4, 4]}", "9b7cf6e4b3b1a21b84be7bd42ee454f3"},
        {"i64", "{uniform: [-1000000000000, 7]}", "e7741759efeec2b1c4ce919b366acd96"},
        {"i4", "{uniform: [-8, 7]}", "e20ac3dbdd46830dca4bf1ca353b2c5f"},
        {"f64", "{normal: [3, 2]}", "ab488e1b26145b619800946f324ff5a4"},
        {"bf16", "{magnitude: [1e-9, 1e9]}", "55c4be0d767ebf6cc70d172c57d8e0df"},
        {"f16", "{positive: [1e-3, 100]}", "10d564761b94c55e18ffdef327e6f530"},
        {"i32", "{distinct: [0, 90], step: 3}", "c78bb5bdce5a224b8eea304ea8a47115"},
        {"u8", "{choice: [1, 2, 200]}", "eab253fff7d8461c5aba97e46fdd725a"},
        {"tf32", "{bits: random}", "55ee00f814bdf1b197d4ff1901d5b262"},
        {"i16", "{permutation: true}", "5b2c6af4190fc70c0f833dfb321b8fdd"},
        {"f32", "{positive-definite: [1, 2]}", "64ffa2a88c9b958613563d0b6487a79f"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct drawing drawing;
        draw(rows[i][0], rows[i][1], "", &drawing);
        assert_string_equal(hash_hex(drawing.hash).text, rows[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(magnitudes_fill_each_binade_alike_with_either_sign),
        cmocka_unit_test(positive_values_fill_each_binade_alike),
        cmocka_unit_test(a_choice_takes_each_listed_value_alike_and_no_other),
        cmocka_unit_test(random_bits_are_finite_unless_nan_is_pinned),
        cmocka_unit_test(a_long_sorted_row_has_the_values_that_were_drawn_in_order),
        cmocka_unit_test(generators_give_the_same_bytes_in_every_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
