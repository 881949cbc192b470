// Races between blocks and within one, by the memory model of the specification.
#include "tests/cpu/rig.h"

#define TWO_BLOCKS .launch = "grid: [2]"

// Adds 1 to m[1] under the lock m[0]. The tokens are those given to the load and to the release.
#define LOCKED(acquire, release, load_token, release_token)                                        \
    "%held = loop : token {\n"                                                                     \
    "%old, %u = atomic_cas_tko " acquire " %m, %c0, %c1 : !q, !s -> !s, token\n"                   \
    "%won = cmpi equal %old, %c0, signed : !s -> !b if %won { break %u : token } }\n"              \
    "%p = offset %m, %c1 : !q, !s -> !q\n"                                                         \
    "%v, %read = load_ptr_tko weak %p token=" load_token " : !q -> !s, token\n"                    \
    "%sum = addi %v, %c1 : !s\n"                                                                   \
    "%written = store_ptr_tko weak %p, %sum token=%read : !q, !s -> token\n"                       \
    "%was, %w = atomic_rmw_tko " release " %m, xchg, %c0 token=" release_token                     \
    " : !q, !s -> !s, token"

static void assert_race(const struct rig_setup *setup, int line, const char *words) {
    assert_hazard(setup, HAZARD_RACE, line, words);
}

static void two_blocks_race_where_one_writes(void **state) {
    (void)state;
    assert_race(
        SETUP("store_ptr_tko weak %m, %c0 : !q, !s -> token", TWO_BLOCKS), 2,
        "m[0] races with the store_ptr_tko at line 2 of block (0, 0, 0), in block (1, 0, 0)");
    assert_race(SETUP("%v, %u = load_ptr_tko weak %ms : !p -> !i, token\n"
                      "%p = offset %m, %bx : !q, !s -> !q\n"
                      "store_ptr_tko weak %p, %c0 token=%u : !q, !s -> token\n",
                      TWO_BLOCKS),
                2, "m[0]");
    assert_clean(SETUP("%v, %u = load_ptr_tko weak %ms : !p -> !i, token", TWO_BLOCKS));
    assert_clean(
        SETUP("%p = offset %m, %bx : !q, !s -> !q store_ptr_tko weak %p, %c1 : !q, !s -> token",
              TWO_BLOCKS));
}

static void races_are_judged_byte_by_byte(void **state) {
    (void)state;
#define STORE_BYTE(index)                                                                          \
    "%b = ptr_to_ptr %m : !q -> tile<ptr<i8>> %v = constant <i8: 1> : tile<i8>\n"                  \
    "%p = offset %b, " index " : tile<ptr<i8>>, !s -> tile<ptr<i8>>\n"                             \
    "store_ptr_tko weak %p, %v : tile<ptr<i8>>, tile<i8> -> token\n"
    assert_clean(SETUP(STORE_BYTE("%bx"), TWO_BLOCKS));
    assert_race(SETUP("store_ptr_tko weak %m, %c0 : !q, !s -> token\n" STORE_BYTE("%c3")), 5,
                "m[0]");
}

static void launches_are_ordered(void **state) {
    (void)state;
    assert_clean(SETUP("store_ptr_tko weak %m, %c1 : !q, !s -> token",
                       .launch = "launches: [{grid: [1]}, {grid: [1]}]"));
}

static void atomics_race_only_outside_their_scope(void **state) {
    (void)state;
    assert_clean(
        SETUP("%v, %u = atomic_rmw_tko relaxed device %m4, add, %lane : !p, !i -> !i, token",
              TWO_BLOCKS));
    const char *local =
        "%v, %u = atomic_rmw_tko relaxed tl_blk %m4, add, %lane : !p, !i -> !i, token";
    assert_clean(SETUP(local));
    assert_race(SETUP(local, TWO_BLOCKS), 2, "m[0]");
}

static void a_lock_that_acquires_and_releases_is_clean(void **state) {
    (void)state;
    struct rig rig;
    rig_run(&rig, SETUP(LOCKED("acquire device", "release device", "%held", "%written"),
                        .launch = "grid: [100]"));
    rig_assert_clean(&rig);
    assert_int_equal(rig_word(&rig, 1), 100);
    rig_free(&rig);
}

static void a_lock_with_any_link_missing_races(void **state) {
    (void)state;
    assert_race(SETUP(LOCKED("relaxed device", "release device", "%held", "%written"), TWO_BLOCKS),
                6, "m[1]");
    assert_race(SETUP(LOCKED("acquire device", "relaxed device", "%held", "%written"), TWO_BLOCKS),
                6, "m[1]");
    assert_race(SETUP(LOCKED("acquire device", "release device", "%t", "%written"), TWO_BLOCKS), 6,
                "m[1]");
    assert_race(SETUP(LOCKED("acquire device", "release device", "%held", "%read"), TWO_BLOCKS), 6,
                "m[1]");
}

static void a_lock_that_keeps_nobody_out_races(void **state) {
    (void)state;
    assert_race(
        SETUP("%old, %u = atomic_cas_tko acquire device %m, %c0, %c1 : !q, !s -> !s, token\n"
              "%p = offset %m, %c1 : !q, !s -> !q\n"
              "%written = store_ptr_tko weak %p, %bx token=%u : !q, !s -> token\n"
              "store_ptr_tko release device %m, %c0 token=%written : !q, !s -> token",
              TWO_BLOCKS),
        4, "m[1]");
}

static void only_tokens_order_the_accesses_of_one_block(void **state) {
    (void)state;
#define WRITE "%u = store_ptr_tko weak %ms, %lane : !p, !i -> token\n"
    assert_race(SETUP(WRITE "%v, %w = load_ptr_tko weak %m : !q -> !s, token"), 3,
                "no token between them");
    assert_clean(SETUP(WRITE "%j = join_tokens %t, %u : token\n"
                             "%f = memory_fence_alias_tko %j\n"
                             "%g = gdc_wait_tko token=%f -> token\n"
                             "%h = gdc_launch_dependents_tko token=%g -> token\n"
                             "%v, %w = load_ptr_tko weak %m token=%h : !q -> !s, token\n"));
    assert_clean(
        SETUP("%r = for %i in (%c0 to %c3, step %c1) : !s iter_values(%a = %t) -> (token) {\n"
              "%u = store_ptr_tko weak %ms, %lane token=%a : !p, !i -> token\n"
              "continue %u : token }\n"));
    assert_race(SETUP("for %i in (%c0 to %c3, step %c1) : !s {" WRITE "}"), 2, "no token");
}

static void two_lanes_of_one_store_race(void **state) {
    (void)state;
    assert_race(SETUP("store_ptr_tko weak %m4, %lane : !p, !i -> token"), 2,
                "two lanes of store_ptr_tko write m[0]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_blocks_race_where_one_writes),
        cmocka_unit_test(races_are_judged_byte_by_byte),
        cmocka_unit_test(launches_are_ordered),
        cmocka_unit_test(atomics_race_only_outside_their_scope),
        cmocka_unit_test(a_lock_that_acquires_and_releases_is_clean),
        cmocka_unit_test(a_lock_with_any_link_missing_races),
        cmocka_unit_test(a_lock_that_keeps_nobody_out_races),
        cmocka_unit_test(only_tokens_order_the_accesses_of_one_block),
        cmocka_unit_test(two_lanes_of_one_store_race),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
