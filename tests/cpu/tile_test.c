// Shapes, reductions, matrix products and printing, on tiles small enough to work out on paper.
#include "tests/cpu/rig.h"

#include "base/heap.h"

#include <stdlib.h>

#define MATRIX "%n = iota : tile<8xi32> %a = reshape %n : tile<8xi32> -> tile<2x4xi32>\n"
#define SUM "(%p: !s, %q: !s) { %s = addi %p, %q : !s yield %s : !s }\n"

static void lanes_move_as_the_specification_says(void **state) {
    (void)state;
    assert_prints(MATRIX "%r = permute %a [1, 0] : tile<2x4xi32> -> tile<4x2xi32>\n"
                         "print_tko \"%d\", %r : tile<4x2xi32> -> token\n",
                  "[[0, 4], [1, 5], [2, 6], [3, 7]]");
    assert_prints(MATRIX "%b = reshape %a : tile<2x4xi32> -> tile<2x2x2xi32>\n"
                         "%r = permute %b [2, 0, 1] : tile<2x2x2xi32> -> tile<2x2x2xi32>\n"
                         "print_tko \"%d\", %r : tile<2x2x2xi32> -> token\n",
                  "[[[0, 2], [4, 6]], [[1, 3], [5, 7]]]");
    assert_prints("%a = reshape %lane : !i -> tile<2x1x2xi32>\n"
                  "%r = broadcast %a : tile<2x1x2xi32> -> tile<2x2x2xi32>\n"
                  "print_tko \"%d\", %r : tile<2x2x2xi32> -> token\n",
                  "[[[0, 1], [0, 1]], [[2, 3], [2, 3]]]");
    assert_prints("%a = reshape %lane : !i -> tile<2x2xi32>\n"
                  "%b = constant <i32: 9> : tile<2x2xi32>\n"
                  "%r = cat %a, %b dim = 1 : tile<2x2xi32>, tile<2x2xi32> -> tile<2x4xi32>\n"
                  "print_tko \"%d\", %r : tile<2x4xi32> -> token\n",
                  "[[0, 1, 9, 9], [2, 3, 9, 9]]");
    assert_prints(MATRIX "%e = extract %a[%c1, %c1] : tile<2x4xi32> -> tile<1x2xi32>\n"
                         "%r = insert %e, %a[%c0, %c1] : tile<1x2xi32>, tile<2x4xi32>\n"
                         "print_tko \"%d\", %r : tile<2x4xi32> -> token\n",
                  "[[0, 1, 6, 7], [4, 5, 6, 7]]");
    assert_prints("%k = constant <i1: [1, 0, 0, 1]> : !k %b = constant <i32: 9> : !i\n"
                  "%r = select %k, %lane, %b : !k, !i print_tko \"%d\", %r : !i -> token\n",
                  "[0, 9, 9, 3]");
}

static void the_low_half_of_a_byte_comes_first(void **state) {
    (void)state;
    assert_prints(
        "%a = constant <i8: [0x21, 0x73]> : tile<2xi8>\n"
        "%n = unpack %a : tile<2xi8> -> tile<4xi4> %w = exti %n unsigned : tile<4xi4> -> !i\n"
        "%l = trunci %lane : !i -> tile<4xi4> %p = pack %l : tile<4xi4> -> tile<2xi8>\n"
        "%h = unpack %a : tile<2xi8> -> tile<1xi16>\n"
        "print_tko \"%d %hhx %hx\", %w, %p, %h : !i, tile<2xi8>, tile<1xi16> -> token\n",
        "[1, 2, 3, 7] [10, 32] [7321]");
}

#define FOLDS(lanes, op, identity)                                                                 \
    "%a = constant <f32: " lanes "> : !f\n"                                                        \
    "%r = reduce %a dim=0 identities=[" identity " : f32] : !f -> tile<f32>\n"                     \
    "(%p: tile<f32>, %q: tile<f32>) {\n%z = " op " %p, %q : tile<f32>\nyield %z : tile<f32>\n}\n"  \
    "%s = scan %a dim=0 reverse=false identities=[" identity " : f32] : !f -> !f\n"                \
    "(%p: tile<f32>, %q: tile<f32>) {\n%z = " op " %p, %q : tile<f32>\nyield %z : tile<f32>\n}\n"  \
    "print_tko \"%g %g\", %r, %s : tile<f32>, !f -> token\n"

