// Trips that move from one part of a split loop to the other, and trips that are added. Each proof
// stands beside near misses. In a body, [a|b] is `a` in the original and `b` in the variant.
#include "tests/prove/pair.h"
#include "tests/support/unit.h"

#define OWN "%a, shape = [%n]"
#define PADDED "!tiles"
#define UNPADDED "partition_view<tile=(8), !vector>"

// %whole_tiles and %tiles count the tiles of a. `source` gives the view its base and extent.
#define VIEW(type, source)                                                                         \
    "%least = constant <f32: 0xFF800000> : !f\n %one = constant <f32: 1.0> : !f\n"                 \
    "%whole_tiles = divi %n, %c8 signed : tile<i32>\n %more = addi %n, %c1 : tile<i32>\n"          \
    "%tiles = divi %n, %c8 signed rounding<positive_inf> : tile<i32>\n"                            \
    "%fewer = subi %whole_tiles, %c1 : tile<i32>\n"                                                \
    "%shifted = offset %a, %k : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>\n"                     \
    "%tensor = make_tensor_view " source ", strides = [1] : tile<i32> -> !vector\n"                \
    "%view = make_partition_view %tensor : " type "\n"

// In `step`, %v is the trip's tile, %in says which of its lanes are below `end`, and %old is
// carried.
#define PART(result, type, range, initial, end, step)                                              \
    result " = for %t in (" range ") : tile<i32> iter_values(%old = " initial ") -> (!f) {\n"      \
           "%v, %read = load_view_tko weak %view[%t] : " type ", tile<i32> -> !f, token\n"         \
           "%at = muli %t, %c8 : tile<i32>\n %at1 = reshape %at : tile<i32> -> tile<1xi32>\n"      \
           "%ats = broadcast %at1 : tile<1xi32> -> !i\n %column = addi %ats, %lane : !i\n"         \
           "%in = cmpi less_than %column, " end ", signed : !i -> !b\n" step                       \
           "\n continue %new : !f }\n"

#define PLAIN "%new = maxf %old, %v : !f"
#define MASKED "%w = select %in, %v, %least : !b, !f\n %new = maxf %old, %w : !f"
#define BIASED                                                                                     \
    "%bias = select %in, %zero_f, %least : !b, !f\n %w = addf %v, %bias : !f\n"                    \
    "%new = maxf %old, %w : !f"

// As a front end splits it.
#define ENDS(at)                                                                                   \
    "%stop = mini %tiles, " at " signed : tile<i32>\n %start = maxi %c0, " at                      \
    " signed : tile<i32>\n"
#define SPLIT(type, source, at, step)                                                              \
    VIEW(type, source)                                                                             \
    ENDS(at)                                                                                       \
    PART("%early", type, "%c0 to %stop, step %c1", "%least", "%ns", PLAIN)                         \
    PART("%real", type, "%start to %tiles, step %c1", "%early", "%ns", step)

static void a_trip_may_take_a_mask_that_is_true_in_every_lane(void **state) {
    (void)state;
    assert_proof("demanded-lanes", SPLIT(PADDED, OWN, "[%whole_tiles|%fewer]", MASKED), SIZES);
    assert_proof("demanded-lanes", SPLIT(UNPADDED, OWN, "[%fewer|%whole_tiles]", MASKED), SIZES);
    assert_proof("demanded-lanes", SPLIT(PADDED, OWN, "[%whole_tiles|%c0]", MASKED), SIZES);
    // The partial tile loses its mask.
    assert_proof(NONE, SPLIT(PADDED, OWN, "[%whole_tiles|%tiles]", MASKED), SIZES);
    assert_proof(NONE, SPLIT(PADDED, OWN, "[%whole_tiles|%k]", MASKED), SIZES);
}

static void a_trip_moves_only_between_parts_that_do_the_same(void **state) {
    (void)state;
    assert_proof(NONE, SPLIT(PADDED, OWN, "[%whole_tiles|%fewer]", "%new = minf %old, %v : !f"),
                 SIZES);
    // Adding +0 turns -0 into +0.
    assert_proof("demanded-lanes", SPLIT(PADDED, OWN, "[%whole_tiles|%fewer]", BIASED), SIZES);
    assert_pinned_proof(NONE, SPLIT(PADDED, OWN, "[%whole_tiles|%fewer]", BIASED), "signed-zero",
                        SIZES);
}

