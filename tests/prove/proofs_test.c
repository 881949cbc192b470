// Each proof beside a near miss. In a body, [a|b] is `a` in the original and `b` in the variant.
#include "case/yaml/load.h"
#include "prove/prove.h"
#include "tests/prove/pair.h"
#include "tests/support/kernel.h"
#include "tests/support/scenario.h"
#include "tests/support/unit.h"

#define SUM(value)                                                                                 \
    "%r = reduce " value " dim=0 identities=[0.0 : f32] : !f -> tile<f32>\n"                       \
    "(%u: tile<f32>, %v: tile<f32>) { %w = addf %u, %v : tile<f32>\n yield %w : tile<f32> }\n"     \
    "%r1 = reshape %r : tile<f32> -> tile<1xf32>\n"                                                \
    "%real = broadcast %r1 : tile<1xf32> -> !f\n"

#define PADDED(name, buffer, padding)                                                              \
    "%pad_" name " = constant <f32: " padding "> : !f\n"                                           \
    "%" name ", %t_" name " = load_ptr_tko weak %" buffer "_at, %live, %pad_" name                 \
    " : !pf, !b, !f -> !f, token\n"

static void operands_commute_only_where_the_op_does(void **state) {
    (void)state;
    assert_proof("canonical-form", "%real = addf [%x, %y|%y, %x] : !f", SIZES);
    assert_proof(NONE, "%real = subf [%x, %y|%y, %x] : !f", SIZES);
}

static void integer_algebra_holds_through_wrapping_and_float_algebra_does_not(void **state) {
    (void)state;
    assert_proof("canonical-form", "%s = addi %p, [%q|%ks] : !i\n %whole = addi %s, [%ks|%q] : !i",
                 SIZES);
    assert_proof(NONE, "%s = addf %x, [%y|%x] : !f\n %real = addf %s, [%x|%y] : !f", SIZES);
}

static void a_boundary_matters_unless_the_domain_excludes_it(void **state) {
    (void)state;
    const char *body =
        "%limit = constant <i32: 90001> : !i\n"
        "%below = cmpi [less_than|less_than_or_equal] %p, %limit, signed : !i -> !b\n"
        "%whole = select %below, %p, %q : !b, !i";
    assert_proof(NONE, body, SIZES);
    assert_proof(NONE, body, SIZES ", i: [0, 90001]");
    assert_proof("ranges", body, SIZES ", i: [0, 90000]");
}

static void signedness_matters_unless_no_value_is_negative(void **state) {
    (void)state;
    const char *body = "%three = constant <i32: 3> : !i\n"
                       "%whole = shri %p, %three [signed|unsigned] : !i";
    assert_proof("ranges", body, SIZES ", i: [0, 1000]");
    assert_proof(NONE, body, SIZES ", i: [-1, 1000]");
}

static void a_sum_that_may_wrap_may_be_negative(void **state) {
    (void)state;
    const char *body = "%s = addi %p, %p : !i\n %whole = maxi %s, %lane [signed|unsigned] : !i";
    assert_proof("ranges", body, SIZES ", i: [0, 1073741823]");
    assert_proof(NONE, body, SIZES ", i: [0, 1073741824]");
}

// What lies below the wrapped product lies below the true one, and so its row is a row.
static void a_product_that_wraps_only_gets_smaller(void **state) {
    (void)state;
    const char *body = "%all = muli %p, %q : !i\n"
                       "%below = cmpi less_than %index, %all, signed : !i -> !b\n"
                       "%row = divi %index, %q signed : !i\n"
                       "%is_row = cmpi less_than %row, %p, signed : !i -> !b\n"
                       "%both = andi %below, %is_row : !b\n"
                       "%whole = select [%both|%below], %p, %q : !b, !i";
    assert_proof("demanded-lanes", body, SIZES ", i: [0, 1000000], j: [1, 1000000]");
    assert_proof(NONE, body, SIZES ", i: [-1000000, 1000000], j: [1, 1000000]");
}

static void a_scalar_is_unknown_even_if_every_input_gives_the_same(void **state) {
    (void)state;
    const char *body = "%two = constant <i32: 2> : !i\n %whole = addi %p, [%ks|%two] : !i";
    assert_proof(NONE, body, "n: [1, 64]");
    assert_proof("ranges", body, "n: [1, 64], k: [2, 2]");
}

