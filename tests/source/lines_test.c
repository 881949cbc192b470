// Comments and statements, in each language that kernels are written in.
#include "base/buffer.h"
#include "subject/lines.h"
#include "tests/support/unit.h"

// `want` has a word for each line: its statement's first and last line, then '#' if it has a
// comment, or '!' if that holds a directive.
static void expect(const char *path, const char *source, const char *want) {
    struct arena arena = {0};
    struct buffer got = {0};
    source_lines lines = lines_scan(&arena, path, source);
    LIST_EACH (line, lines) {
        bool has_directive = lines_find_directive(line, 0, NULL) < line->length;
        buffer_format(&got, "%s%d-%d%s", got.size ? " " : "", line->first, line->last,
                      has_directive               ? "!"
                      : line->code < line->length ? "#"
                                                  : "");
    }
    assert_string_equal(buffer_string(&got), want);
    buffer_free(&got);
    arena_free(&arena);
}

static void a_python_statement_spans_brackets_backslashes_and_decorators(void **state) {
    (void)state;
    expect("k.py", "a = f(x,\n\n  [y])\nb = 1\n", "1-3 1-3 1-3 4-4");
    expect("k.py", "a = x + \\\r\n  y\r\n\r\nb = 1", "1-2 1-2 3-3 4-4");
    expect("k.py", "@k(a={1: 2})\ndef f(x,\n y):\n for i in r:\n  x = a @ b\n  y\n",
           "1-3 1-3 1-3 4-4 5-5 6-6");
    expect("k.py", "a = ')('  # (\nb = 1\n", "1-1# 2-2");
}

static void text_in_a_python_string_is_no_comment(void **state) {
    (void)state;
    expect("k.py", "a = '# tileref: x'\nb = \"\\\"# tileref: x\"\nc = '\\\\'  #tileref: x\n",
           "1-1 2-2 3-3!");
    expect("k.py", "'''it's\n# tileref: x\n''' # noqa # tileref: x\na // b\n", "1-3 1-3 1-3! 4-4");
    expect("k.py", "a = ''  # it's\nb = 'x\\\n# tileref: x'\n", "1-1# 2-3 2-3");
    expect("k.py", "a = 1  # see tileref: x\n", "1-1#");
}

static void an_op_of_tile_ir_goes_on_until_the_next(void **state) {
    (void)state;
    expect("k.mlir",
           "%r = for %i in (%a to %b, step %c) : tile<i32>\n"
           "    iter_values(%x = %y,\n"
           "      %z = %w) {  // tileref: x\n"
           "  // a note\n"
           "  %p, %q = cuda_tile.addf %x, %z\n"
           "      : tile<f32>\n"
           "  print_tko \"// tileref: x\"\n"
           "}\n",
           "1-3 1-3 1-3! 4-4# 5-6 5-6 7-7 8-8");
}

static void a_cpp_statement_ends_at_its_semicolon_or_brace(void **state) {
    (void)state;
    expect("k.cu",
           "#include <x>\nfor (int i = 0;\n i < n; i++) {\n a = b +\n c; // tileref: x\n}\n",
           "1-1 2-3 2-3 4-5 4-5! 6-6");
    expect("k.cu", "a = 1'000; // tileref: x\nb = '\"'; // c\n", "1-1! 2-2#");
    expect("k.cu", "/* a\n// tileref: x */\ns = R\"x(\")\"\n// tileref: x)x\";\n",
           "1-1 2-2 3-4 3-4");
}

static void a_case_file_has_a_statement_for_each_key_and_item(void **state) {
    (void)state;
    expect("k.yaml",
           "name: it's\ngrid: [1,\n  2]  # why\nlaunches:\n  - entry: a\n    grid: [1]\n  - {}\n",
           "1-1 2-3 2-3# 4-4 5-6 5-6 7-7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_python_statement_spans_brackets_backslashes_and_decorators),
        cmocka_unit_test(text_in_a_python_string_is_no_comment),
        cmocka_unit_test(an_op_of_tile_ir_goes_on_until_the_next),
        cmocka_unit_test(a_cpp_statement_ends_at_its_semicolon_or_brace),
        cmocka_unit_test(a_case_file_has_a_statement_for_each_key_and_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