static void two_loops_are_one_only_if_they_make_each_trip_once(void **state) {
    (void)state;
#define FROM(start) start " to %tiles, step %c1"
#define TO(stop) "%c0 to " stop ", step %c1"
#define SUM "%new = addf %old, %v : !f"
#define SUMS(first, second)                                                                        \
    VIEW(PADDED, OWN)                                                                              \
    PART("%early", PADDED, first, "%x", "%ns", SUM)                                                \
    PART("%real", PADDED, second, "%early", "%ns", SUM)
#define LONG "n: [8, 64], k: [0, 4]"
    assert_proof("demanded-lanes", SUMS(TO("[%whole_tiles|%fewer]"), FROM("[%whole_tiles|%fewer]")),
                 LONG);
    // A trip is left out, is made twice, or comes before the first.
    assert_proof(NONE, SUMS(TO("[%whole_tiles|%fewer]"), FROM("%whole_tiles")), LONG);
    assert_proof(NONE, SUMS(TO("%whole_tiles"), FROM("[%whole_tiles|%fewer]")), LONG);
    assert_proof(NONE, SUMS("%c1 to [%c1|%c0], step %c1", FROM("[%c1|%c0]")), LONG);
    // The first part goes past the end of the second, or takes other steps.
    assert_proof(NONE, SUMS(TO("[%c0|%k]"), "[%c0|%k] to %c1, step %c1"), "n: [64, 64], k: [0, 4]");
    assert_proof(NONE, SUMS("%c0 to %whole_tiles, step [%c1|%c8]", FROM("%whole_tiles")), LONG);
    assert_proof(NONE, SUMS(TO("%c1"), "%c1 to %tiles, step [%c1|%c8]"), LONG);
    // Read as unsigned, -1 is a long way off.
    assert_proof(NONE,
                 VIEW(PADDED, OWN) "%early = for [|unsigned] %t in (%c0 to %fewer, step %c1) : "
                                   "tile<i32> iter_values(%old = %x) -> (!f) {\n"
                                   "%new = negf %old : !f\n continue %new : !f }\n"
                                   "%start = maxi %c0, %fewer signed : tile<i32>\n" PART(
                                       "%real", PADDED, FROM("%start"), "%early", "%ns", SUM),
                 SIZES);
}

static void what_the_first_part_leaves_may_have_no_other_use(void **state) {
    (void)state;
#define AT "[%whole_tiles|%fewer]"
    assert_proof(NONE,
                 VIEW(PADDED, OWN) PART("%real", PADDED, TO(AT), "%x", "%ns", SUM)
                     PART("%late", PADDED, FROM(AT), "%real", "%ns", SUM),
                 LONG);
}

static void a_read_that_may_stray_may_move_with_its_trip(void **state) {
    (void)state;
    assert_proof("demanded-lanes",
                 SPLIT(UNPADDED, "%shifted, shape = [%n]", "[%whole_tiles|%c0]", MASKED), SIZES);
    // Only one of the parts makes this one.
#define STRAY                                                                                      \
    "%far = offset %bs, %ns : !pf, !i -> !pf\n"                                                    \
    "%stray, %u = load_ptr_tko weak %far : !pf -> !f, token\n"
    assert_proof(NONE,
                 VIEW(PADDED, OWN) PART("%early", PADDED, TO(AT), "%x", "%ns", STRAY SUM)
                     PART("%real", PADDED, FROM(AT), "%early", "%ns", SUM),
                 LONG);
    assert_proof(NONE, SPLIT(PADDED, OWN, AT, STRAY MASKED), SIZES);
    assert_proof(NONE,
                 SPLIT(PADDED, OWN, AT,
                       "%d = divi %t, %k signed : tile<i32>\n"
                       "%e = assume bounded<0, ?>, %d : tile<i32>\n" MASKED),
                 SIZES);
}

static void two_loads_of_one_trip_have_their_own_undetermined_lanes(void **state) {
    (void)state;
    assert_proof(NONE,
                 SPLIT(UNPADDED, OWN, "%whole_tiles",
                       "%w, %u = load_view_tko weak %view[%t] : " UNPADDED
                       ", tile<i32> -> !f, token\n %new = maxf %old, [%v|%w] : !f"),
                 SIZES);
}

// The block's own tile is the last with a lane that counts.
#define CAUSAL(type, source, last, step)                                                           \
    VIEW(type, source)                                                                             \
    "%own = addi %block, %c1 : tile<i32>\n %beyond = addi %tiles, %c1 : tile<i32>\n" PART(         \
        "%real", type, TO("[%own|" last "]"), "%zero_f", "%index", step)
#define MASKED_SUM "%w = select %in, %v, %zero_f : !b, !f\n %new = addf %old, %w : !f"
#define WEIGHTED_SUM                                                                               \
    "%w = select %in, %one, %zero_f : !b, !f\n %u = mulf %v, %w : !f\n %new = addf %old, %u : !f"