static void the_identity_is_never_combined(void **state) {
    (void)state;
    assert_prints(FOLDS("0x7FC00000", "maxf", "0xFF800000"), "nan [nan, nan, nan, nan]");
    assert_prints(FOLDS("[0x7FC00000, 0x7FC00000, 2.0, 3.0]", "minf", "0x7F800000"),
                  "2 [nan, nan, 2, 2]");
    assert_prints(FOLDS("-0.0", "addf", "0.0"), "-0 [-0, -0, -0, -0]");
    assert_prints(FOLDS("[1.0, 2.0, 3.0, 4.0]", "addf", "100.0"), "10 [1, 3, 6, 10]");
    assert_prints("%a = reshape %lane : !i -> tile<4x1xi32>\n"
                  "%r = reduce %a dim=1 identities=[7 : i32] : tile<4x1xi32> -> !i" SUM
                  "%s = scan %a dim=1 reverse=true identities=[7 : i32]\n"
                  ": tile<4x1xi32> -> tile<4x1xi32>" SUM
                  "print_tko \"%d %d\", %r, %s : !i, tile<4x1xi32> -> token\n",
                  "[0, 1, 2, 3] [[0], [1], [2], [3]]");
}

static void reductions_and_scans_run_along_their_axis(void **state) {
    (void)state;
    assert_prints(MATRIX "%r = reduce %a dim=0 identities=[0 : i32] : tile<2x4xi32> -> !i" SUM
                         "print_tko \"%d\", %r : !i -> token\n",
                  "[4, 6, 8, 10]");
    assert_prints(MATRIX
                  "%r = reduce %a dim=1 identities=[0 : i32] : tile<2x4xi32> -> tile<2xi32>" SUM
                  "print_tko \"%d\", %r : tile<2xi32> -> token\n",
                  "[6, 22]");
    assert_prints(MATRIX "%r = scan %a dim=1 reverse=false identities=[0 : i32]\n"
                         ": tile<2x4xi32> -> tile<2x4xi32>\n" SUM
                         "print_tko \"%d\", %r : tile<2x4xi32> -> token\n",
                  "[[0, 1, 3, 6], [4, 9, 15, 22]]");
    assert_prints(MATRIX "%r = scan %a dim=0 reverse=true identities=[0 : i32]\n"
                         ": tile<2x4xi32> -> tile<2x4xi32>\n" SUM
                         "print_tko \"%d\", %r : tile<2x4xi32> -> token\n",
                  "[[4, 6, 8, 10], [4, 5, 6, 7]]");
}

static void a_combiner_may_take_several_operands_or_branch(void **state) {
    (void)state;
    assert_prints("%v = constant <i32: [3, 9, 4, 1]> : !i\n"
                  "%best, %at = reduce %v, %lane dim=0 identities=[0 : i32, 0 : i32]\n"
                  ": !i, !i -> !s, !s (%p: !s, %q: !s, %i: !s, %j: !s) {\n"
                  "%wins = cmpi greater_than %p, %q, signed : !s -> !b\n"
                  "%a = select %wins, %p, %q : !b, !s %b = select %wins, %i, %j : !b, !s\n"
                  "yield %a, %b : !s, !s }\n"
                  "print_tko \"%d at %d\", %best, %at : !s, !s -> token\n",
                  "9 at 1");
    assert_prints("%v = constant <i32: [5, 0, 7, 0]> : !i\n"
                  "%r = scan %v dim=0 reverse=false identities=[0 : i32] : !i -> !i\n"
                  "(%prefix: !s, %next: !s) {\n"
                  "%gap = cmpi equal %next, %c0, signed : !s -> !b\n"
                  "%s = if %gap -> (!s) { yield %prefix : !s } else { yield %next : !s }\n"
                  "yield %s : !s }\n"
                  "print_tko \"%d\", %r : !i -> token\n",
                  "[5, 5, 7, 7]");
}

// With a[i][k] = 16 i + k and b[k][j] = 1, a lane of row i sums to 256 i + 120.
static void a_product_is_right_at_every_panel_size(void **state) {
    (void)state;
    for (int columns = 2; columns <= 64; columns *= 2) {
        char *body = heap_format(
            "%%n = iota : tile<128xi32>\n"
            "%%f = itof %%n signed : tile<128xi32> -> tile<128xf16>\n"
            "%%a = reshape %%f : tile<128xf16> -> tile<8x16xf16>\n"
            "%%b = constant <f16: 1.0> : tile<16x%dxf16>\n"
            "%%c = constant <f32: 0.5> : tile<8x%dxf32>\n"
            "%%d = mmaf %%a, %%b, %%c : tile<8x16xf16>, tile<16x%dxf16>, tile<8x%dxf32>\n"
            "%%j = constant <i32: %d> : !s\n"
            "%%r = extract %%d[%%c0, %%j] : tile<8x%dxf32> -> tile<8x1xf32>\n"
            "print_tko \"%%g\", %%r : tile<8x1xf32> -> token\n",
            columns, columns, columns, columns, columns - 1, columns);
        assert_prints(
            body, "[[120.5], [376.5], [632.5], [888.5], [1144.5], [1400.5], [1656.5], [1912.5]]");
        free(body);
    }
}

