// Branches, loops, fuel, waiting, plans, probes and limits.
#include "base/clock.h"
#include "tests/cpu/rig.h"

#include "tests/support/kernel.h"

#define FOREVER "loop iter_values(%i = %c0) : !s { %j = addi %i, %c1 : !s continue %j : !s }"

// Block b waits until m[b + 1] is set, unless it is the last, and then sets m[b].
#define WAIT_FOR_NEXT(carried, again)                                                              \
    "%nx, %ny, %nz = get_num_tile_blocks : !s %next = addi %bx, %c1 : !s\n"                        \
    "%last = cmpi equal %next, %nx, signed : !s -> !b\n"                                           \
    "%mine = offset %m, %bx : !q, !s -> !q %its = offset %m, %next : !q, !s -> !q\n"               \
    "loop " carried " { if %last { break }\n"                                                      \
    "%v, %u = load_ptr_tko acquire device %its : !q -> !s, token\n"                                \
    "%set = trunci %v : !s -> !b if %set { break }\n" again " }\n"                                 \
    "store_ptr_tko release device %mine, %c1 : !q, !s -> token"

#define COUNT_LAUNCHES                                                                             \
    "%g = get_global @count : !q\n"                                                                \
    "%old, %u = atomic_rmw_tko relaxed device %g, add, %c1 : !q, !s -> !s, token\n"                \
    "%was, %w = atomic_rmw_tko relaxed device %m, add, %c1 : !q, !s -> !s, token\n"                \
    "print_tko \"%d:%d \", %old, %was : !s, !s -> token"

static void assert_launches_print(struct plan_edit edit, const char *want) {
    struct rig rig;
    rig_run(&rig,
            SETUP(COUNT_LAUNCHES, .globals = "global @count <i32: [5]> : tile<1xi32>",
                  .launch = "launches: [{grid: [1]}, {grid: [1]}, {grid: [1]}]", .edit = edit));
    rig_assert_clean(&rig);
    assert_string_equal(rig.after.printed, want);
    rig_free(&rig);
}

static struct cpu_probe probe_of(const char *body, enum ir_opcode opcode) {
    struct rig rig;
    rig_run(&rig, SETUP(body, .launch = "grid: [2]", .probes = true));
    struct cpu_probe probe =
        rig.probes[ir_origin(kernel_find(rig.file->subject.modules.items[0], opcode))];
    rig_free(&rig);
    return probe;
}

static void carried_values_change_all_at_once(void **state) {
    (void)state;
    assert_prints("%ten = constant <i32: 10> : !s\n"
                  "%r:2 = for %i in (%c0 to %ten, step %c1) : !s\n"
                  "iter_values(%a = %c0, %b = %c1) -> (!s, !s) {\n"
                  "%sum = addi %a, %b : !s continue %b, %sum : !s, !s }\n"
                  "%s:2 = for %i in (%c0 to %c3, step %c1) : !s\n"
                  "iter_values(%a = %c0, %b = %c1) -> (!s, !s) { continue %b, %a : !s, !s }\n"
                  "print_tko \"%d %d %d\", %r#0, %s#0, %s#1 : !s, !s, !s -> token\n",
                  "55 1 0");
}

static void a_value_from_outside_a_loop_lasts_through_every_trip(void **state) {
    (void)state;
    assert_prints("%base = addi %bx, %c3 : !s\n"
                  "for %i in (%c0 to %c2, step %c1) : !s {\n"
                  "for %j in (%c0 to %c2, step %c1) : !s {\n"
                  "%a = addi %base, %j : !s %b = muli %a, %a : !s %c = addi %b, %i : !s\n"
                  "%d = addi %c, %c : !s print_tko \"%d \", %d : !s -> token } }\n",
                  "18 32 20 34 ");
}

static void a_range_heeds_signedness_and_never_wraps(void **state) {
    (void)state;
    assert_prints(
        "%lo = constant <i8: 100> : tile<i8> %hi = constant <i8: 127> : tile<i8>\n"
        "%far = constant <i8: -100> : tile<i8> %by20 = constant <i8: 20> : tile<i8>\n"
        "for %i in (%lo to %hi, step %by20) : tile<i8> {\n"
        "print_tko \"%d \", %i : tile<i8> -> token }\n"
        "for %i in (%lo to %far, step %by20) : tile<i8> { print_tko \"never\" -> token }\n"
        "for unsigned %i in (%lo to %far, step %by20) : tile<i8> {\n"
        "print_tko \"%hhu \", %i : tile<i8> -> token }\n",
        "100 120 100 120 140 ");
}

static void break_and_return_leave_from_inside_a_branch(void **state) {
    (void)state;
    assert_prints("%r = loop iter_values(%i = %c0) : !s -> !s {\n"
                  "%done = cmpi equal %i, %c3, signed : !s -> !b\n"
                  "if %done { %twice = addi %i, %i : !s break %twice : !s }\n"
                  "%j = addi %i, %c1 : !s continue %j : !s }\n"
                  "print_tko \"%d\", %r : !s -> token\n"
                  "if %yes { return }\n"
                  "print_tko \"never\" -> token\n",
                  "6");
}

