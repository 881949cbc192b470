#include "base/buffer.h"
#include "base/list.h"
#include "case/yaml/load.h"
#include "mutate/mutant.h"
#include "mutators/catalogue.h"
#include "prove/prove.h"
#include "tests/prove/differential.h"
#include "tests/support/unit.h"

#include <glob.h>

enum {
    TRIES = 24,
};

static void test_folder(const char *pattern) {
    struct buffer path = {0};
    buffer_format(&path, "%s/%s", SOURCE_ROOT, pattern);
    glob_t found;
    assert_int_equal(glob(buffer_string(&path), 0, NULL, &found), 0);
    struct differential_totals totals = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        differential_test(found.gl_pathv[i], TRIES * differential_effort(), &totals);
    }
    print_message("%zu cases: %zu equivalent, %zu duplicates, %zu comparisons\n", found.gl_pathc,
                  totals.equivalent, totals.duplicates, totals.comparisons);
    assert_true(totals.equivalent > 0);
    assert_true(totals.duplicates > 0);
    assert_true(totals.comparisons > 4 * (totals.equivalent + totals.duplicates));
    globfree(&found);
    buffer_free(&path);
}

static void no_input_refutes_a_proof_about_a_built_in_case(void **state) {
    (void)state;
    test_folder("kernels/*/*.yaml");
}

static void no_input_refutes_a_proof_about_an_example(void **state) {
    (void)state;
    test_folder("examples/*/*.yaml");
}

static void no_input_refutes_a_proof_about_a_mutators_fixture(void **state) {
    (void)state;
    test_folder("tests/mutators/cases/*.yaml");
}

static void assert_no_padding_mutant_is_live(const char *path) {
    struct error error = {0};
    struct case_file *file = case_load(path, &error);
    assert_ok(file, &error);
    const struct mutator *mutators[] = {catalogue_find("padding-changed"),
                                        catalogue_find("padding-poisoned")};
    struct mutant_set set = {0};
    mutant_find_all(&set, &file->subject, mutators, COUNT_OF(mutators));
    assert_true(set.mutants.count > 0);
    struct prover *prover = prover_create(&file->subject);
    for (size_t i = 0; i < set.mutants.count; i++) {
        assert_ok(mutant_build(&set.mutants.items[i], &error), &error);
        assert_non_null(prover_equivalent(prover, &set.mutants.items[i].variant));
    }
    prover_destroy(prover);
    mutant_set_free(&set);
    case_destroy(file);
}

static void no_padding_mutant_of_an_elementwise_kernel_is_live(void **state) {
    (void)state;
    assert_no_padding_mutant_is_live(SOURCE_ROOT "/kernels/elementwise/masked_vadd.yaml");
    assert_no_padding_mutant_is_live(SOURCE_ROOT "/examples/cutile/hash32.yaml");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_padding_mutant_of_an_elementwise_kernel_is_live),
        cmocka_unit_test(no_input_refutes_a_proof_about_a_built_in_case),
        cmocka_unit_test(no_input_refutes_a_proof_about_an_example),
        cmocka_unit_test(no_input_refutes_a_proof_about_a_mutators_fixture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
