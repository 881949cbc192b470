// Variants that some legal input tells from the original, each beside the nearest that none does.
#include "case/yaml/load.h"
#include "prove/prove.h"
#include "tests/prove/pair.h"
#include "tests/prove/template.h"
#include "tests/support/unit.h"

static void signed_division_rounds_towards_zero(void **state) {
    (void)state;
    const char *body = "%two = constant <i32: 2> : !i\n"
                       "%whole = divi %p, %two signed [|rounding<negative_inf>] : !i";
    assert_proof("ranges", body, SIZES ", i: [0, 9]");
    assert_proof(NONE, body, SIZES ", i: [-1, 9]");
}

static void a_shift_by_the_full_width_is_undefined(void **state) {
    (void)state;
    const char *body = "%gone = shli %zero_i, %q : !i\n %whole = addi %p, [%zero_i|%gone] : !i";
    assert_proof("ranges", body, SIZES ", j: [0, 31]");
    assert_proof(NONE, body, SIZES ", j: [0, 32]");
}

static void the_least_integer_has_no_absolute_value(void **state) {
    (void)state;
    const char *body = "%size = absi %p : !i\n %whole = maxi %size, %lane [signed|unsigned] : !i";
    assert_proof("ranges", body, SIZES ", i: [-2147483647, 0]");
    assert_proof(NONE, body, SIZES);
}

// 65536 * 65536 wraps to 0, so the product may be below its factor.
static void a_product_that_wraps_keeps_no_lower_bound(void **state) {
    (void)state;
    const char *body = "%all = muli %p, %q : !i\n %most = maxi %all, %p signed : !i\n"
                       "%whole = addi [%all|%most], %zero_i : !i";
    assert_proof("demanded-lanes", body, SIZES ", i: [1, 40000], j: [1, 40000]");
    assert_proof(NONE, body, SIZES ", i: [1, 1000000], j: [1, 1000000]");
}

static void a_range_from_zero_holds_a_negative_zero(void **state) {
    (void)state;
    const char *sum = "%sum = addf %x, %zero_f : !f\n %real = negf [%sum|%x] : !f";
    assert_proof("canonical-form", sum, SIZES);
    assert_pinned_proof(NONE, sum, "signed-zero", SIZES ", a: [0, 9]");
    const char *size = "%size = absf %x : !f\n %real = divf %y, [%size|%x] : !f";
    assert_proof("ranges", size, SIZES ", a: [1, 9]");
    assert_proof(NONE, size, SIZES ", a: [0, 9]");
}

static void a_buffer_with_no_range_may_overflow_a_product(void **state) {
    (void)state;
    const char *body = "%big = mulf %x, %y : !f\n %none = subf %big, %big : !f\n"
                       "%real = negf [%none|%zero_f] : !f";
    assert_proof("ranges", body, SIZES ", a: [-9, 9], b: [-9, 9]");
    assert_proof(NONE, body, SIZES ", a: [-9, 9]");
}

static void an_op_that_flushes_is_not_idle(void **state) {
    (void)state;
#define TIMES_ONE(flag)                                                                            \
    "%one = constant <f32: 1.0> : !f\n %same = mulf %x, %one " flag " : !f\n"                      \
    "%real = negf [%same|%x] : !f"
    assert_proof("canonical-form", TIMES_ONE(""), SIZES);
    assert_proof(NONE, TIMES_ONE("flush_to_zero"), SIZES);
}

static void a_nan_made_from_legal_values_tells_the_orderings_apart(void **state) {
    (void)state;
    const char *body = "%root = sqrt %x : !f\n"
                       "%less = cmpf less_than [ordered|unordered] %root, %y : !f -> !b\n"
                       "%whole = select %less, %p, %q : !b, !i";
    assert_proof("ranges", body, SIZES ", a: [0, 9]");
    assert_proof(NONE, body, SIZES ", a: [-1, 9]");
}

static void only_a_remainder_of_zero_makes_a_multiple(void **state) {
    (void)state;
    const char *body = "%two = constant <i32: 2> : !i\n %odd = remi %ks, %two signed : !i\n"
                       "%whole = addi %p, [%odd|%zero_i] : !i";
    assert_proof("ranges", body, SIZES ", require: ['k % 2 == 0']");
    assert_proof(NONE, body, SIZES ", require: ['k % 2 == 1']");
}

