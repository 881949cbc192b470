// Undefined behaviour is found where it matters, and only there.
#include "tests/cpu/rig.h"

// Lane 0 of %bad is undefined, and %k leaves it out.
#define DIVIDE "%k = constant <i1: [0, 1, 1, 1]> : !k %bad = divi %lane, %lane signed : !i\n"
#define STORE(value) "store_ptr_tko weak %ms, " value " : !p, !i -> token\n"
#define MASKED_STORE(value) "store_ptr_tko weak %ms, " value ", %k : !p, !i, !k -> token\n"
#define VIEW "partition_view<tile=(4), tensor_view<6xi32, strides=[1]>>"
#define MAKE_VIEW                                                                                  \
    "%all = make_tensor_view %x, shape = [6], strides = [1] : tensor_view<6xi32, strides=[1]> "    \
    "%view = make_partition_view %all : " VIEW "\n"

static void assert_undefined(const char *body, int line, const char *words) {
    assert_hazard(SETUP(body), HAZARD_UNDEFINED, line, words);
}

static void an_undefined_lane_counts_once_it_is_stored(void **state) {
    (void)state;
    assert_undefined(DIVIDE STORE("%bad"), 2, "divi divides by zero, and store_ptr_tko uses");
    assert_undefined("%v = remi %lane, %lane unsigned : !i\n" STORE("%v"), 2, "divides by zero");
    assert_undefined("%a = constant <i32: -2147483648> : !i %b = constant <i32: -1> : !i\n"
                     "%v = divi %a, %b signed : !i\n" STORE("%v"),
                     3, "divi overflows");
    assert_undefined(
        "%a = constant <f32: 2147483648.0> : !f %v = ftoi %a signed : !f -> !i\n" STORE("%v"), 2,
        "out of range");
    assert_undefined("%a = constant <i64: 2147483648> : tile<4xi64>\n"
                     "%v = trunci %a overflow<no_signed_wrap> : tile<4xi64> -> !i\n" STORE("%v"),
                     3, "no_signed_wrap");
}

static void an_overflow_flag_is_checked_in_its_own_sense(void **state) {
    (void)state;
#define NEAR_TOP "%a = constant <i32: 2147483645> : !i "
    assert_undefined(NEAR_TOP "%v = addi %a, %lane overflow<no_signed_wrap> : !i\n" STORE("%v"), 2,
                     "no_signed_wrap");
    assert_clean(
        SETUP(NEAR_TOP "%v = addi %a, %lane overflow<no_unsigned_wrap> : !i\n" STORE("%v")));
    assert_undefined(NEAR_TOP "%v = subi %lane, %a overflow<no_unsigned_wrap> : !i\n" STORE("%v"),
                     2, "no_unsigned_wrap");
    assert_clean(SETUP(NEAR_TOP "%v = subi %lane, %a overflow<no_signed_wrap> : !i\n" STORE("%v")));
    assert_undefined(NEAR_TOP "%v = muli %a, %lane overflow<no_wrap> : !i\n" STORE("%v"), 2,
                     "muli overflows");
    assert_undefined(NEAR_TOP "%v = shli %a, %lane overflow<no_wrap> : !i\n" STORE("%v"), 2,
                     "shli overflows");
}

static void a_lane_that_is_discarded_does_not_count(void **state) {
    (void)state;
    assert_clean(SETUP(DIVIDE));
    assert_clean(SETUP(DIVIDE "%v = addi %bad, %lane : !i\n" MASKED_STORE("%v")));
    assert_clean(SETUP(DIVIDE "%v = select %k, %bad, %lane : !k, !i\n" STORE("%v")));
    assert_clean(SETUP(DIVIDE "%p = offset %xs, %bad : !p, !i -> !p\n"
                              "%small = cmpi less_than %bad, %lane, signed : !i -> !k\n"
                              "%both = andi %k, %small : !k\n"
                              "%v, %u = load_ptr_tko weak %p, %both : !p, !k -> !i, token\n"));
    assert_clean(SETUP(DIVIDE "%v = extract %bad[%c1] : !i -> tile<2xi32>\n"
                              "print_tko \"%d\", %v : tile<2xi32> -> token\n"));
}

