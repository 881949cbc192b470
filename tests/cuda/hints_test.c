// What a schema gets that a mutant alone does not: more warps, and zeros in undetermined lanes.
#include "base/heap.h"
#include "exec/gpu/instrument/instrument.h"
#include "ir/verify.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"
#include "text/printer.h"

#include <stdlib.h>

#define TILE(lanes) "%tile = iota : tile<" #lanes "xi32>\n"
#define WARPS(count) "num_worker_warps_per_cta = " #count "}"

static const struct instrument_target hopper = {"sm_90", 5};

// Whether the kernel's text holds `part` once it is instrumented.
static bool is_given(const char *part, enum instrument_level level, struct instrument_target target,
                     const char *hints, const char *body) {
    struct ir_context *context = ir_context_create();
    char *source = heap_format(
        "cuda_tile.module @m {\nentry @k(%%p: tile<ptr<i32>>) %s {\n%sreturn\n}\n}\n", hints, body);
    struct ir_module *module = kernel_parse(context, source);
    struct error error = {0};
    assert_ok(instrument_module(module, level, target, &error) && ir_verify(module, &error),
              &error);
    struct buffer text = {0};
    text_print(module, &(struct text_style){0}, &text);
    bool holds = memmem(text.data, text.size, part, strlen(part));
    buffer_free(&text);
    ir_module_destroy(module);
    ir_context_destroy(context);
    free(source);
    return holds;
}

static void a_quick_schema_has_a_thread_for_each_lane_as_far_as_tileiras_allows(void **state) {
    (void)state;
    struct instrument_target older = {"sm_90", 4};
    assert_true(is_given(WARPS(16), INSTRUMENT_QUICK_SCHEMA, hopper, "", TILE(512)));
    assert_true(is_given(WARPS(32), INSTRUMENT_QUICK_SCHEMA, hopper, "", TILE(4096)));
    assert_true(is_given(WARPS(8), INSTRUMENT_QUICK_SCHEMA, older, "", TILE(4096)));
    assert_false(is_given("warps", INSTRUMENT_QUICK_SCHEMA, hopper, "", TILE(128)));
    assert_false(is_given("warps", INSTRUMENT_SCHEMA, hopper, "", TILE(4096)));
    assert_false(is_given("warps", INSTRUMENT_FULLY, hopper, "", TILE(4096)));
}

static void of_the_authors_hints_only_the_cluster_stays(void **state) {
    (void)state;
    const char *hints = "optimization_hints=<sm_90 = {num_cta_in_cga = 2, occupancy = 4}>";
    assert_true(is_given("num_cta_in_cga = 2", INSTRUMENT_QUICK_SCHEMA, hopper, hints, TILE(512)));
    assert_false(is_given("occupancy", INSTRUMENT_QUICK_SCHEMA, hopper, hints, TILE(512)));
}

static void blocks_that_may_wait_for_each_other_get_no_more_warps(void **state) {
    (void)state;
    const char *spins = TILE(512) "loop {\n%v, %t = load_ptr_tko acquire device %p\n"
                                  ": tile<ptr<i32>> -> tile<i32>, token\ncontinue\n}\n";
    assert_false(is_given("warps", INSTRUMENT_QUICK_SCHEMA, hopper, "", spins));
}

static void only_a_schema_has_zeros_in_undetermined_lanes(void **state) {
    (void)state;
    const char *view = "%i = constant <i32: 0> : tile<i32>\n"
                       "%t = make_tensor_view %p, shape = [5], strides = [1]\n"
                       ": tensor_view<5xi32, strides=[1]>\n"
                       "%v = make_partition_view %t\n"
                       ": partition_view<tile=(8), tensor_view<5xi32, strides=[1]>>\n"
                       "%x, %k = load_view_tko weak %v[%i]\n"
                       ": partition_view<tile=(8), tensor_view<5xi32, strides=[1]>>, tile<i32>\n"
                       "-> tile<8xi32>, token\n";
    const char *masked = "%m = constant <i1: 0> : tile<i1>\n%x, %k = load_ptr_tko weak %p, %m\n"
                         ": tile<ptr<i32>>, tile<i1> -> tile<i32>, token\n";
    assert_true(is_given("padding_value = zero", INSTRUMENT_SCHEMA, hopper, "", view));
    assert_false(is_given("padding_value", INSTRUMENT_FULLY, hopper, "", view));
    assert_true(is_given("tile<i1>, tile<i32> ->", INSTRUMENT_SCHEMA, hopper, "", masked));
    assert_false(is_given("tile<i1>, tile<i32> ->", INSTRUMENT_FULLY, hopper, "", masked));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_schema_has_a_thread_for_each_lane_as_far_as_tileiras_allows),
        cmocka_unit_test(of_the_authors_hints_only_the_cluster_stays),
        cmocka_unit_test(blocks_that_may_wait_for_each_other_get_no_more_warps),
        cmocka_unit_test(only_a_schema_has_zeros_in_undetermined_lanes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