static void a_store_must_keep_its_mask_and_an_atomic_its_scope(void **state) {
    (void)state;
    assert_proof(NONE,
                 "%some = cmpi less_than %index, %ks, signed : !i -> !b\n"
                 "%both = andi %some, %live : !b\n"
                 "%t = store_ptr_tko weak %reals_at, %x, [%live|%both] : !pf, !f, !b -> token",
                 SIZES);
    assert_proof(NONE,
                 "%old, %t = atomic_rmw_tko relaxed [device|tl_blk] %wholes_at, add, %p, %live"
                 " : !pi, !i, !b -> !i, token",
                 SIZES);
}

static void a_stray_read_counts_even_if_nothing_uses_it(void **state) {
    (void)state;
    const char *body = "%all = constant <i1: 1> : !b\n"
                       "%v, %t = load_ptr_tko weak %a_at, [%live|%all] : !pf, !b -> !f, token";
    assert_proof("ranges", body, SIZES ", require: ['n % 8 == 0']");
    assert_proof(NONE, body, SIZES);
}

static void loops_with_the_same_trip_must_start_alike(void **state) {
    (void)state;
#define SQUARED(start)                                                                             \
    "%sum = addf " start " : !f\n"                                                                 \
    "%real = for %at in (%c0 to %k, step %c1) : tile<i32> iter_values(%now = %sum) -> (!f) {\n"    \
    "%next = mulf %now, %now : !f\n continue %next : !f }"
    assert_proof("canonical-form", SQUARED("[%x, %y|%y, %x]"), SIZES);
    assert_proof(NONE, SQUARED("%x, [%y|%x]"), SIZES);
}

#define COMBINER(op)                                                                               \
    "(%u: tile<f32>, %v: tile<f32>) {\n%w = " op " %u, %v : tile<f32>\nyield %w : tile<f32>\n}\n"

static void a_lane_that_meets_no_combiner_keeps_its_bits(void **state) {
    (void)state;
#define MAYBE_NANS                                                                                 \
    "%raw = bitcast %p : !i -> !f\n %one = constant <f32: 1.0> : !f\n"                             \
    "%quiet = mulf %raw, %one : !f\n"
#define SCANNED                                                                                    \
    MAYBE_NANS "%r = scan [%raw|%quiet] dim=0 reverse=false identities=[0.0 : f32] : !f -> "       \
               "!f\n" COMBINER("addf")
    assert_proof(NONE, SCANNED "%whole = bitcast %r : !f -> !i", SIZES);
    assert_string_not_equal(pair_template_proof(SCANNED "%real = negf %r : !f", ""), NONE);
#define ALONE(lanes, op)                                                                           \
    MAYBE_NANS "%m = reshape " lanes " : !f -> tile<8x1xf32>\n"                                    \
               "%r = reduce %m dim=1 identities=[0.0 : f32] : tile<8x1xf32> -> !f\n" COMBINER(     \
                   op) "%whole = bitcast %r : !f -> !i"
    assert_proof(NONE, ALONE("[%raw|%quiet]", "addf"), SIZES);
}