static void an_undefined_lane_is_followed_through_shapes_loops_and_reductions(void **state) {
    (void)state;
    assert_undefined(
        DIVIDE "%h = extract %bad[%c0] : !i -> tile<2xi32>\n"
               "%v = cat %h, %h dim = 0 : tile<2xi32>, tile<2xi32> -> !i\n" MASKED_STORE("%v"),
        2, "divides by zero");
    assert_undefined(
        DIVIDE "%v = for %i in (%c0 to %c2, step %c1) : !s iter_values(%a = %lane) -> (!i) {\n"
               "%b = addi %a, %bad : !i continue %b : !i }\n" STORE("%v"),
        2, "divides by zero");
    assert_undefined(DIVIDE "%r = reduce %bad dim=0 identities=[0 : i32] : !i -> !s\n"
                            "(%p: !s, %q: !s) { %s = addi %p, %q : !s yield %s : !s }\n"
                            "%odd = trunci %r : !s -> !b if %odd { }\n",
                     2, "if uses the result");
}

static void an_index_out_of_range_is_undefined(void **state) {
    (void)state;
    assert_undefined("%v = extract %lane[%c2] : !i -> tile<2xi32>", 2,
                     "slice 2 on axis 0, which has 2");
    assert_undefined(MAKE_VIEW "%v, %u = load_view_tko weak %view[%c2] : " VIEW ", !s -> !i, token",
                     3, "view index 2 on axis 0, which has 2 tiles");
    assert_undefined(MAKE_VIEW "%v, %u = load_view_tko weak %view[%c1] inbounds = [true] : " VIEW
                               ", !s -> !i, token",
                     3, "only 2 of 4 lanes");
    assert_clean(SETUP(MAKE_VIEW "%v, %u = load_view_tko weak %view[%c0] inbounds = [true] : " VIEW
                                 ", !s -> !i, token"));
}

static void a_step_that_is_not_positive_is_undefined(void **state) {
    (void)state;
    assert_undefined(
        "%z = constant <i8: 0> : tile<i8> %n = constant <i8: -1> : tile<i8>\n"
        "%e = constant <i8: 5> : tile<i8> for %i in (%z to %e, step %n) : tile<i8> { }\n",
        3, "not positive");
}

static void assumptions_are_checked(void **state) {
    (void)state;
#define LANES                                                                                      \
    "%a = constant <i32: [4, 5, 8, 9]> : !i %a2 = addi %a, %a : !i %same = constant <i32: [1, 1, " \
    "2, 2]> : !i "
    assert_clean(
        SETUP(LANES "%r = assume div_by<4, every 2 along 0>, %a : !i\n"
                    "%s = assume div_by<2>, %a2 : !i %u = assume bounded<4, 9>, %a : !i\n"
                    "%v = assume same_elements<[2]>, %same : !i %w = assume div_by<256>, %x : !q\n"
                    "%y = assume div_by<16, every 4 along 0>, %xs : !p\n"));
    assert_undefined(LANES "%r = assume div_by<4>, %a : !i", 2, "div_by is false of 5 in lane 1");
    assert_undefined(LANES "%r = assume div_by<4, every 4 along 0>, %a : !i", 2, "of 8 in lane 2");
    assert_undefined(LANES "%r = assume bounded<?, 8>, %a : !i", 2, "bounded is false of 9");
    assert_undefined(LANES "%r = assume same_elements<[4]>, %same : !i", 2, "of 2 in lane 2");
    assert_undefined("%r = assume div_by<512>, %x : !q", 2, "false of the address");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_undefined_lane_counts_once_it_is_stored),
        cmocka_unit_test(an_overflow_flag_is_checked_in_its_own_sense),
        cmocka_unit_test(a_lane_that_is_discarded_does_not_count),
        cmocka_unit_test(an_undefined_lane_is_followed_through_shapes_loops_and_reductions),
        cmocka_unit_test(an_index_out_of_range_is_undefined),
        cmocka_unit_test(a_step_that_is_not_positive_is_undefined),
        cmocka_unit_test(assumptions_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
