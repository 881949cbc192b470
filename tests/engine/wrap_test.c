// The note on a 32-bit product that feeds an address, for case files. Each expected size is worked
// out in its comment.
#include "case/yaml/load.h"
#include "engine/wrap/note.h"
#include "tests/support/scenario.h"
#include "tests/support/unit.h"

#define NARROW "%start = muli %row, %n : !s\n %at = offset %x, %start : !p, !s -> !p\n"
#define WRAPS "%start is a 32-bit product that feeds an address; it wraps once x has "

// `body` gives %at. It sees the block ids %row and %column, and %picked, an element of `rows`.
static void expect_note(const char *expected, const char *body, const char *shape,
                        const char *rest) {
    struct arena arena = {0};
    const char *kernel = arena_format(
        &arena,
        "!s = tile<i32>\n!w = tile<i64>\n!p = tile<ptr<f32>>\n"
        "cuda_tile.module @m { entry @k(%%x: !p, %%rows: tile<ptr<i32>>, %%n: !s) {\n"
        "%%row, %%column, %%z = get_tile_block_id : !s\n %%c64 = constant <i32: 64> : !s\n"
        "%%picked, %%read = load_ptr_tko weak %%rows : tile<ptr<i32>> -> !s, token\n%s"
        "%%one = constant <f32: 1.0> : tile<f32>\n"
        "%%written = store_ptr_tko weak %%at, %%one : !p, tile<f32> -> token\n return } }",
        body);
    const char *yaml = arena_format(
        &arena,
        "reference: copy\nparams: {m: 128, n: 64}\ninputs: [{name: plain}]\n"
        "args: [{name: x, type: f32, shape: %s, role: out}, {name: rows, type: i32, shape: [1]}, "
        "{name: n, type: i32}]\n%s\n",
        shape, rest);
    struct case_file *file = scenario_load(kernel, yaml);
    remark_list notes = {0};
    wrap_add_notes(&arena, &file->subject, true, &notes);
    assert_string_equal(notes.count ? notes.items[0].text : "", expected);
    assert_true(notes.count == 0 || (notes.count == 1 && notes.items[0].place.line == 8));
    case_destroy(file);
    arena_free(&arena);
}

static void the_note_gives_the_least_sizes_that_the_domain_admits(void **state) {
    (void)state;
    // The last row, 2^25, starts at 2^25 * 64 = 2^31.
    expect_note(WRAPS "33,554,433 rows of 64", NARROW, "[m, n]", "grid: [m]");
    // The next multiple of 128 is 2^25 + 128.
    expect_note(WRAPS "33,554,560 rows of 64", NARROW, "[m, n]",
                "grid: [m]\ndomain: {require: ['m % 128 == 0']}");
    // 2^16 * 2^15 = 2^31.
    expect_note(WRAPS "65,537 rows of 32,768", NARROW, "[m, n]",
                "grid: [m]\ndomain: {m: [1, 65537], n: [1, 40000]}");
    // Block 2^25 starts at element 2^31.
    expect_note(WRAPS "2,147,483,649 elements",
                "%start = muli %row, %c64 : !s\n %at = offset %x, %start : !p, !s -> !p\n", "[m]",
                "grid: ['cdiv(m, 64)']");
    // Read as unsigned, it holds twice as much.
    expect_note(WRAPS "67,108,865 rows of 64",
                "%start = muli %row, %n : !s\n %far = exti %start unsigned : !s -> !w\n"
                "%at = offset %x, %far : !p, !w -> !p\n",
                "[m, n]", "grid: [m]");
}

static void a_product_that_no_legal_input_wraps_gets_no_note(void **state) {
    (void)state;
    // 65,535 * 32,768 < 2^31.
    expect_note("", NARROW, "[m, n]", "grid: [m]\ndomain: {m: [1, 65536], n: [1, 32768]}");
    expect_note("", NARROW, "[m, n]", "grid: [m]\ndomain: {require: ['m * n <= 2147483648']}");
    // The size is passed in 32 bits.
    expect_note("", "%start = muli %row, %c64 : !s\n %at = offset %x, %start : !p, !s -> !p\n",
                "[n]", "grid: ['cdiv(n, 64)']");
    // Only the tile's place within a row is narrow, although its extent is the tested width.
    expect_note("",
                "%a = exti %row signed : !s -> !w\n %b = exti %n signed : !s -> !w\n"
                "%far = muli %a, %b : !w\n %first = offset %x, %far : !p, !w -> !p\n"
                "%start = muli %column, %c64 : !s\n %at = offset %first, %start : !p, !s -> !p\n",
                "[m, n]", "grid: [m, 'cdiv(n, 64)']");
}

static void a_loaded_row_is_bounded_by_its_range(void **state) {
    (void)state;
    const char *body = "%start = muli %picked, %n : !s\n %at = offset %x, %start : !p, !s -> !p\n";
    expect_note(WRAPS "33,554,433 rows of 64", body, "[m, n]",
                "grid: [1]\ndomain: {rows: [0, 'm - 1'], n: [1, 4096]}");
    expect_note("", body, "[m, n]", "grid: [1]\ndomain: {rows: [0, 100], n: [1, 4096]}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_note_gives_the_least_sizes_that_the_domain_admits),
        cmocka_unit_test(a_product_that_no_legal_input_wraps_gets_no_note),
        cmocka_unit_test(a_loaded_row_is_bounded_by_its_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