static void an_extra_trip_within_the_array_is_idle_if_it_is_wholly_masked(void **state) {
    (void)state;
    assert_proof("demanded-lanes", CAUSAL(UNPADDED, OWN, "%tiles", MASKED_SUM), SIZES);
    assert_proof("demanded-lanes", CAUSAL(UNPADDED, OWN, "%tiles", MASKED), SIZES);
    assert_proof("demanded-lanes", CAUSAL(PADDED, OWN, "%tiles", WEIGHTED_SUM), SIZES);
    // A tile that lies outside the view is undefined, and a view that is too long strays.
    assert_proof(NONE, CAUSAL(PADDED, OWN, "%beyond", MASKED_SUM), SIZES);
    assert_proof(NONE, CAUSAL(PADDED, "%a, shape = [%more]", "%tiles", MASKED_SUM), SIZES);
    // Zero times a NaN is no zero.
    assert_pinned_proof(NONE, CAUSAL(PADDED, OWN, "%tiles", WEIGHTED_SUM), "nan", SIZES);
    assert_proof(NONE,
                 CAUSAL(UNPADDED, OWN, "%tiles",
                        "%w = select %in, %one, %zero_f : !b, !f\n %u = mulf %v, %w : !f\n"
                        "%m = reshape %u : !f -> tile<2x4xf32>\n"
                        "%r = permute %m [1, 0] : tile<2x4xf32> -> tile<4x2xf32>\n"
                        "%s = reshape %r : tile<4x2xf32> -> !f\n %new = addf %old, %s : !f"),
                 SIZES);
}

// A load that nothing uses can be added only if it cannot stray.
static const char *unused_load_proof(const char *base, const char *shape, const char *strides) {
    struct buffer kernel = {0};
    buffer_format(&kernel,
                  "!s = tile<i32>\n!p = tile<ptr<f32>>\n!m = tensor_view<?x?xf32, strides=[?,?]>\n"
                  "!v = partition_view<tile=(2x4), !m>\n"
                  "cuda_tile.module @m { entry @k(%%x: !p, %%m: !s, %%n: !s, %%s: !s, %%t: !s) {\n"
                  "%%c0 = constant <i32: 0> : !s\n %%next = offset %%x, %%t : !p, !s -> !p\n"
                  "%%tensor = make_tensor_view %s, shape = [%s], strides = [%s] : !s -> !m\n"
                  "%%view = make_partition_view %%tensor : !v\n"
                  "[//|] %%v, %%read = load_view_tko weak %%view[%%c0, %%c0] : !v, !s -> "
                  "tile<2x4xf32>, token\n return } }",
                  base, shape, strides);
    const char *proof = pair_proof(
        kernel.data,
        "reference: copy\nparams: {m: 2, n: 3, s: 3, t: 1}\ngrid: [1]\ninputs: [{name: plain}]\n"
        "args: [{name: x, type: f32, shape: [m, n], strides: [s, t]}, {name: m, type: i32}, "
        "{name: n, type: i32}, {name: s, type: i32}, {name: t, type: i32}]\n"
        "domain: {m: [2, 9], n: [1, 9], s: [1, 99], t: [0, 99]}");
    buffer_free(&kernel);
    return proof;
}

static void a_view_keeps_a_load_in_bounds_only_with_its_buffers_own_layout(void **state) {
    (void)state;
    assert_string_equal(unused_load_proof("%x", "%m, %n", "%s, %t"), "ranges");
    // The view is too long, but its first tile ends within the buffer.
    assert_string_equal(unused_load_proof("%x", "%s, %n", "%s, %t"), "ranges");
    assert_string_equal(unused_load_proof("%x", "%m, %s", "%s, %t"), NONE);
    assert_string_equal(unused_load_proof("%next", "%m, %n", "%s, %t"), NONE);
    assert_string_equal(unused_load_proof("%x", "%n, %m", "%s, %t"), NONE);
    assert_string_equal(unused_load_proof("%x", "%m, %n", "%t, %s"), NONE);
    assert_string_equal(unused_load_proof("%x", "%m, %n", "%n, %t"), NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trip_may_take_a_mask_that_is_true_in_every_lane),
        cmocka_unit_test(a_trip_moves_only_between_parts_that_do_the_same),
        cmocka_unit_test(two_loops_are_one_only_if_they_make_each_trip_once),
        cmocka_unit_test(what_the_first_part_leaves_may_have_no_other_use),
        cmocka_unit_test(a_read_that_may_stray_may_move_with_its_trip),
        cmocka_unit_test(two_loads_of_one_trip_have_their_own_undetermined_lanes),
        cmocka_unit_test(an_extra_trip_within_the_array_is_idle_if_it_is_wholly_masked),
        cmocka_unit_test(a_view_keeps_a_load_in_bounds_only_with_its_buffers_own_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