static void a_requirement_can_make_a_mask_idle(void **state) {
    (void)state;
    const char *body = "%all = constant <i1: 1> : !b\n"
                       "%v, %t = load_ptr_tko weak %a_at, [%live|%all] : !pf, !b -> !f, token\n"
                       "%real = negf %v : !f";
    assert_proof("ranges", body, SIZES ", require: ['n % 8 == 0']");
    assert_proof(NONE, body, SIZES ", require: ['n % 4 == 0']");
}

static void the_domains_range_does_not_hold_of_a_stray_read(void **state) {
    (void)state;
#define SHIFTED(offset)                                                                            \
    "%at = offset %i_at, " offset " : !pi, !i -> !pi\n"                                            \
    "%v, %t = load_ptr_tko weak %at, %live, %zero_i : !pi, !b, !i -> !i, token\n"                  \
    "%whole = maxi %v, %lane [signed|unsigned] : !i"
    assert_proof("ranges", SHIFTED("%zero_i"), SIZES ", i: [0, 9]");
    assert_proof(NONE, SHIFTED("%ks"), SIZES ", i: [0, 9]");
}

static void the_domains_range_does_not_hold_of_a_buffer_that_is_written(void **state) {
    (void)state;
    assert_proof(
        NONE,
        "%t = store_ptr_tko weak %i_at, %q, %live token=%p_read : !pi, !i, !b -> token\n"
        "%v, %u = load_ptr_tko weak %i_at, %live, %zero_i token=%t : !pi, !b, !i -> !i, token\n"
        "%whole = maxi %v, %lane [signed|unsigned] : !i",
        SIZES ", i: [0, 9]");
}

static void an_index_within_its_buffer_needs_no_bounds_test(void **state) {
    (void)state;
    const char *body = "%inside = cmpi less_than %p, %ns, unsigned : !i -> !b\n"
                       "%both = andi %live, %inside : !b\n"
                       "%at = offset %as, %p : !pf, !i -> !pf\n"
                       "%real, %t = load_ptr_tko weak %at, [%both|%live] : !pf, !b -> !f, token\n"
                       "// %real = is stored";
    assert_proof("ranges", body, SIZES ", i: [0, n - 1]");
    assert_proof(NONE, body, SIZES ", i: [0, n]");
}

static void bits_that_are_never_set_together_may_be_added(void **state) {
    (void)state;
    const char *body = "%four = constant <i32: 4> : !i\n %high = shli %p, %four : !i\n"
                       "%whole = [ori|xori] %high, %q : !i";
    assert_proof("ranges", body, SIZES ", j: [0, 15]");
    assert_proof(NONE, body, SIZES ", j: [0, 16]");
}

static void bits_that_a_mask_removes_are_not_demanded(void **state) {
    (void)state;
#define MASKED(mask)                                                                               \
    "%gap = constant <i32: 24> : !i\n %s = shri %p, %gap [signed|unsigned] : !i\n"                 \
    "%m = constant <i32: " mask "> : !i\n %whole = andi %s, %m : !i"
    assert_proof("canonical-form", MASKED("255"), SIZES);
    assert_proof(NONE, MASKED("511"), SIZES);
}

static void padding_matters_only_if_it_reaches_a_stored_lane(void **state) {
    (void)state;
    assert_proof("demanded-lanes", PADDED("z", "a", "[0.0|0x7FC00000]") "%real = exp %z : !f",
                 SIZES);
    assert_proof(NONE, PADDED("z", "a", "[0.0|1.0]") SUM("%z"), SIZES);
}

static void zero_padding_hides_only_a_finite_factor(void **state) {
    (void)state;
#define DOT(padding) PADDED("z", "a", padding) "%d = mulf %z, %y : !f\n" SUM("%d")
    assert_proof("demanded-lanes", DOT("[0.0|7.0]"), SIZES);
    assert_proof(NONE, DOT("[0.0|0x7F800000]"), SIZES);
    assert_pinned_proof(NONE, DOT("[0.0|-7.0]"), "signed-zero", SIZES);
}

