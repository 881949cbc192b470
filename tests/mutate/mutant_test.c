#include "tests/support/unit.h"

#include "case/run/selection.h"
#include "case/yaml/load.h"
#include "mutators/catalogue.h"

static const char *const plain =
    "%v, %t = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token\n"
    "%root = sqrt %v : tile<f32>\n"
    "%sine = sin %v : tile<f32>\n"
    "%y = maxf %root, %sine : tile<f32>\n";

// The ids, one a line, of a kernel whose body computes the %y that it stores.
struct listing {
    struct arena arena;
    const char *ids;
    size_t count;
    size_t unpinned;
};

static struct listing list(const char *body, const char *settings, const char *mutator) {
    struct listing listing = {.ids = ""};
    struct arena *arena = &listing.arena;
    const char *folder = unit_folder();
    unit_file(
        folder, "k.mlir",
        arena_format(arena,
                     "cuda_tile.module @m {\n"
                     "entry @k(%%x: tile<ptr<f32>>, %%out: tile<ptr<f32>>) {\n%s"
                     "%%done = store_ptr_tko weak %%out, %%y : tile<ptr<f32>>, tile<f32> -> token\n"
                     "return\n}\n}\n",
                     body));
    const char *text = arena_format(arena,
                                    "version: 1\nkernel: k.mlir\ngrid: [1]\n%s\n"
                                    "args: [{name: x, type: f32, shape: [1]},\n"
                                    "       {name: out, type: f32, shape: [1], role: out}]\n"
                                    "inputs: [{name: a, expect: {out: {constant: 1}}}]\n",
                                    settings);
    struct error error = {0};
    struct case_file *file = case_load(unit_file(folder, "k.yaml", text), &error);
    assert_ok(file, &error);
    struct selection selection = {.mutators = {&mutator, mutator != NULL, 1}};
    struct mutant_set set = {0};
    selection_find_mutants(&selection, &file->subject, &set);
    for (size_t i = 0; i < set.mutants.count; i++) {
        assert_null(strstr(listing.ids, set.mutants.items[i].id));
        assert_ok(mutant_build(&set.mutants.items[i], &error), &error);
        listing.ids = arena_format(arena, "%s%s\n", listing.ids, set.mutants.items[i].id);
    }
    listing.count = set.mutants.count;
    listing.unpinned = set.unpinned;
    mutant_set_free(&set);
    case_destroy(file);
    return listing;
}

static size_t count(const char *body, const char *settings, const char *mutator) {
    struct listing listing = list(body, settings, mutator);
    arena_free(&listing.arena);
    return listing.count;
}

// How many ids of `plain` another body has too.
static size_t count_kept(const char *body, const char *mutator) {
    struct listing before = list(plain, "", mutator);
    struct listing after = list(body, "", NULL);
    size_t kept = 0;
    for (char *rest = arena_string(&before.arena, before.ids); *rest;) {
        kept += strstr(after.ids, strsep(&rest, "\n")) != NULL;
    }
    arena_free(&before.arena);
    arena_free(&after.arena);
    return kept;
}

static void ids_survive_renamed_values_and_moved_lines(void **state) {
    (void)state;
    const char *moved = "\n// A comment.\n"
                        "%0, %1 = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token\n"
                        "    %b = sin %0 : tile<f32>\n\n"
                        "%a = sqrt %0 : tile<f32>\n"
                        "%y = maxf %a, %b : tile<f32>\n";
    assert_true(count(plain, "", NULL) > 10);
    assert_int_equal(count_kept(moved, NULL), count(plain, "", NULL));
}

static void an_edit_changes_only_the_ids_that_depend_on_it(void **state) {
    (void)state;
    const char *edited = "%v, %t = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token\n"
                         "%size = absf %v : tile<f32>\n"
                         "%sine = sin %size : tile<f32>\n"
                         "%root = sqrt %v : tile<f32>\n"
                         "%y = maxf %root, %sine : tile<f32>\n";
    assert_int_equal(count_kept(edited, "unary-dropped"), 1);    // the root
    assert_int_equal(count_kept(edited, "math-fn-replaced"), 1); // the root, and not the sine
    assert_int_equal(count_kept(edited, "float-op-replaced"), 0);
}

