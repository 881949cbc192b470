#include "base/list.h"
#include "base/suggest.h"
#include "tests/support/unit.h"

#include <string.h>

static void assert_suggests(const char *typed, const char *expected) {
    static const char *const known[] = {"grid", "rtol", "atol", "tolerance", "inputs", "input"};
    struct suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        suggest_offer(&suggestion, known[i]);
    }
    assert_string_equal(suggestion.text, expected);
}

static void a_slip_of_the_fingers_is_recognised(void **state) {
    (void)state;
    assert_suggests("gird", "; did you mean 'grid'?");
    assert_suggests("GRID", "; did you mean 'grid'?");
    assert_suggests("tollerence", "; did you mean 'tolerance'?");
}

static void the_nearest_name_wins_and_the_first_of_a_tie(void **state) {
    (void)state;
    assert_suggests("inpt", "; did you mean 'input'?");
    assert_suggests("tol", "; did you mean 'rtol'?");
}

static void nothing_is_offered_for_a_far_or_a_very_long_name(void **state) {
    (void)state;
    assert_suggests("kernel", "");
    assert_suggests("", "");
    char long_name[300] = "";
    memset(long_name, 'a', sizeof long_name - 1);
    assert_suggests(long_name, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slip_of_the_fingers_is_recognised),
        cmocka_unit_test(the_nearest_name_wins_and_the_first_of_a_tie),
        cmocka_unit_test(nothing_is_offered_for_a_far_or_a_very_long_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