static void products_take_batches_signs_and_scales(void **state) {
    (void)state;
    assert_prints("%a = constant <f64: [[[1.0, 2.0]], [[3.0, 4.0]]]> : tile<2x1x2xf64>\n"
                  "%b = constant <f64: [[[5.0], [6.0]], [[7.0], [8.0]]]> : tile<2x2x1xf64>\n"
                  "%c = constant <f64: 1.0> : tile<2x1x1xf64>\n"
                  "%r = mmaf %a, %b, %c : tile<2x1x2xf64>, tile<2x2x1xf64>, tile<2x1x1xf64>\n"
                  "print_tko \"%g\", %r : tile<2x1x1xf64> -> token\n",
                  "[[[18]], [[54]]]");
    assert_prints(
        "%a = constant <i8: [[-1, 2], [3, 4]]> : tile<2x2xi8>\n"
        "%c = constant <i32: 0> : tile<2x2xi32>\n"
        "%r = mmai %a, %a, %c signed unsigned : tile<2x2xi8>, tile<2x2xi8>, tile<2x2xi32>\n"
        "print_tko \"%d\", %r : tile<2x2xi32> -> token\n",
        "[[-249, 6], [777, 22]]");
    assert_prints("%a = constant <f8E4M3FN: 1.5> : tile<1x64xf8E4M3FN>\n"
                  "%b = constant <f8E4M3FN: 1.0> : tile<64x2xf8E4M3FN>\n"
                  "%c = constant <f32: 0.0> : tile<1x2xf32>\n"
                  "%sa = constant <f8E8M0FNU: [[1.0, 2.0]]> : tile<1x2xf8E8M0FNU>\n"
                  "%sb = constant <f8E8M0FNU: [[1.0, 4.0], [8.0, 0.5]]> : tile<2x2xf8E8M0FNU>\n"
                  "%r = mmaf_scaled %a, %b, %c, %sa, %sb : tile<1x64xf8E4M3FN>,\n"
                  "tile<64x2xf8E4M3FN>, tile<1x2xf32>, tile<1x2xf8E8M0FNU>, tile<2x2xf8E8M0FNU>\n"
                  "print_tko \"%g\", %r : tile<1x2xf32> -> token\n",
                  "[[816, 240]]");
}

// The terms of each lane are 0 to 511, wrapped to 8 bits in an integer product.
#define LARGE_PRODUCT(op, convert, factor, sum, point, format)                                     \
    "%k = iota : tile<512xi32> %row = reshape %k : tile<512xi32> -> tile<1x512xi32>\n"             \
    "%ks = broadcast %row : tile<1x512xi32> -> tile<256x512xi32>\n"                                \
    "%a = " convert " : tile<256x512xi32> -> tile<256x512x" factor ">\n"                           \
    "%b = constant <" factor ": 1" point "> : tile<512x512x" factor ">\n"                          \
    "%c = constant <" sum ": 7" point "> : tile<256x512x" sum ">\n"                                \
    "%r = " op " : tile<256x512x" factor ">, tile<512x512x" factor ">, tile<256x512x" sum ">\n"    \
    "%e = extract %r[%c3, %c2] : tile<256x512x" sum "> -> tile<1x1x" sum ">\n"                     \
    "print_tko \"" format "\", %e : tile<1x1x" sum "> -> token"

static void a_product_that_is_taken_in_slices_has_every_term_once(void **state) {
    (void)state;
    assert_prints(LARGE_PRODUCT("mmaf %a, %b, %c", "itof %ks signed", "f32", "f32", ".0", "%g"),
                  "[[130823]]");
    assert_prints(LARGE_PRODUCT("mmaf %a, %b, %c", "itof %ks signed", "f64", "f64", ".0", "%g"),
                  "[[130823]]");
    assert_prints(
        LARGE_PRODUCT("mmai %a, %b, %c unsigned unsigned", "trunci %ks", "i8", "i32", "", "%d"),
        "[[65287]]");
}