static void sites_that_look_alike_get_different_ids(void **state) {
    (void)state;
    const char *twins = "%v, %t = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token\n"
                        "%a = sin %v : tile<f32>\n"
                        "%b = sin %v : tile<f32>\n"
                        "%y = addf %a, %b : tile<f32>\n";
    assert_int_equal(count(twins, "", "math-fn-replaced"), 2);
}

static void a_site_that_wants_a_pin_is_counted_and_left_out(void **state) {
    (void)state;
    struct listing listing = list(plain, "", "nan-propagation-toggled");
    assert_int_equal(listing.count, 0);
    assert_int_equal(listing.unpinned, 1);
    arena_free(&listing.arena);
    listing = list(plain, "pins: [nan]", "nan-propagation-toggled");
    assert_int_equal(listing.count, 1);
    assert_int_equal(listing.unpinned, 0);
    arena_free(&listing.arena);
}

static void an_exact_tolerance_pins_rounding(void **state) {
    (void)state;
    assert_int_equal(count(plain, "tolerance: exact", "rounding-mode-changed"), 1);
    assert_int_equal(count(plain, "tolerance: {rtol: 1e-5, atol: 0}", "rounding-mode-changed"), 0);
}

static void an_opt_in_mutator_runs_only_when_named(void **state) {
    (void)state;
    const char *ordered =
        "%v, %t = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token\n"
        "%u = store_ptr_tko weak %out, %v : tile<ptr<f32>>, tile<f32> -> token\n"
        "%y, %w = load_ptr_tko weak %out token=%u : tile<ptr<f32>> -> tile<f32>, token\n";
    struct listing listing = list(ordered, "", NULL);
    assert_null(strstr(listing.ids, "token-edge-cut"));
    arena_free(&listing.arena);
    assert_int_equal(count(ordered, "", "token-edge-cut"), 1);
}

static void ops_that_are_dead_or_change_nothing_give_no_mutants(void **state) {
    (void)state;
    const char *copy = "%y, %t = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token\n";
    const char *padded = "%v, %t = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token\n"
                         "%one = constant <f32: 1.0> : tile<f32>\n"
                         "%y = mulf %one, %v : tile<f32>\n"
                         "%unused = sin %v : tile<f32>\n"
                         "%nor_this = addf %unused, %one : tile<f32>\n";
    assert_int_equal(count(padded, "", NULL), count(copy, "", NULL));
}

static void a_combiner_changes_only_as_a_whole(void **state) {
    (void)state;
    const char *sum = "%v, %t = load_ptr_tko weak %x : tile<ptr<f32>> -> tile<f32>, token\n"
                      "%one = reshape %v : tile<f32> -> tile<1xf32>\n"
                      "%four = broadcast %one : tile<1xf32> -> tile<4xf32>\n"
                      "%y = reduce %four dim=0 identities=[0.0 : f32] : tile<4xf32> -> tile<f32>\n"
                      "(%p: tile<f32>, %q: tile<f32>) {\n"
                      "  %s = addf %p, %q : tile<f32>\n"
                      "  yield %s : tile<f32>\n"
                      "}\n";
    assert_int_equal(count(sum, "", "float-op-replaced"), 1);
    assert_int_equal(count(sum, "", "operand-dropped"), 0);
    assert_int_equal(count(sum, "", "rounding-mode-changed"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_survive_renamed_values_and_moved_lines),
        cmocka_unit_test(an_edit_changes_only_the_ids_that_depend_on_it),
        cmocka_unit_test(sites_that_look_alike_get_different_ids),
        cmocka_unit_test(a_site_that_wants_a_pin_is_counted_and_left_out),
        cmocka_unit_test(an_exact_tolerance_pins_rounding),
        cmocka_unit_test(an_opt_in_mutator_runs_only_when_named),
        cmocka_unit_test(ops_that_are_dead_or_change_nothing_give_no_mutants),
        cmocka_unit_test(a_combiner_changes_only_as_a_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