static void padding_below_every_element_does_not_change_a_maximum(void **state) {
    (void)state;
    const char *body = PADDED(
        "z", "a",
        "[-100.0|-101.0]") "%r = reduce %z dim=0 identities=[0xFF800000 : f32] : !f -> tile<f32>\n"
                           "(%u: tile<f32>, %v: tile<f32>) { %w = maxf %u, %v : tile<f32>\n yield "
                           "%w : tile<f32> }\n"
                           "%r1 = reshape %r : tile<f32> -> tile<1xf32>\n"
                           "%real = broadcast %r1 : tile<1xf32> -> !f";
    assert_proof("demanded-lanes", body, SIZES ", a: [-50, 50]");
    assert_proof(NONE, body, SIZES ", a: [-100.5, 50]");
}

static void a_tie_does_not_matter_where_both_arms_agree(void **state) {
    (void)state;
#define LEAKY(result)                                                                              \
    "%up = cmpf [greater_than|greater_than_or_equal] ordered %x, %zero_f : !f -> !b\n"             \
    "%low = mulf %x, %y : !f\n %v = select %up, %x, %low : !b, !f\n" result
    assert_proof("demanded-lanes", LEAKY("%real = negf %v : !f"), SIZES);
    assert_proof(NONE, LEAKY("%real = divf %y, %v : !f"), SIZES);
    assert_pinned_proof(NONE, LEAKY("%real = negf %v : !f"), "signed-zero", SIZES);
    assert_pinned_proof(NONE, LEAKY("%real = negf %v : !f"), "nan", SIZES);
}

static void a_square_hides_the_order_of_a_difference(void **state) {
    (void)state;
    assert_proof("canonical-form", "%d = subf [%x, %y|%y, %x] : !f\n %real = mulf %d, %d : !f",
                 SIZES);
    assert_proof(NONE, "%d = subf [%x, %y|%y, %x] : !f\n %real = mulf %d, %x : !f", SIZES);
}

static void a_narrower_float_loses_nothing_of_a_small_integer(void **state) {
    (void)state;
    const char *body = "%v = itof %p signed : !i -> !f\n"
                       "%h = ftof %v : !f -> tile<8xbf16>\n %w = ftof %h : tile<8xbf16> -> !f\n"
                       "%real = negf [%v|%w] : !f";
    assert_proof("ranges", body, SIZES ", i: [-255, 255]");
    assert_proof(NONE, body, SIZES ", i: [0, 257]");
}

static void a_nan_is_legal_only_with_its_pin(void **state) {
    (void)state;
    const char *body = "%real = maxf %x, %y [|propagate_nan] : !f";
    assert_proof("ranges", body, SIZES);
    assert_pinned_proof(NONE, body, "nan", SIZES);
}

static void a_variant_may_not_add_undefined_behaviour(void **state) {
    (void)state;
    const char *body = "%whole = addi %p, %q [|overflow<no_signed_wrap>] : !i";
    assert_proof(NONE, body, SIZES);
    assert_proof("ranges", body, SIZES ", i: [-9, 9], j: [-9, 9]");
}

static void an_undefined_lane_does_no_harm_if_it_is_not_stored(void **state) {
    (void)state;
    assert_proof("demanded-lanes",
                 PADDED("z", "a", "[0.0|0x7FC00000]") "%whole = ftoi %z signed : !f -> !i",
                 SIZES ", a: [-9, 9]");
}

static void a_variant_may_not_add_a_stray_read(void **state) {
    (void)state;
    assert_proof(NONE,
                 "%all = constant <i1: 1> : !b\n"
                 "%v, %t = load_ptr_tko weak %a_at, [%live|%all] : !pf, !b -> !f, token\n"
                 "%real = negf %v : !f",
                 SIZES);
}

static void a_variant_may_not_drop_an_ordering(void **state) {
    (void)state;
    assert_proof(NONE,
                 "%t = store_ptr_tko weak %a_at, %y, %live [token=%x_read|] : !pf, !f, !b -> token",
                 SIZES);
}

static void an_assertion_that_cannot_fail_does_nothing(void **state) {
    (void)state;
    const char *body = "%ok = cmpi [less_than|less_than_or_equal] %p, %ns, signed : !i -> !b\n"
                       "assert %ok, \"too large\" : !b";
    assert_proof("ranges", body, SIZES ", i: [0, n - 1]");
    assert_proof(NONE, body, SIZES ", i: [0, n]");
}