static void fast_accumulation_loses_low_bits(void **state) {
    (void)state;
    assert_prints("%a = constant <f8E4M3FN: 1.0> : tile<1x1xf8E4M3FN>\n"
                  "%c = constant <f32: 65536.0> : tile<1x1xf32>\n"
                  "%r = mmaf %a, %a, %c : tile<1x1xf8E4M3FN>, tile<1x1xf8E4M3FN>, tile<1x1xf32>\n"
                  "%s = mmaf %a, %a, %c fast_acc\n"
                  ": tile<1x1xf8E4M3FN>, tile<1x1xf8E4M3FN>, tile<1x1xf32>\n"
                  "print_tko \"%g %g\", %r, %s : tile<1x1xf32>, tile<1x1xf32> -> token\n",
                  "[[65537]] [[65536]]");
}

static void printing_follows_printf(void **state) {
    (void)state;
    assert_prints("%f = constant <f16: -2.5> : tile<f16> %n = constant <i32: -1> : !s\n"
                  "print_tko \"%+08.2f|%-4d|%u|%#x|100%%\\n\", %f, %c3, %n, %n\n"
                  ": tile<f16>, !s, !s, !s -> token\n",
                  "-0002.50|3   |4294967295|0xffffffff|100%\n");
}

// 3 * 3 in each of 64 lanes, then 9 + 0 to 9 + 63.
static void ops_on_broadcast_scalars_give_every_lane(void **state) {
    (void)state;
    assert_prints("%n = addi %bx, %c3 : !s %one = reshape %n : !s -> tile<1xi32>\n"
                  "%all = broadcast %one : tile<1xi32> -> tile<64xi32>\n"
                  "%nine = muli %all, %all : tile<64xi32> %i = iota : tile<64xi32>\n"
                  "%is = cmpi less_than %all, %nine, signed : tile<64xi32> -> tile<64xi1>\n"
                  "%up = addi %nine, %i : tile<64xi32>\n"
                  "%a = select %is, %up, %all : tile<64xi1>, tile<64xi32>\n"
                  "%r = reduce %a dim = 0 identities = [0 : i32] : tile<64xi32> -> !s " SUM
                  "print_tko \"%d\", %r : !s -> token\n",
                  "2592");
}

// Every lane loads x[1], but for one that loads x[2].
static void one_pointer_out_of_step_is_seen_wherever_it_lies(void **state) {
    (void)state;
    for (int lane = 0; lane < 512; lane++) {
        char *body = heap_format(
            "%%i = iota : tile<512xi32> %%odd = constant <i32: %d> : tile<512xi32>\n"
            "%%is = cmpi equal %%i, %%odd, signed : tile<512xi32> -> tile<512xi1>\n"
            "%%one = constant <i32: 1> : tile<512xi32> %%two = addi %%one, %%one : tile<512xi32>\n"
            "%%at = select %%is, %%two, %%one : tile<512xi1>, tile<512xi32>\n"
            "%%base = reshape %%x : !q -> tile<1xptr<i32>>\n"
            "%%all = broadcast %%base : tile<1xptr<i32>> -> tile<512xptr<i32>>\n"
            "%%from = offset %%all, %%at : tile<512xptr<i32>>, tile<512xi32> -> "
            "tile<512xptr<i32>>\n"
            "%%a, %%u = load_ptr_tko weak %%from : tile<512xptr<i32>> -> tile<512xi32>, token\n"
            "%%r = reduce %%a dim = 0 identities = [0 : i32] : tile<512xi32> -> !s %s"
            "print_tko \"%%d\", %%r : !s -> token\n",
            lane, SUM);
        assert_prints(body, "513");
        free(body);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_move_as_the_specification_says),
        cmocka_unit_test(the_low_half_of_a_byte_comes_first),
        cmocka_unit_test(reductions_and_scans_run_along_their_axis),
        cmocka_unit_test(the_identity_is_never_combined),
        cmocka_unit_test(a_combiner_may_take_several_operands_or_branch),
        cmocka_unit_test(a_product_is_right_at_every_panel_size),
        cmocka_unit_test(products_take_batches_signs_and_scales),
        cmocka_unit_test(a_product_that_is_taken_in_slices_has_every_term_once),
        cmocka_unit_test(fast_accumulation_loses_low_bits),
        cmocka_unit_test(printing_follows_printf),
        cmocka_unit_test(ops_on_broadcast_scalars_give_every_lane),
        cmocka_unit_test(one_pointer_out_of_step_is_seen_wherever_it_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
