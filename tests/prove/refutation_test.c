// Variants that some legal input tells from the original, each beside the nearest that none does.
#include "case/yaml/load.h"
#include "prove/prove.h"
#include "tests/prove/pair.h"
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

static void a_difference_at_the_last_point_is_found(void **state) {
    (void)state;
    const char *body = "%square = muli %ks, %ks : !i\n %whole = addi %zero_i, [%square|%ks] : !i";
    assert_string_not_equal(pair_template_proof(body, "domain: {k: [0, 1]}"), NONE);
    assert_proof(NONE, body, "k: [0, 2]");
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
    prover_destroy(prover);
    case_destroy(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signed_division_rounds_towards_zero),
        cmocka_unit_test(a_shift_by_the_full_width_is_undefined),
        cmocka_unit_test(the_least_integer_has_no_absolute_value),
        cmocka_unit_test(a_range_from_zero_holds_a_negative_zero),
        cmocka_unit_test(a_buffer_with_no_range_may_overflow_a_product),
        cmocka_unit_test(an_op_that_flushes_is_not_idle),
        cmocka_unit_test(a_nan_made_from_legal_values_tells_the_orderings_apart),
        cmocka_unit_test(only_a_remainder_of_zero_makes_a_multiple),
        cmocka_unit_test(a_store_must_keep_its_mask_and_an_atomic_its_scope),
        cmocka_unit_test(a_stray_read_counts_even_if_nothing_uses_it),
        cmocka_unit_test(loops_with_the_same_trip_must_start_alike),
        cmocka_unit_test(a_difference_at_the_last_point_is_found),
        cmocka_unit_test(a_range_holds_only_until_a_launch_writes_the_buffer),
        cmocka_unit_test(a_range_does_not_hold_under_another_buffers_data),
        cmocka_unit_test(the_sign_of_a_zero_matters_to_a_later_launch),
        cmocka_unit_test(a_counter_takes_every_value_below_the_number_of_repeats),
        cmocka_unit_test(changes_to_different_axes_are_not_duplicates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