#define ROW_SUM(upper, padding)                                                                    \
    "%more = addi %n, %c8 : tile<i32>\n %pad = constant <f32: " padding "> : !f\n"                 \
    "%real = for %at in (%c0 to " upper ", step %c8) : tile<i32> iter_values(%sum = %zero_f) "     \
    "-> (!f) {\n"                                                                                  \
    "%at1 = reshape %at : tile<i32> -> tile<1xi32>\n %ats = broadcast %at1 : tile<1xi32> -> !i\n"  \
    "%column = addi %ats, %lane : !i\n %in = cmpi less_than %column, %ns, signed : !i -> !b\n"     \
    "%from = offset %as, %column : !pf, !i -> !pf\n"                                               \
    "%v, %t = load_ptr_tko weak %from, %in, %pad : !pf, !b, !f -> !f, token\n"                     \
    "%next = addf %sum, %v : !f\n continue %next : !f }"

static void an_extra_trip_over_nothing_but_padding_is_idle(void **state) {
    (void)state;
    assert_proof("demanded-lanes", ROW_SUM("[%n|%more]", "0.0"), SIZES);
    assert_proof(NONE, ROW_SUM("[%n|%more]", "1.0"), SIZES);
}

static void a_running_maximum_is_finite_once_a_trip_has_seen_a_value(void **state) {
    (void)state;
    const char *body =
        "%more = addi %k, %c1 : tile<i32>\n %least = constant <f32: 0xFF800000> : !f\n"
        "%peak, %real = for %at in (%c0 to [%k|%more], step %c1) : tile<i32> "
        "iter_values(%old = %least, %sum = %zero_f) -> (!f, !f) {\n"
        "%at1 = reshape %at : tile<i32> -> tile<1xi32>\n %ats = broadcast %at1 : tile<1xi32> -> "
        "!i\n"
        "%in = cmpi less_than %ats, %ks, signed : !i -> !b\n %v = select %in, %x, %least : !b, !f\n"
        "%new = maxf %old, %v : !f\n %fall = subf %old, %new : !f\n %decay = exp %fall : !f\n"
        "%gap = subf %v, %new : !f\n %weight = exp %gap : !f\n %kept = mulf %sum, %decay : !f\n"
        "%next = addf %kept, %weight : !f\n continue %new, %next : !f, !f }";
    assert_proof("demanded-lanes", body, "n: [1, 64], k: [1, 4], a: [-9, 9]");
    assert_proof(NONE, body, "n: [1, 64], k: [0, 4], a: [-9, 9]");
}

#define CLAMPED(bound, cast)                                                                       \
    "%low = constant <f32: -" bound "> : !f\n %high = constant <f32: " bound "> : !f\n"            \
    "%above = maxf %x, %low : !f\n %held = minf [%above|%x], %high : !f\n" cast

static void a_cast_that_saturates_needs_no_clamp_to_its_own_ends(void **state) {
    (void)state;
#define THROUGH(type)                                                                              \
    "%s = ftof %held : !f -> tile<8x" type ">\n %real = ftof %s : tile<8x" type "> -> !f"
    assert_proof("ranges", CLAMPED("448.0", THROUGH("f8E4M3FN")), SIZES);
    assert_proof(NONE, CLAMPED("416.0", THROUGH("f8E4M3FN")), SIZES);
    assert_proof(NONE, CLAMPED("448.0", THROUGH("f8E5M2")), SIZES);
    assert_proof(NONE, CLAMPED("65504.0", THROUGH("f16")), SIZES);
    assert_pinned_proof(NONE, CLAMPED("448.0", THROUGH("f8E4M3FN")), "nan", SIZES);
    // Finite data may still give a NaN, which the clamp replaces and the cast does not.
#define QUOTIENT(rest) "%d = divf %x, %y : !f\n %low = constant <f32: -448.0> : !f\n" rest
    assert_proof(NONE, QUOTIENT("%held = maxf %d, [%low|%d] : !f\n" THROUGH("f8E4M3FN")), SIZES);
#define TO_BYTE(flag)                                                                              \
    "%s = ftoi %held signed " flag                                                                 \
    " : !f -> tile<8xi8>\n %whole = exti %s signed : tile<8xi8> -> !i"
    assert_proof("ranges", CLAMPED("128.0", TO_BYTE("saturating")), SIZES);
    assert_proof(NONE, CLAMPED("127.0", TO_BYTE("saturating")), SIZES);
    assert_proof(NONE, CLAMPED("128.0", TO_BYTE("")), SIZES ", a: [-1000, 100]");
}