static void a_backend_may_mix_the_identity_in(void **state) {
    (void)state;
#define SCAN_OF(type, identities, op)                                                              \
    "%m = reshape %x : !f -> " type "\n %s = scan %m dim=1 reverse=false " identities " : " type   \
    " -> " type                                                                                    \
    COMBINER(op) "%real = reshape %s : " type " -> !f"
#define ZERO_OR_100 "[identities=[0.0|identities=[100.0] : f32]" // a choice holds no ]
    assert_proof(NONE, SCAN_OF("tile<1x8xf32>", ZERO_OR_100, "addf"), SIZES);
    assert_proof(NONE, SCAN_OF("tile<8x1xf32>", ZERO_OR_100, "addf"), SIZES);
    assert_proof(NONE, SCAN_OF("tile<8x1xf32>", "identities=[0.0 : f32]", "[addf|mulf]"), SIZES);
    // Of NaNs alone, a maximum that ignores them is a NaN or minus infinity.
#define TOP_IS_NEGATIVE(flag)                                                                      \
    "%root = sqrt %x : !f\n %m = reshape %root : !f -> tile<8x1xf32>\n"                            \
    "%wide = broadcast %m : tile<8x1xf32> -> tile<8x1024xf32>\n"                                   \
    "%top = reduce %wide dim=1 identities=[0xFF800000 : f32] : tile<8x1024xf32> -> !f\n"           \
    "(%u: tile<f32>, %v: tile<f32>) {\n%w = maxf %u, %v " flag " : tile<f32>\n"                    \
    "yield %w : tile<f32>\n}\n %limit = constant <f32: -1.0> : !f\n"                               \
    "%less = cmpf less_than ordered %top, %limit : !f -> !b\n"                                     \
    "%whole = select %less, [%p|%ks], %q : !b, !i"
    assert_proof(NONE, TOP_IS_NEGATIVE(""), SIZES ", a: [-1, 9]");
    assert_proof("ranges", TOP_IS_NEGATIVE(""), SIZES ", a: [0, 9]");
    assert_proof("canonical-form", TOP_IS_NEGATIVE("propagate_nan"), SIZES ", a: [-1, 9]");
}

static void the_maximum_of_nans_is_a_nan(void **state) {
    (void)state;
    const char *body =
        "%root = sqrt %x : !f\n"
        "%top = scan %root dim=0 reverse=false identities=[0xFF800000 : f32]"
        " : !f -> !f\n" COMBINER(
            "maxf") "%less = cmpf less_than [ordered|unordered] %top, %y : !f -> !b\n"
                    "%whole = select %less, %p, %q : !b, !i";
    assert_proof("ranges", body, SIZES ", a: [0, 9], b: [0, 9]");
    assert_proof(NONE, body, SIZES ", a: [-1, 9], b: [0, 9]");
}

static void a_block_id_reaches_the_limit_of_its_axis(void **state) {
    (void)state;
#define CLAMPED(id, most)                                                                          \
    "cuda_tile.module @m { entry @k(%out: tile<ptr<i32>>) {\n"                                     \
    "%x, %y, %z = get_tile_block_id : tile<i32>\n"                                                 \
    "%most = constant <i32: " most "> : tile<i32>\n"                                               \
    "%held = mini " id ", %most signed : tile<i32>\n"                                              \
    "%t = store_ptr_tko weak %out, [%held|" id "] : tile<ptr<i32>>, tile<i32> -> token\n"          \
    "return } }"
    const char *yaml = "version: 1\nkernel: kernel.mlir\nparams: {m: 1, n: 1}\ngrid: [m, n]\n"
                       "args: [{name: out, type: i32, shape: [1], role: out}]\n"
                       "domain: {m: [1, 70000], n: [1, 70000]}\n"
                       "inputs: [{name: a, expect: {out: {constant: 0}}}]\n";
    assert_string_equal(pair_proof(CLAMPED("%y", "65534"), yaml), "canonical-form");
    assert_string_equal(pair_proof(CLAMPED("%y", "65533"), yaml), NONE);
    assert_string_equal(pair_proof(CLAMPED("%x", "65534"), yaml), NONE);
}

static void a_difference_at_the_last_point_is_found(void **state) {
    (void)state;
    const char *body = "%square = muli %ks, %ks : !i\n %whole = addi %zero_i, [%square|%ks] : !i";
    assert_string_not_equal(pair_template_proof(body, "domain: {k: [0, 1]}"), NONE);
    assert_proof(NONE, body, "k: [0, 2]");
}

