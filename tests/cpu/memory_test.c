// Pointers, views, atomics and allocations, and accesses that go astray.
#include "tests/cpu/rig.h"

#include "base/heap.h"

#include <stdlib.h>

// %x as three rows of three, with a stride of 4.
#define TENSOR "tensor_view<3x3xi32, strides=[4,1]>"
#define ROWS(name)                                                                                 \
    "%rows = make_tensor_view " name ", shape = [3, 3], strides = [4, 1] : " TENSOR "\n"
#define AT(name, distance)                                                                         \
    "%far = constant <i32: " #distance "> : !s %p = offset " name ", %far : !q, !s -> !q\n"
#define LOAD "%v, %u = load_ptr_tko weak %p : !q -> !s, token\n"
#define STORE "store_ptr_tko weak %p, %c1 : !q, !s -> token\n"

static void assert_view_gives(const char *kind, const char *fields, const char *tail,
                              const char *index, const char *want) {
    char *type = heap_format("%s_view<tile=(2x2), %s padding_value = zero, " TENSOR "%s>", kind,
                             fields, tail);
    char *body =
        heap_format("%s%%view = make_%s_view %%rows : %s\n"
                    "%%ids = constant <i32: [2, 7]> : tile<2xi32>\n"
                    "%%v, %%u = load_view_tko weak %%view%s : %s, %s -> tile<2x2xi32>, token\n"
                    "print_tko \"%%d\", %%v : tile<2x2xi32> -> token",
                    ROWS("%x"), kind, type, index, type, kind[0] == 'g' ? "tile<2xi32>, !s" : "!s");
    assert_prints(body, want);
    free(type);
    free(body);
}

static void a_mask_chooses_the_lanes_that_are_loaded_and_stored(void **state) {
    (void)state;
    assert_prints("%k = constant <i1: [1, 0, 1, 1]> : !k %pad = constant <i32: -7> : !i\n"
                  "%by3 = constant <i32: [9, 1000000, 6, 3]> : !i\n"
                  "%p = offset %x4, %by3 : !p, !i -> !p\n"
                  "%v, %u = load_ptr_tko weak %p, %k, %pad : !p, !k, !i -> !i, token\n"
                  "%w = store_ptr_tko weak %ms, %v, %k : !p, !i, !k -> token\n"
                  "%r, %z = load_ptr_tko weak %ms token=%w : !p -> !i, token\n"
                  "print_tko \"%d %d\", %v, %r : !i, !i -> token\n",
                  "[9, -7, 6, 3] [9, 0, 6, 3]");
}

static void a_lane_with_no_padding_holds_poison(void **state) {
    (void)state;
    assert_prints("%no = constant <i1: 0> : !b %p = ptr_to_ptr %x : !q -> tile<ptr<f32>>\n"
                  "%v, %u = load_ptr_tko weak %p, %no : tile<ptr<f32>>, !b -> tile<f32>, token\n"
                  "%r = cmpf equal ordered %v, %v : tile<f32> -> !b\n"
                  "print_tko \"%d\", %r : !b -> token\n",
                  "0");
}

static void each_kind_of_view_finds_its_tile(void **state) {
    (void)state;
    assert_view_gives("partition", "", "", "[%c0, %c0]", "[[0, 1], [4, 5]]");
    assert_view_gives("partition", "", "", "[%c0, %c1]", "[[2, 0], [6, 0]]");
    assert_view_gives("partition", "", ", dim_map=[1, 0]", "[%c0, %c1]", "[[8, 0], [9, 0]]");
    assert_view_gives("strided", "traversal_strides=[1,1],", "", "[%c1, %c1]", "[[5, 6], [9, 10]]");
    assert_view_gives("gather_scatter", "", ", sparse_dim=0", "[%ids, %c1]", "[[9, 10], [0, 0]]");
}

static void a_store_through_a_view_stops_at_the_edge_of_the_tensor(void **state) {
    (void)state;
    struct rig rig;
    rig_run(&rig,
            SETUP(ROWS(
                "%m") "%view = make_partition_view %rows : partition_view<tile=(2x2), " TENSOR ">\n"
                      "%n:2 = get_index_space_shape %view : partition_view<tile=(2x2), " TENSOR
                      "> -> !s\n"
                      "%s:2 = get_tensor_shape %rows : " TENSOR " -> !s\n"
                      "print_tko \"%d %d\", %n#0, %s#1 : !s, !s -> token\n"
                      "%v = constant <i32: 7> : tile<2x2xi32>\n"
                      "store_view_tko weak %v, %view[%c1, %c0] : tile<2x2xi32>, "
                      "partition_view<tile=(2x2), " TENSOR ">, !s -> token"));
    rig_assert_clean(&rig);
    assert_string_equal(rig.after.printed, "2 3");
    for (size_t i = 0; i < 16; i++) {
        assert_int_equal(rig_word(&rig, i), i == 8 || i == 9 ? 7 : 0);
    }
    rig_free(&rig);
}