#define AT_MOST(bound, value)                                                                      \
    "%one = constant <f32: 1.0> : !f\n %half = constant <f32: 0.5> : !f\n" value                   \
    "\n %top = constant <f32: " bound "> : !f\n %real = minf %v, [%top|%v] : !f"

static void cos_tanh_and_a_sigmoid_stay_within_their_ranges(void **state) {
    (void)state;
    assert_proof("ranges", AT_MOST("1.0", "%v = cos %x : !f"), SIZES);
    assert_proof(NONE, AT_MOST("0.99999994", "%v = cos %x : !f"), SIZES);
    assert_proof("ranges", AT_MOST("1.0", "%s = mulf %x, %y : !f\n %v = tanh %s : !f"), SIZES);
    assert_proof(NONE, AT_MOST("1.0", "%s = mulf %x, %y : !f\n %v = cos %s : !f"), SIZES);
    assert_proof(NONE, AT_MOST("1.0", "%v = tanh %x rounding<approx> : !f"), SIZES);
#define HALVED "%t = tanh %x : !f\n %v = fma %t, %half, %half : !f"
    assert_proof("ranges", AT_MOST("1.0", HALVED), SIZES);
    assert_proof(NONE, AT_MOST("0.99999994", HALVED), SIZES);
#define SIGMOID(top)                                                                               \
    "%e = exp %x : !f\n %d = addf %e, %one : !f\n %v = divf " top ", %d rounding<approx> : !f"
    assert_proof("ranges", AT_MOST("2.0", SIGMOID("%one")), SIZES);
    assert_proof(NONE, AT_MOST("1.0", SIGMOID("%one")), SIZES);
    assert_proof(NONE, AT_MOST("2.0", SIGMOID("%e")), SIZES);
#define ROUNDED_SIGMOID "%e = exp %x : !f\n %d = addf %e, %one : !f\n %v = divf %one, %d : !f"
    assert_proof("ranges", AT_MOST("1.0", ROUNDED_SIGMOID), SIZES);
    assert_proof(NONE, AT_MOST("0.99999994", ROUNDED_SIGMOID), SIZES);
}

static void a_maximum_that_passes_over_nan_takes_it_for_minus_infinity(void **state) {
    (void)state;
#define BESIDE(padding, other, flag) UNDER("%live", padding, other, flag)
#define UNDER(mask, padding, other, flag)                                                          \
    "%pad = constant <f32: " padding "> : !f\n"                                                    \
    "%w, %t = load_ptr_tko weak %a_at, " mask ", %pad : !pf, !b, !f -> !f, token\n"                \
    "%r = reduce %w dim=0 identities=[0xFF800000 : f32] : !f -> tile<f32>\n"                       \
    "(%u: tile<f32>, %v: tile<f32>) { %m = maxf %u, %v " flag                                      \
    " : tile<f32>\n yield %m : tile<f32> }\n"                                                      \
    "%r1 = reshape %r : tile<f32> -> tile<1xf32>\n %rs = broadcast %r1 : tile<1xf32> -> !f\n"      \
    "%real = " other " : !f"
#define TO_NAN "[0xFF800000|0x7FC00000]"
    assert_pinned_proof("canonical-form", BESIDE(TO_NAN, "maxf %rs, %zero_f", ""), "nan", SIZES);
    assert_pinned_proof(NONE, BESIDE(TO_NAN, "maxf %rs, %y", ""), "nan", SIZES);
    assert_proof(NONE, BESIDE(TO_NAN, "maxf %rs, %y", "propagate_nan"), SIZES);
    assert_pinned_proof(NONE, BESIDE(TO_NAN, "minf %rs, %zero_f", ""), "nan", SIZES);
    assert_pinned_proof(NONE, BESIDE(TO_NAN, "maxf %rs, %zero_f propagate_nan", ""), "nan", SIZES);
    // The first lane of every block is live, and so is a number unless the data may hold a NaN.
    assert_proof("ranges", BESIDE(TO_NAN, "negf %rs", ""), SIZES);
    // Under a mask that may leave a block no lane, the maximum is the padding.
    assert_proof(NONE,
                 "%few = cmpi less_than %index, %ks, signed : !i -> !b\n"
                 "%some = andi %few, %live : !b\n" UNDER("%some", TO_NAN, "negf %rs", ""),
                 SIZES);
    assert_pinned_proof(NONE, BESIDE(TO_NAN, "negf %rs", ""), "nan", SIZES);
}