static void blocks_run_with_x_fastest(void **state) {
    (void)state;
    struct rig rig;
    rig_run(&rig, SETUP("print_tko \"%d%d%d \", %bx, %by, %bz : !s, !s, !s -> token\n",
                        .launch = "grid: [2, 1, 2]"));
    assert_string_equal(rig.after.printed, "000 100 001 101 ");
    rig_free(&rig);
}

static void fuel_counts_the_trips_of_each_block(void **state) {
    (void)state;
    const char *body = "for %i in (%c0 to %c2, step %c1) : !s {\n"
                       "for %j in (%c0 to %c3, step %c1) : !s { } }\n";
    struct rig rig;
    rig_run(&rig, SETUP(body, .launch = "grid: [5]", .fuel = 8));
    assert_int_equal(rig.outcome.finding, FINDING_ACCEPTED);
    assert_int_equal(rig.outcome.trips, 8);
    rig_free(&rig);
    assert_finding(SETUP(body, .fuel = 7), FINDING_TIMEOUT, 3, "after 7 trips");
    assert_finding(SETUP(FOREVER), FINDING_TIMEOUT, 2, "after 10000 trips");
}

static void a_loop_whose_state_repeats_times_out_whatever_its_fuel(void **state) {
    (void)state;
    assert_finding(
        SETUP("loop iter_values(%i = %c0) : !s {\n"
              "%j = addi %i, %c1 : !s %k = remi %j, %c3 signed : !s continue %k : !s }\n",
              .fuel = UINT64_MAX),
        FINDING_TIMEOUT, 2, "never ends");
    assert_finding(SETUP("loop { %v, %u = atomic_cas_tko acquire device %m, %c0, %c1\n"
                         ": !q, !s -> !s, token\n"
                         "%won = cmpi equal %v, %c0, signed : !s -> !b if %won { break } }\n",
                         .launch = "grid: [3]", .fuel = UINT64_MAX),
                   FINDING_TIMEOUT, 2, "no block will change");
}

static void a_loop_that_counts_in_memory_is_not_stuck(void **state) {
    (void)state;
    assert_clean(
        SETUP("%limit = constant <i32: 100> : !s\n"
              "loop { %v, %u = atomic_rmw_tko relaxed device %m, add, %c1 : !q, !s -> !s, token\n"
              "%done = cmpi equal %v, %limit, signed : !s -> !b if %done { break } }\n"));
}

static void a_block_that_waits_for_a_later_one_lets_it_run(void **state) {
    (void)state;
    assert_clean(SETUP(WAIT_FOR_NEXT("", "continue"), .launch = "grid: [16]", .fuel = 24));
    assert_clean(SETUP(
        WAIT_FOR_NEXT("iter_values(%i = %c0) : !s", "%j = addi %i, %c1 : !s continue %j : !s"),
        .launch = "grid: [16]"));
}

static void a_failed_assertion_ends_the_launch(void **state) {
    (void)state;
    assert_finding(SETUP("%k = constant <i1: [1, 1, 0, 1]> : !k\n"
                         "assert %k, \"too large\" : !k\n" FOREVER),
                   FINDING_ASSERT, 3, "lane 2: too large");
    assert_clean(SETUP("assert %yes, \"fine\" : !b\n"));
}

static void globals_last_until_the_module_is_reloaded(void **state) {
    (void)state;
    assert_launches_print((struct plan_edit){0}, "5:0 6:1 7:2 ");
    assert_launches_print((struct plan_edit){PLAN_MODULES_RELOADED, .launch = 2}, "5:0 6:1 5:2 ");
}

static void a_stale_launch_sees_the_old_bytes_and_leaves_the_new(void **state) {
    (void)state;
    assert_launches_print((struct plan_edit){PLAN_STORAGE_STALE, .launch = 1, .storage = 1},
                          "5:0 6:0 7:1 ");
}

static void probes_count_every_op_and_digest_what_it_sees(void **state) {
    (void)state;
    const char *sum = "%r = reduce %lane dim=0 identities=[0 : i32] : !i -> !s\n"
                      "(%p: !s, %q: !s) { %s = addi %p, %q : !s yield %s : !s }\n";
    assert_int_equal(probe_of(sum, IR_CONSTANT).visits, 2);
    assert_int_equal(probe_of(sum, IR_RESHAPE).visits, 2);
    assert_int_equal(probe_of(sum, IR_ADDI).visits, 6);
    assert_int_equal(probe_of("if %yes { } else { %a = negi %c1 : !s }", IR_NEGI).visits, 0);

    const char *direct = "store_ptr_tko weak %m, %c2 : !q, !s -> token";
    struct cpu_probe two = probe_of(direct, IR_STORE_PTR_TKO);
    struct cpu_probe same = probe_of(
        "%v = addi %c1, %c1 : !s store_ptr_tko weak %m, %v : !q, !s -> token", IR_STORE_PTR_TKO);
    struct cpu_probe other =
        probe_of("store_ptr_tko weak %m, %c3 : !q, !s -> token", IR_STORE_PTR_TKO);
    assert_memory_equal(&two, &same, sizeof two);
    assert_int_not_equal(two.operands, other.operands);
    assert_int_not_equal(two.effects, other.effects);
}