static void a_view_packs_four_bit_floats_low_half_first(void **state) {
    (void)state;
    struct rig rig;
    rig_run(&rig,
            SETUP("%p = ptr_to_ptr %m : !q -> tile<ptr<f4E2M1FN>>\n"
                  "%all = make_tensor_view %p, shape = [2], strides = [1]\n"
                  ": tensor_view<2xf4E2M1FN, strides=[1]>\n"
                  "%view = make_partition_view %all\n"
                  ": partition_view<tile=(2), tensor_view<2xf4E2M1FN, strides=[1]>>\n"
                  "%v = constant <f4E2M1FN: [0.5, 1.5]> : tile<2xf4E2M1FN>\n"
                  "store_view_tko weak %v, %view[%c0] : tile<2xf4E2M1FN>,\n"
                  "partition_view<tile=(2), tensor_view<2xf4E2M1FN, strides=[1]>>, !s -> token\n"));
    rig_assert_clean(&rig);
    assert_int_equal(rig_word(&rig, 0), 0x31);
    rig_free(&rig);
}

static void each_atomic_mode_combines_and_gives_the_old_value(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"and", "12 8"},  {"or", "12 -2"},   {"xor", "12 -10"}, {"add", "12 6"},  {"max", "12 12"},
        {"min", "12 -6"}, {"umax", "12 -6"}, {"umin", "12 12"}, {"xchg", "12 -6"}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        char *body =
            heap_format("%%a = constant <i32: 12> : !s %%b = constant <i32: -6> : !s\n"
                        "%%u = store_ptr_tko weak %%m, %%a : !q, !s -> token\n"
                        "%%old, %%w = atomic_rmw_tko relaxed device %%m, %s, %%b token=%%u\n"
                        ": !q, !s -> !s, token\n"
                        "%%new, %%z = load_ptr_tko weak %%m token=%%w : !q -> !s, token\n"
                        "print_tko \"%%d %%d\", %%old, %%new : !s, !s -> token\n",
                        examples[i][0]);
        assert_prints(body, examples[i][1]);
        free(body);
    }
}

static void the_lanes_of_an_atomic_take_turns(void **state) {
    (void)state;
    assert_prints("%p = ptr_to_ptr %m4 : !p -> tile<4xptr<f32>> %v = constant <f32: 1.5> : !f\n"
                  "%old, %u = atomic_rmw_tko relaxed device %p, addf, %v\n"
                  ": tile<4xptr<f32>>, !f -> !f, token\n"
                  "print_tko \"%g\", %old : !f -> token\n",
                  "[0, 1.5, 3, 4.5]");
    assert_prints("%new = constant <i32: [5, 6, 7, 8]> : !i %k = constant <i1: [1, 1, 0, 1]> : !k\n"
                  "%old, %u = atomic_cas_tko relaxed device %m4, %lane, %new, %k\n"
                  ": !p, !i, !k -> !i, token\n"
                  "print_tko \"%d\", %old : !i -> token\n",
                  "[0, 5, 2, 5]");
}

static void every_block_adds_through_a_view(void **state) {
    (void)state;
    struct rig rig;
    rig_run(&rig,
            SETUP("%all = make_tensor_view %m, shape = [3], strides = [1]\n"
                  ": tensor_view<3xi32, strides=[1]>\n"
                  "%view = make_partition_view %all\n"
                  ": partition_view<tile=(4), tensor_view<3xi32, strides=[1]>>\n"
                  "%u = atomic_red_view_tko relaxed device %view[%c0], add, %lane\n"
                  ": !i, partition_view<tile=(4), tensor_view<3xi32, strides=[1]>>, !s -> token\n",
                  .launch = "grid: [5]"));
    rig_assert_clean(&rig);
    assert_int_equal(rig_word(&rig, 2), 10);
    assert_int_equal(rig_word(&rig, 3), 0);
    rig_free(&rig);
}

static void allocations_are_apart_and_private_to_their_block(void **state) {
    (void)state;
    struct rig rig;
    rig_run(&rig, SETUP("%a = alloca num_elem = 4, alignment = 1024 : !q\n"
                        "%b = alloca num_elem = 4, alignment = 16 : !q\n"
                        "%p = assume div_by<1024>, %a : !q\n"
                        "%u = store_ptr_tko weak %p, %bx : !q, !s -> token\n"
                        "%w = store_ptr_tko weak %b, %c3 : !q, !s -> token\n"
                        "%v, %z = load_ptr_tko weak %a token=%u : !q -> !s, token\n"
                        "print_tko \"%d \", %v : !s -> token\n",
                        .launch = "grid: [3]"));
    rig_assert_clean(&rig);
    assert_string_equal(rig.after.printed, "0 1 2 ");
    rig_free(&rig);
}

