// Comparing the memory that two runs left, as a replay does.
#include "exec/memory/image.h"
#include "tests/support/unit.h"

#define STORAGE(type, ...)                                                                         \
    &(struct image_storage) {                                                                      \
        .size = 8, .bytes = (uint8_t[8]){__VA_ARGS__}, .format = (type)                            \
    }
#define IMAGE(...) (&(struct image){.count = 1, .storages = STORAGE(FORMAT_I8, __VA_ARGS__)})

static void an_element_is_unwritten_only_if_all_of_it_is_as_it_was(void **state) {
    (void)state;
    const struct image *start = IMAGE(9, 9, 9, 9, 9, 9, 9, 9);
    const struct image *expected = IMAGE(9, 9, 9, 9, 1, 2, 3, 4);
    const struct image *half = IMAGE(9, 9, 9, 9, 1, 2, 9, 9);
    assert_false(image_compare(IMAGE(9, 9, 9, 9, 1, 2, 3, 4), expected, start, 1).differs);
    assert_true(image_compare(half, expected, start, 4).differs);
    assert_false(image_compare(half, expected, start, 4).leaves_unwritten);
    assert_true(image_compare(half, expected, start, 2).leaves_unwritten);
    assert_true(image_compare(start, expected, start, 8).leaves_unwritten);
}

static void what_neither_run_writes_is_not_left_unwritten(void **state) {
    (void)state;
    struct image_difference found = image_compare(IMAGE(9, 2), IMAGE(9, 1), IMAGE(9, 9), 1);
    assert_true(found.differs);
    assert_false(found.leaves_unwritten);
}

static void a_kept_value_is_a_whole_element_that_is_not_zero(void **state) {
    (void)state;
    const struct image_storage *start = STORAGE(FORMAT_I8, 7, 7, 7, 7);
    assert_true(image_keeps_value(STORAGE(FORMAT_I16, 1, 1, 7, 7), start));
    assert_false(image_keeps_value(STORAGE(FORMAT_I32, 1, 1, 7, 7), start));
    assert_false(image_keeps_value(STORAGE(FORMAT_I8, 1, 1, 1, 1), start));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_element_is_unwritten_only_if_all_of_it_is_as_it_was),
        cmocka_unit_test(what_neither_run_writes_is_not_left_unwritten),
        cmocka_unit_test(a_kept_value_is_a_whole_element_that_is_not_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