static void a_block_too_large_for_the_interpreter_is_refused(void **state) {
    (void)state;
    struct ir_context *context = ir_context_create();
    struct ir_module *module = kernel_entry(
        context, "", "%p = alloca num_elem = 9000000000, alignment = 16 : tile<ptr<f64>>");
    struct error error = {0};
    assert_null(cpu_lower(module, &error));
    assert_contains(error.message, "more than 256 MiB");
    ir_module_destroy(module);
    ir_context_destroy(context);
}

#define TRIPS(count)                                                                               \
    "%n = constant <i32: " #count "> : !s for %i in (%c0 to %n, step %c1) : !s { continue }"

static struct outcome limited(const char *body, const char *launch, uint64_t work) {
    struct rig rig;
    rig_run(&rig, SETUP(body, .launch = launch, .fuel = 1 << 30, .work = work));
    rig_free(&rig);
    return rig.outcome;
}

static void work_past_the_limit_is_foreseen(void **state) {
    (void)state;
    static const char *const runs[][2] = {
        {TRIPS(1), "grid: [60000]"}, {TRIPS(100000), "grid: [1]"}, {TRIPS(100), "grid: [30, 30]"}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        uint64_t whole = limited(runs[i][0], runs[i][1], UINT64_MAX).work;
        assert_false(limited(runs[i][0], runs[i][1], whole).is_past_work_limit);
        struct outcome refused = limited(runs[i][0], runs[i][1], whole / 2);
        assert_true(refused.is_past_work_limit);
        assert_true(refused.work < whole / 100);
    }
}

// The body would take minutes or days, so the stop comes before its end on any machine.
static void assert_stops(const char *body, const char *launch) {
    struct buffer text = {0};
    buffer_format(&text, "%s\n print_tko \"the end\" -> token", body);
    atomic_bool stop = false;
    struct stop_timer *timer = stop_timer_start(&stop, clock_seconds() + 0.2, NULL);
    struct rig rig;
    rig_run(&rig, SETUP(text.data, .launch = launch, .fuel = UINT64_MAX, .work = UINT64_MAX,
                        .stop = &stop));
    stop_timer_end(timer);
    assert_int_equal(rig.outcome.finding, FINDING_NOT_RUN);
    assert_string_equal(rig.after.printed, "");
    rig_free(&rig);
    buffer_free(&text);
}

static void a_stop_ends_a_run_wherever_it_spends_its_time(void **state) {
    (void)state;
    assert_stops(TRIPS(2000000000), NULL);
    assert_stops(
        "%one = constant <f64: 1.0> : tile<65536xf64> %sine = sin %one : tile<65536xf64>\n"
        "%last = constant <i32: 65534> : !s\n"
        "%is_early = cmpi less_than %bz, %last, signed : !s -> !b if %is_early { return }\n",
        "grid: [1, 256, 65535]");
    struct buffer straight = {0};
    buffer_text(&straight, "%v0 = constant <f64: 1.0> : tile<1048576xf64>\n");
    for (int i = 0; i < 4000; i++) {
        buffer_format(&straight, "%%v%d = sin %%v%d : tile<1048576xf64>\n", i + 1, i);
    }
    assert_stops(straight.data, NULL);
    buffer_free(&straight);
}

static void a_mutant_has_work_in_proportion_to_its_original(void **state) {
    (void)state;
    assert_int_equal(cpu_request_for_mutant(&(struct outcome){.work = 5}).work, CPU_MAX_WORK);
    assert_int_equal(cpu_request_for_mutant(&(struct outcome){.work = 2 * CPU_MAX_WORK}).work,
                     32 * CPU_MAX_WORK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(carried_values_change_all_at_once),
        cmocka_unit_test(a_value_from_outside_a_loop_lasts_through_every_trip),
        cmocka_unit_test(a_range_heeds_signedness_and_never_wraps),
        cmocka_unit_test(break_and_return_leave_from_inside_a_branch),
        cmocka_unit_test(blocks_run_with_x_fastest),
        cmocka_unit_test(fuel_counts_the_trips_of_each_block),
        cmocka_unit_test(a_loop_whose_state_repeats_times_out_whatever_its_fuel),
        cmocka_unit_test(a_loop_that_counts_in_memory_is_not_stuck),
        cmocka_unit_test(a_block_that_waits_for_a_later_one_lets_it_run),
        cmocka_unit_test(a_failed_assertion_ends_the_launch),
        cmocka_unit_test(globals_last_until_the_module_is_reloaded),
        cmocka_unit_test(a_stale_launch_sees_the_old_bytes_and_leaves_the_new),
        cmocka_unit_test(probes_count_every_op_and_digest_what_it_sees),
        cmocka_unit_test(a_block_too_large_for_the_interpreter_is_refused),
        cmocka_unit_test(work_past_the_limit_is_foreseen),
        cmocka_unit_test(a_stop_ends_a_run_wherever_it_spends_its_time),
        cmocka_unit_test(a_mutant_has_work_in_proportion_to_its_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