#define HALF_WRITTEN                                                                               \
    "%a = alloca num_elem = 2, alignment = 16 : !q %b = offset %a, %c1 : !q, !s -> !q\n"           \
    "%w = store_ptr_tko weak %a, %c3 : !q, !s -> token\n"                                          \
    "%set, %u = load_ptr_tko weak %a token=%w : !q -> !s, token\n"                                 \
    "%unset, %z = load_ptr_tko weak %b token=%w : !q -> !s, token\n"

static void using_what_an_allocation_held_at_first_is_undefined(void **state) {
    (void)state;
    assert_clean(SETUP(HALF_WRITTEN "print_tko \"%d\", %set : !s -> token\n"));
    assert_hazard(SETUP(HALF_WRITTEN "print_tko \"%d\", %unset : !s -> token\n"), HAZARD_UNDEFINED,
                  5, "reads an alloca before any store, and print_tko uses the result");
    // The second block reuses the room of the first, which did store to it.
    assert_hazard(SETUP("%a = alloca num_elem = 1, alignment = 16 : !q\n"
                        "%later = cmpi equal %bx, %c1, signed : !s -> tile<i1> if %later {\n"
                        "%v, %u = load_ptr_tko weak %a : !q -> !s, token\n"
                        "print_tko \"%d\", %v : !s -> token } else {\n"
                        "store_ptr_tko weak %a, %c3 : !q, !s -> token }\n",
                        .launch = "grid: [2]"),
                  HAZARD_UNDEFINED, 4, "reads an alloca before any store");
}

static void a_read_in_a_guard_band_is_a_stray_read(void **state) {
    (void)state;
    assert_clean(SETUP(AT("%x", 15) LOAD));
    assert_hazard(SETUP(AT("%x", 16) LOAD), HAZARD_STRAY_READ, 3, "load 4 bytes past the end of x");
    assert_hazard(SETUP(AT("%x", -16384) LOAD), HAZARD_STRAY_READ, 3,
                  "65536 bytes before the start of x");
}

static void a_write_in_a_guard_band_is_left_for_the_check(void **state) {
    (void)state;
    assert_finding(SETUP(AT("%m", 16) STORE), FINDING_GUARD, 0, "m");
    assert_finding(SETUP(AT("%m", -1) STORE), FINDING_GUARD, 0, "m");
    assert_finding(SETUP(AT("%x", 3) STORE), FINDING_INPUT_CHANGED, 0, "x[3]");
}

static void an_access_beyond_the_band_or_misaligned_faults(void **state) {
    (void)state;
    assert_finding(SETUP(AT("%x", 16400) LOAD), FINDING_FAULT, 3, "65540 bytes past the end of x");
    assert_finding(SETUP(AT("%m", -16385) STORE), FINDING_FAULT, 3, "before the start of m");
    assert_finding(
        SETUP("%n = constant <i64: 0> : tile<i64> %p = int_to_ptr %n : tile<i64> -> !q\n" LOAD),
        FINDING_FAULT, 3, "in no buffer");
    assert_finding(
        SETUP("%a = ptr_to_int %x : !q -> tile<i64> %n = constant <i64: 2> : tile<i64>\n"
              "%b = addi %a, %n : tile<i64> %p = int_to_ptr %b : tile<i64> -> !q\n" LOAD),
        FINDING_FAULT, 4, "misaligned load of 4 bytes at byte 2 of x");
}

static void a_write_outside_a_global_or_to_a_constant_is_undefined(void **state) {
    (void)state;
    assert_hazard(SETUP("%g = get_global @g : !q " AT("%g", 1) STORE,
                        .globals = "global @g <i32: [5]> : tile<1xi32>"),
                  HAZARD_UNDEFINED, 3, "past the end of @g");
    assert_hazard(SETUP("%p = get_global @g : !q " STORE,
                        .globals = "global constant @g <i32: [5]> : tile<1xi32>"),
                  HAZARD_UNDEFINED, 2, "which is constant");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mask_chooses_the_lanes_that_are_loaded_and_stored),
        cmocka_unit_test(a_lane_with_no_padding_holds_poison),
        cmocka_unit_test(each_kind_of_view_finds_its_tile),
        cmocka_unit_test(a_store_through_a_view_stops_at_the_edge_of_the_tensor),
        cmocka_unit_test(a_view_packs_four_bit_floats_low_half_first),
        cmocka_unit_test(each_atomic_mode_combines_and_gives_the_old_value),
        cmocka_unit_test(the_lanes_of_an_atomic_take_turns),
        cmocka_unit_test(every_block_adds_through_a_view),
        cmocka_unit_test(allocations_are_apart_and_private_to_their_block),
        cmocka_unit_test(using_what_an_allocation_held_at_first_is_undefined),
        cmocka_unit_test(a_read_in_a_guard_band_is_a_stray_read),
        cmocka_unit_test(a_write_in_a_guard_band_is_left_for_the_check),
        cmocka_unit_test(an_access_beyond_the_band_or_misaligned_faults),
        cmocka_unit_test(a_write_outside_a_global_or_to_a_constant_is_undefined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