// With `fast_acc` the interpreter cuts an accumulator of 1.1 to 1.0999756, whatever it adds.
static void a_fast_product_of_zeros_still_cuts_its_accumulator(void **state) {
    (void)state;
#define EXTRA_TRIP(flag)                                                                           \
    "%start = reshape %x : !f -> tile<2x4xf32>\n %more = addi %k, %c1 : tile<i32>\n"               \
    "%sum = for %at in (%c0 to [%k|%more], step %c1) : tile<i32> iter_values(%now = %start)"       \
    " -> (tile<2x4xf32>) {\n"                                                                      \
    "%in = cmpi less_than %at, %k, signed : tile<i32> -> tile<i1>\n"                               \
    "%one = itof %in unsigned : tile<i1> -> tile<f32>\n"                                           \
    "%byte = ftof %one : tile<f32> -> tile<f8E4M3FN>\n"                                            \
    "%cell = reshape %byte : tile<f8E4M3FN> -> tile<1x1xf8E4M3FN>\n"                               \
    "%l = broadcast %cell : tile<1x1xf8E4M3FN> -> tile<2x4xf8E4M3FN>\n"                            \
    "%r = broadcast %cell : tile<1x1xf8E4M3FN> -> tile<4x4xf8E4M3FN>\n"                            \
    "%next = mmaf %l, %r, %now " flag " : tile<2x4xf8E4M3FN>, tile<4x4xf8E4M3FN>, tile<2x4xf32>\n" \
    "continue %next : tile<2x4xf32> }\n %real = reshape %sum : tile<2x4xf32> -> !f"
    assert_proof("demanded-lanes", EXTRA_TRIP(""), SIZES ", a: [1, 2]");
    assert_proof(NONE, EXTRA_TRIP("fast_acc"), SIZES ", a: [1, 2]");
}

// 448 * 2^127 overflows, and infinity times zero is NaN.
static void a_scale_that_may_overflow_belongs_to_its_factor(void **state) {
    (void)state;
    assert_proof("canonical-form", TEMPLATE_SCALED("[1.0|2.0]", "[2.0|1.0]"), SIZES);
    assert_proof(NONE, TEMPLATE_SCALED("[1.0|0xFE]", "[0xFE|1.0]"), SIZES);
}

static void an_atomic_sum_flushes_through_pointers_and_not_through_a_view(void **state) {
    (void)state;
#define EIGHT "tensor_view<8xf32, strides=[1]>"
#define PLACES                                                                                     \
    "%t = make_tensor_view %reals, shape = [8], strides = [1] : " EIGHT "\n"                       \
    "%v = make_partition_view %t : partition_view<tile=(8), " EIGHT ">\n"                          \
    "%to = offset %realss, %lane : !pf, !i -> !pf\n"
#define VIEW_TYPES " : !f, partition_view<tile=(8), " EIGHT ">, tile<i32> -> token"
    assert_proof("canonical-form",
                 PLACES "%done = [store_ptr_tko weak %to, %x : !pf, !f -> token //|]store_view_tko "
                        "weak %x, %v[%c0]" VIEW_TYPES,
                 SIZES);
    assert_proof(NONE,
                 PLACES
                 "[%old:2 = atomic_rmw_tko relaxed device %to, addf, %x : !pf, !f -> !f, token "
                 "//|]%done = atomic_red_view_tko relaxed device %v[%c0], addf, %x" VIEW_TYPES,
                 SIZES);
}

static void the_arguments_of_nested_combiners_are_not_the_same(void **state) {
    (void)state;
    assert_proof(NONE,
                 "%r = reduce %p dim=0 identities=[0 : i32] : !i -> tile<i32>\n"
                 "(%u: tile<i32>, %v: tile<i32>) {\n"
                 "%inner = reduce %q dim=0 identities=[0 : i32] : !i -> tile<i32>\n"
                 "(%s: tile<i32>, %t: tile<i32>) { %d = subi [%s|%u], %t : tile<i32>\n"
                 "yield %d : tile<i32> }\n yield %inner : tile<i32> }\n"
                 "%shown = print_tko \"%d\", %r : tile<i32> -> token",
                 SIZES);
}

// Rounded down, a product of -1.0e-200 and 1.0e-200 is the negative number nearest to zero.
static void a_product_that_underflows_a_double_may_still_be_negative(void **state) {
    (void)state;
#define TINY_PRODUCT(low)                                                                          \
    "%tiny = constant <f64: 1.0e-200> : tile<8xf64>\n %low = constant <f64: " low                  \
    "> : tile<8xf64>\n"                                                                            \
    "%odd = trunci %p : !i -> !b\n %either = select %odd, %low, %tiny : !b, tile<8xf64>\n"         \
    "%m = mulf %either, %tiny rounding<negative_inf> : tile<8xf64>\n"                              \
    "%none = constant <f64: 0.0> : tile<8xf64>\n"                                                  \
    "%below = cmpf less_than ordered %m, %none : tile<8xf64> -> !b\n"                              \
    "%whole = select %below, [%p|%q], %q : !b, !i"
    assert_proof("canonical-form", TINY_PRODUCT("1.0e-201"), SIZES);
    assert_proof(NONE, TINY_PRODUCT("-1.0e-200"), SIZES);
}