static void a_second_pass_may_go_over_a_tile_that_is_wholly_masked(void **state) {
    (void)state;
    const char *body =
        "%least = constant <f32: 0xFF800000> : !f\n"
        "%top = for %at in (%c0 to %k, step %c1) : tile<i32> iter_values(%old = %least) -> (!f) {\n"
        "%new = maxf %old, %x : !f\n continue %new : !f }\n"
        "%more = addi %k, [%c0|%c1] : tile<i32>\n"
        "%real = for %at2 in (%c0 to %more, step %c1) : tile<i32> iter_values(%sum = %zero_f) -> "
        "(!f) {\n"
        "%trip = reshape %at2 : tile<i32> -> tile<1xi32>\n %ats = broadcast %trip : tile<1xi32> -> "
        "!i\n"
        "%inside = cmpi less_than %ats, %ks, signed : !i -> !b\n"
        "%v = select %inside, %x, %least : !b, !f\n %d = subf %v, %top : !f\n %e = exp %d : !f\n"
        "%next = addf %sum, %e : !f\n continue %next : !f }";
    assert_proof("demanded-lanes", body, "n: [1, 64], k: [1, 4], a: [-9, 9]");
    assert_proof(NONE, body, "n: [1, 64], k: [0, 4], a: [-9, 9]");
}

static void an_extra_trip_whose_store_is_wholly_masked_is_idle(void **state) {
    (void)state;
#define STORING(test, order)                                                                       \
    "%more = addi %k, [%c0|%c1] : tile<i32>\n"                                                     \
    "%last = for %at in (%c0 to %more, step %c1) : tile<i32> iter_values(%t = %q_read) -> "        \
    "(token) {\n"                                                                                  \
    "%trip = reshape %at : tile<i32> -> tile<1xi32>\n %ats = broadcast %trip : tile<1xi32> -> "    \
    "!i\n"                                                                                         \
    "%inside = cmpi " test " %ats, %ks, signed : !i -> !b\n %mask = andi %inside, %live : !b\n"    \
    "%u = store_ptr_tko " order " %wholes_at, %ats, %mask token=%t : !pi, !i, !b -> token\n"       \
    "continue %u : token }\n"                                                                      \
    "%after = store_ptr_tko weak %reals_at, %x, %live token=%last : !pf, !f, !b -> token"
    assert_proof("demanded-lanes", STORING("less_than", "weak"), SIZES);
    assert_proof(NONE, STORING("less_than_or_equal", "weak"), SIZES);
    // A release may order other accesses, whatever its mask.
    assert_proof(NONE, STORING("less_than", "release device"), SIZES);
}

static void a_carried_value_keeps_to_what_every_trip_allows(void **state) {
    (void)state;
    const char *body = "%total = for %at in (%c0 to %k, step %c1) : tile<i32> "
                       "iter_values(%sum = %zero_i) -> (!i) {\n"
                       "%product = muli %p, %q : !i\n"
                       "%larger = maxi %sum, %product signed : !i\n"
                       "%next = addi %larger, %q : !i\n continue %next : !i }\n"
                       "%whole = maxi %total, %lane [signed|unsigned] : !i";
    assert_proof("ranges", body, SIZES ", i: [0, 9], j: [0, 9]");
    assert_proof(NONE, body, SIZES ", i: [0, 9], j: [-1, 9]");
    assert_proof(NONE, body, SIZES ", i: [0, 0], j: [0, 1000000000]");
}

static void a_difference_in_a_loop_shows_in_later_trips(void **state) {
    (void)state;
    const char *body = "%whole, %late = for %at in (%c0 to %k, step %c1) : tile<i32> "
                       "iter_values(%now = %p, %then = %p) -> (!i, !i) {\n"
                       "%next = [addi|subi] %then, %q : !i\n continue %then, %next : !i, !i }\n"
                       "// %whole = is stored";
    assert_proof(NONE, body, SIZES);
}

