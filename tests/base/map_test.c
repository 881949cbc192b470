#include "base/map.h"
#include "tests/support/unit.h"

static void an_absent_key_leaves_the_value_alone(void **state) {
    (void)state;
    struct map map = {0};
    uint64_t value = 7;
    assert_false(map_find(&map, 0, &value));
    map_put(&map, 1, 2);
    assert_false(map_find(&map, 0, &value));
    assert_int_equal(value, 7);
    assert_null(map_pointer(&map, &value));
    map_free(&map);
    assert_false(map_find(&map, 1, NULL));
}

static void every_key_keeps_its_last_value_as_the_map_grows(void **state) {
    (void)state;
    const uint64_t count = 5000;
    struct map map = {0};
    for (uint64_t i = 0; i < 2 * count; i++) {
        map_put(&map, i % count << 40, i);
    }
    assert_int_equal(map.count, count);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t value = 0;
        assert_true(map_find(&map, i << 40, &value));
        assert_int_equal(value, count + i);
        assert_false(map_find(&map, (i << 40) + 1, NULL));
    }
    map_free(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_absent_key_leaves_the_value_alone),
        cmocka_unit_test(every_key_keeps_its_last_value_as_the_map_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