// In glibc pow(x, 0) is NaN for a signalling NaN, and 1 once a product has made it quiet.
static void a_power_tells_a_signalling_nan_from_a_quiet_one(void **state) {
    (void)state;
#define POWER_OF(base)                                                                             \
    "%wide = exti %p signed : !i -> tile<8xi64>\n %bits = muli %wide, %wide : tile<8xi64>\n"       \
    "%d = " base " -> tile<8xf64>\n"                                                               \
    "%one = constant <f64: 1.0> : tile<8xf64>\n %same = mulf %d, %one : tile<8xf64>\n"             \
    "%e = ftof %y : !f -> tile<8xf64>\n %power = fpowf [%d|%same], %e : tile<8xf64>\n"             \
    "%real = ftof %power : tile<8xf64> -> !f"
    assert_proof("canonical-form", POWER_OF("itof %bits signed : tile<8xi64>"), SIZES);
    assert_proof(NONE, POWER_OF("bitcast %bits : tile<8xi64>"), SIZES);
}

// `copy` is the entry under test, and `spoil` writes -1 to its first argument.
#define SEQUENCE(body)                                                                             \
    "!p = tile<ptr<f32>>\n!f = tile<f32>\ncuda_tile.module @m {\n"                                 \
    "entry @spoil(%to: !p) { %v = constant <f32: -1.0> : !f\n"                                     \
    "%t = store_ptr_tko weak %to, %v : !p, !f -> token\n return }\n"                               \
    "entry @invert(%from: !p, %to: !p) { %one = constant <f32: 1.0> : !f\n"                        \
    "%x, %r = load_ptr_tko weak %from : !p -> !f, token\n %v = divf %one, %x : !f\n"               \
    "%t = store_ptr_tko weak %to, %v : !p, !f -> token\n return }\n"                               \
    "entry @copy(%from: !p, %to: !p, %k: tile<i32>) {\n"                                           \
    "%x, %r = load_ptr_tko weak %from : !p -> !f, token\n" body                                    \
    "\n%t = store_ptr_tko weak %to, %v : !p, !f -> token\n return } }"
#define ABSOLUTE SEQUENCE("%size = absf %x : !f\n %v = negf [%size|%x] : !f")
#define COPY "{entry: copy, args: [x, out, 0], grid: [1]}"
#define SPOIL "{entry: spoil, args: [x], grid: [1]}"

static bool is_proved(const char *kernel, const char *more_args, const char *launches) {
    struct buffer yaml = {0};
    buffer_format(&yaml,
                  "reference: {python: 'unused.py:unused'}\nparams: {steps: 1}\n"
                  "args: [{name: x, type: f32, shape: [1], role: inout},\n"
                  "  {name: out, type: f32, shape: [1], role: out}, %s]\n"
                  "launches: [%s]\ndomain: {x: [1, 9], steps: [1, 2]}\ninputs: [{name: a}]",
                  more_args, launches);
    const char *name = pair_proof(kernel, yaml.data);
    buffer_free(&yaml);
    return strcmp(name, NONE) != 0;
}

static void a_range_holds_only_until_a_launch_writes_the_buffer(void **state) {
    (void)state;
    assert_true(is_proved(ABSOLUTE, "", COPY ", " SPOIL));
    assert_false(is_proved(ABSOLUTE, "", SPOIL ", " COPY));
    assert_false(is_proved(ABSOLUTE, "", "{repeat: steps, launches: [" COPY ", " SPOIL "]}"));
}

static void a_range_does_not_hold_under_another_buffers_data(void **state) {
    (void)state;
    assert_true(is_proved(ABSOLUTE, "{name: y, type: f32, shape: [1]}", COPY));
    assert_false(is_proved(ABSOLUTE, "{name: y, type: f32, shape: [1], alias: x}", COPY));
}