static void a_combiner_that_only_picks_stays_within_its_operands(void **state) {
    (void)state;
#define PICKED(other)                                                                              \
    "%r = reduce %lane dim=0 identities=[0 : i32] : !i -> tile<i32>\n"                             \
    "(%u: tile<i32>, %v: tile<i32>) { %d = subi %u, %v : tile<i32>\n"                              \
    "%c = cmpi less_than %u, %v, signed : tile<i32> -> tile<i1>\n"                                 \
    "%w = select %c, " other ", %u : tile<i1>, tile<i32>\n yield %w : tile<i32> }\n"               \
    "%r1 = reshape %r : tile<i32> -> tile<1xi32>\n %rs = broadcast %r1 : tile<1xi32> -> !i\n"      \
    "%whole = maxi %rs, %lane [signed|unsigned] : !i"
    assert_proof("canonical-form", PICKED("%v"), SIZES);
    assert_proof(NONE, PICKED("%d"), SIZES);
}

static void small_domains_are_tried_in_full(void **state) {
    (void)state;
    const char *body = "%square = muli %p, %p : !i\n %two = constant <i32: 2> : !i\n"
                       "%whole = remi [%square|%p], %two signed : !i";
    assert_proof("exhaustive", body, SIZES ", i: [0, 200]");
    assert_proof(NONE, body, SIZES ", i: [-1, 200]");
}

static const char *proof_through_chain(int length) {
    struct buffer body = {0};
    buffer_text(&body, PADDED("v0", "a", "[0.0|1.0]"));
    for (int i = 0; i < length; i++) {
        buffer_format(&body, "%%v%d = mulf %%v%d, %%y : !f\n", i + 1, i);
    }
    buffer_format(&body, "%%real = negf %%v%d : !f", length);
    const char *name = pair_template_proof(body.data, "domain: {" SIZES "}");
    buffer_free(&body);
    return name;
}

static void a_chain_past_the_limit_has_no_proof(void **state) {
    (void)state;
    assert_string_equal(proof_through_chain(1400), "demanded-lanes");
    assert_string_equal(proof_through_chain(20000), NONE);
}

static const char *proof_through_loops(int depth) {
    struct buffer body = {0};
    buffer_text(&body, "%s0 = addf [%x, %y|%y, %x] : !f\n");
    for (int i = 0; i < depth; i++) {
        buffer_format(&body,
                      "%%r%d = for %%at%d in (%%c0 to %%k, step %%c1) : tile<i32> "
                      "iter_values(%%s%d = %%s%d) -> (!f) {\n",
                      i, i, i + 1, i);
    }
    buffer_format(&body, "%%r%d = addf %%s%d, %%x : !f\n", depth, depth);
    for (int i = depth; i > 0; i--) {
        buffer_format(&body, "continue %%r%d : !f }\n", i);
    }
    buffer_text(&body, "%real = negf %r0 : !f");
    const char *name = pair_template_proof(body.data, "domain: {" SIZES "}");
    buffer_free(&body);
    return name;
}

static void loops_nested_past_the_limit_have_no_proof(void **state) {
    (void)state;
    assert_string_equal(proof_through_loops(5), "canonical-form");
    assert_string_equal(proof_through_loops(30), NONE);
}

static const char *proof_of_edit(struct plan_edit edit, const char *domain) {
    struct case_file *file = pair_load_template("%real = negf %x : !f", domain);
    struct prover *prover = prover_create(&file->subject);
    const char *name = prover_equivalent(prover, &(struct variant){.edit = edit});
    prover_destroy(prover);
    case_destroy(file);
    return name ? name : NONE;
}

static void a_grid_axis_may_be_ignored_only_if_it_never_has_two_blocks(void **state) {
    (void)state;
    struct plan_edit edit = {.change = PLAN_AXIS_ONE};
    assert_string_equal(proof_of_edit(edit, "domain: {n: [1, 16], require: ['n == 16 or n < 9']}"),
                        NONE);
    edit.axis = 1;
    assert_string_equal(proof_of_edit(edit, "domain: {n: [1, 16]}"), "canonical-form");
    edit.change = PLAN_AXIS_SHORT;
    assert_string_equal(proof_of_edit(edit, "domain: {n: [1, 16]}"), NONE);
}

#define KERNEL                                                                                     \
    "cuda_tile.module @m { entry @e(%%out: tile<ptr<i32>>, %%u: tile<i32>, %%v: tile<i32>) {\n"    \
    "%%t = store_ptr_tko weak %%out, %%%c : tile<ptr<i32>>, tile<i32> -> token\n return } }"

static void a_proof_must_hold_for_every_launch_of_an_entry(void **state) {
    (void)state;
    static const char *const launches[] = {"[out, n, n]", "[out, n, 3]"};
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        struct arena arena = {0};
        struct case_file *file = scenario_load(
            arena_format(&arena, KERNEL, 'u'),
            arena_format(&arena,
                         "params: {n: 3}\nargs: [{name: out, type: i32, shape: [1], role: out}]\n"
                         "launches: [{args: [out, 3, 3], grid: [1]}, {args: %s, grid: [1]}]\n"
                         "inputs: [{name: three, expect: {out: {values: [3]}}}]\n",
                         launches[i]));
        struct ir_module *module =
            kernel_parse(file->subject.context, arena_format(&arena, KERNEL, 'v'));
        struct prover *prover = prover_create(&file->subject);
        assert_int_equal(prover_equivalent(prover, &(struct variant){.module = module}) != NULL,
                         i == 0);
        prover_destroy(prover);
        ir_module_destroy(module);
        case_destroy(file);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_commute_only_where_the_op_does),
        cmocka_unit_test(integer_algebra_holds_through_wrapping_and_float_algebra_does_not),
        cmocka_unit_test(a_boundary_matters_unless_the_domain_excludes_it),
        cmocka_unit_test(signedness_matters_unless_no_value_is_negative),
        cmocka_unit_test(a_sum_that_may_wrap_may_be_negative),
        cmocka_unit_test(a_product_that_wraps_only_gets_smaller),
        cmocka_unit_test(a_scalar_is_unknown_even_if_every_input_gives_the_same),
        cmocka_unit_test(a_requirement_can_make_a_mask_idle),
        cmocka_unit_test(the_domains_range_does_not_hold_of_a_stray_read),
        cmocka_unit_test(the_domains_range_does_not_hold_of_a_buffer_that_is_written),
        cmocka_unit_test(an_index_within_its_buffer_needs_no_bounds_test),
        cmocka_unit_test(bits_that_are_never_set_together_may_be_added),
        cmocka_unit_test(bits_that_a_mask_removes_are_not_demanded),
        cmocka_unit_test(padding_matters_only_if_it_reaches_a_stored_lane),
        cmocka_unit_test(zero_padding_hides_only_a_finite_factor),
        cmocka_unit_test(padding_below_every_element_does_not_change_a_maximum),
        cmocka_unit_test(a_tie_does_not_matter_where_both_arms_agree),
        cmocka_unit_test(a_square_hides_the_order_of_a_difference),
        cmocka_unit_test(a_narrower_float_loses_nothing_of_a_small_integer),
        cmocka_unit_test(a_nan_is_legal_only_with_its_pin),
        cmocka_unit_test(a_variant_may_not_add_undefined_behaviour),
        cmocka_unit_test(an_undefined_lane_does_no_harm_if_it_is_not_stored),
        cmocka_unit_test(a_variant_may_not_add_a_stray_read),
        cmocka_unit_test(a_variant_may_not_drop_an_ordering),
        cmocka_unit_test(an_assertion_that_cannot_fail_does_nothing),
        cmocka_unit_test(an_extra_trip_over_nothing_but_padding_is_idle),
        cmocka_unit_test(a_running_maximum_is_finite_once_a_trip_has_seen_a_value),
        cmocka_unit_test(a_cast_that_saturates_needs_no_clamp_to_its_own_ends),
        cmocka_unit_test(cos_tanh_and_a_sigmoid_stay_within_their_ranges),
        cmocka_unit_test(a_maximum_that_passes_over_nan_takes_it_for_minus_infinity),
        cmocka_unit_test(a_second_pass_may_go_over_a_tile_that_is_wholly_masked),
        cmocka_unit_test(an_extra_trip_whose_store_is_wholly_masked_is_idle),
        cmocka_unit_test(a_carried_value_keeps_to_what_every_trip_allows),
        cmocka_unit_test(a_difference_in_a_loop_shows_in_later_trips),
        cmocka_unit_test(a_combiner_that_only_picks_stays_within_its_operands),
        cmocka_unit_test(small_domains_are_tried_in_full),
        cmocka_unit_test(a_chain_past_the_limit_has_no_proof),
        cmocka_unit_test(loops_nested_past_the_limit_have_no_proof),
        cmocka_unit_test(a_grid_axis_may_be_ignored_only_if_it_never_has_two_blocks),
        cmocka_unit_test(a_proof_must_hold_for_every_launch_of_an_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