static void the_sign_of_a_zero_matters_to_a_later_launch(void **state) {
    (void)state;
    const char *kernel = SEQUENCE("%v = constant <f32: [0.0|-0.0]> : !f");
    const char *scratch = "{name: tmp, type: f32, shape: [1], role: scratch}";
    assert_true(is_proved(kernel, scratch, COPY));
    assert_false(is_proved(kernel, scratch,
                           "{entry: copy, args: [x, tmp, 0], grid: [1]},"
                           "{entry: invert, args: [tmp, out], grid: [1]}"));
}

static void a_counter_takes_every_value_below_the_number_of_repeats(void **state) {
    (void)state;
#define COUNTED(times)                                                                             \
    "{repeat: " times ", counter: t, launches: [{entry: copy, args: [x, out, t], grid: [1]}]}"
    const char *kernel = SEQUENCE("%zero = constant <i32: 0> : tile<i32>\n"
                                  "%v = itof [%k|%zero] signed : tile<i32> -> !f");
    assert_true(is_proved(kernel, "", COUNTED("1")));
    assert_false(is_proved(kernel, "", COUNTED("steps")));
}

static void changes_to_different_axes_are_not_duplicates(void **state) {
    (void)state;
    struct case_file *file = pair_load_template("%real = negf %x : !f", "");
    struct prover *prover = prover_create(&file->subject);
    struct variant first = {.edit = {.change = PLAN_AXIS_SHORT, .axis = 0}};
    struct variant second = {.edit = {.change = PLAN_AXIS_SHORT, .axis = 1}};
    assert_false(
        hash_equal(prover_fingerprint(prover, &first), prover_fingerprint(prover, &second)));
    first.module = second.module = file->subject.modules.items[0];
    assert_false(
        hash_equal(prover_fingerprint(prover, &first), prover_fingerprint(prover, &second)));
    prover_destroy(prover);
    case_destroy(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signed_division_rounds_towards_zero),
        cmocka_unit_test(a_shift_by_the_full_width_is_undefined),
        cmocka_unit_test(the_least_integer_has_no_absolute_value),
        cmocka_unit_test(a_product_that_wraps_keeps_no_lower_bound),
        cmocka_unit_test(a_range_from_zero_holds_a_negative_zero),
        cmocka_unit_test(a_buffer_with_no_range_may_overflow_a_product),
        cmocka_unit_test(an_op_that_flushes_is_not_idle),
        cmocka_unit_test(a_nan_made_from_legal_values_tells_the_orderings_apart),
        cmocka_unit_test(only_a_remainder_of_zero_makes_a_multiple),
        cmocka_unit_test(a_store_must_keep_its_mask_and_an_atomic_its_scope),
        cmocka_unit_test(a_stray_read_counts_even_if_nothing_uses_it),
        cmocka_unit_test(loops_with_the_same_trip_must_start_alike),
        cmocka_unit_test(a_lane_that_meets_no_combiner_keeps_its_bits),
        cmocka_unit_test(a_backend_may_mix_the_identity_in),
        cmocka_unit_test(the_maximum_of_nans_is_a_nan),
        cmocka_unit_test(a_block_id_reaches_the_limit_of_its_axis),
        cmocka_unit_test(a_difference_at_the_last_point_is_found),
        cmocka_unit_test(a_fast_product_of_zeros_still_cuts_its_accumulator),
        cmocka_unit_test(a_scale_that_may_overflow_belongs_to_its_factor),
        cmocka_unit_test(an_atomic_sum_flushes_through_pointers_and_not_through_a_view),
        cmocka_unit_test(the_arguments_of_nested_combiners_are_not_the_same),
        cmocka_unit_test(a_product_that_underflows_a_double_may_still_be_negative),
        cmocka_unit_test(a_power_tells_a_signalling_nan_from_a_quiet_one),
        cmocka_unit_test(a_range_holds_only_until_a_launch_writes_the_buffer),
        cmocka_unit_test(a_range_does_not_hold_under_another_buffers_data),
        cmocka_unit_test(the_sign_of_a_zero_matters_to_a_later_launch),
        cmocka_unit_test(a_counter_takes_every_value_below_the_number_of_repeats),
        cmocka_unit_test(changes_to_different_axes_are_not_duplicates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
