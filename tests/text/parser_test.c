#include "base/buffer.h"
#include "base/file.h"
#include "base/list.h"
#include "base/random.h"
#include "ir/walk.h"
#include "subject/kernel_file.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"
#include "text/parser.h"
#include "text/printer.h"

#include <glob.h>

#define ENTRY(body) "entry @k(%x: tile<f32>, %n: tile<i32>, %p: tile<ptr<f32>>) {\n" body "\n}"

static int start(void **state) {
    *state = ir_context_create();
    return 0;
}

static int finish(void **state) {
    ir_context_destroy(*state);
    return 0;
}

static void assert_same_module(struct ir_context *context, const char *text, const char *plain) {
    struct ir_module *a = kernel_parse(context, text);
    struct ir_module *b = kernel_parse(context, plain);
    if (!hash_equal(ir_module_hash(a), ir_module_hash(b))) {
        fail_msg("%s\ndiffers from\n%s", text, plain);
    }
    ir_module_destroy(a);
    ir_module_destroy(b);
}

static struct error refusal(struct ir_context *context, const char *text) {
    struct error error = {0};
    if (text_parse(context, "bad.mlir", text, strlen(text), &error)) {
        fail_msg("this was read:\n%.300s", text);
    }
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_string_equal(error.file, "bad.mlir");
    return error;
}

static void wrappers_prefixes_and_aliases_change_nothing(void **state) {
    static const char *const spellings[] = {
        "cuda_tile.module @m { entry @k(%p: tile<ptr<f32>>) { return } }",
        "module { cuda_tile.module @m { cuda_tile.entry @k(%q: tile<ptr<f32>>) {} } }",
        "builtin.module attributes {a.b = [1, {c}]} { module @m { entry @k(%0: tile<ptr<f32>>) "
        "{}}}",
        "entry @\"k\"(%p: !cuda_tile.tile<!cuda_tile.ptr<f32>> {unused} loc(unknown)) {}",
        "!e = f32\n!p = ptr<!e>\n!t = !cuda_tile.tile<!p>\nentry @k(%p: !t) {}",
        "\xEF\xBB\xBF// caf\xC3\xA9 {\r\nentry @k(%p : tile< ptr<f32> >) optimization_hints=<> "
        "{\r\n}\r\n",
        ("\"cuda_tile.entry\"() <{function_type = (tile<ptr<f32>>) -> (), sym_name = \"k\"}> ({\n"
         "^bb0(%p: !cuda_tile.tile<ptr<f32>>): \"cuda_tile.return\"() : () -> () }) : () -> ()"),
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_same_module(*state, spellings[i], "entry @k(%p: tile<ptr<f32>>) { return }");
    }
}

static void other_spellings_of_an_op_give_the_same_op(void **state) {
    static const char *const pairs[][2] = {
        {ENTRY("%y = pow %x, %x : tile<f32>"), ENTRY("%y = fpowf %x, %x : tile<f32>")},
        {ENTRY("addf %x, %x rounding<nearest_even> {note = 1} : tile<f32>"),
         ENTRY("%y = addf %x, %x : tile<f32>")},
        {ENTRY("%y = maxf %x, %x propagate_nan flush_to_zero : tile<f32>"),
         ENTRY("%y = maxf %x, %x flush_to_zero propagate_nan : tile<f32>")},
        {ENTRY("%y = ftof %x : tile<f32> -> tile<fnv8E5M3FNU>"),
         ENTRY("%y = ftof %x : tile<f32> -> tile<f8E5M3FNU>")},
        {"#even = #cuda_tile.div_by<2>\n" ENTRY("%m = assume #even, %n : tile<i32>"),
         ENTRY("%m = assume div_by<2>, %n : tile<i32>")},
        {ENTRY("%y = \"cuda_tile.mulf\"(%x, %x) <{flush_to_zero, rounding_mode = "
               "#cuda_tile.rounding<zero>}> : (tile<f32>, tile<f32>) -> tile<f32>"),
         ENTRY("%y = mulf %x, %x rounding<zero> flush_to_zero : tile<f32>")},
        {ENTRY("%c = \"cuda_tile.constant\"() {value = dense<[1, 2]> : tile<2xi8>} : () -> "
               "tile<2xi8>"),
         ENTRY("%c = constant <i8: \"0x0102\"> : tile<2xi8>")},
        {ENTRY("%t = make_token : token %r:2 = \"cuda_tile.load_ptr_tko\"(%p, %t) "
               "<{memory_ordering_semantics = 2 : i32, memory_scope = 1 : i32, operandSegmentSizes "
               "= array<i32: 1, 0, 0, 1>}> : (tile<ptr<f32>>, token) -> (tile<f32>, token)"),
         ENTRY("%t = make_token : token %v, %u = load_ptr_tko acquire device %p token=%t "
               ": tile<ptr<f32>> -> tile<f32>, token")},
        {ENTRY("\"cuda_tile.for\"(%n, %n, %n) ({ ^bb0(%i: tile<i32>): continue }) "
               ": (tile<i32>, tile<i32>, tile<i32>) -> ()"),
         ENTRY("for %i in (%n to %n, step %n) : tile<i32> {}")},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_same_module(*state, pairs[i][0], pairs[i][1]);
    }
}

static void literals_have_the_bits_that_the_formats_define(void **state) {
    static const struct {
        const char *text;
        uint64_t bits;
    } literals[] = {
        {"<i1: -1> : tile<i1>", 1},
        {"<i8: -128> : tile<i8>", 0x80},
        {"<i16: 65535> : tile<i16>", 0xFFFF},
        {"<i64: -0x10> : tile<i64>", 0xFFFFFFFFFFFFFFF0},
        {"<f16: 1.0e5> : tile<f16>", 0x7C00},
        {"<bf16: -2.> : tile<bf16>", 0xC000},
        {"<tf32: 0x1FC00> : tile<tf32>", 0x3F800000},
        {"<f32: 0.1> : tile<f32>", 0x3DCCCCCD},
        {"<f64: -0.0> : tile<f64>", 0x8000000000000000},
        {"<f8E4M3FN: 448.0> : tile<f8E4M3FN>", 0x7E},
    };
    for (size_t i = 0; i < COUNT_OF(literals); i++) {
        struct buffer body = {0};
        buffer_format(&body, "%%c = constant %s", literals[i].text);
        struct ir_module *module = kernel_entry(*state, "", body.data);
        assert_int_equal(ir_dense_bits(ir_dense(kernel_find(module, IR_CONSTANT)), 0),
                         literals[i].bits);
        ir_module_destroy(module);
        buffer_free(&body);
    }
}

static void padding_that_stands_in_the_place_of_a_mask_is_padding(void **state) {
    struct ir_module *module = kernel_parse(
        *state,
        ENTRY("%r:2 = load_ptr_tko weak %p, %x : tile<ptr<f32>>, tile<f32> -> tile<f32>, token"));
    MlirOperation load = kernel_find(module, IR_LOAD_PTR_TKO);
    assert_null(ir_operand(load, IR_MASK).ptr);
    assert_string_equal(ir_value_name(ir_operand(load, IR_PADDING)), "x");
    ir_module_destroy(module);
}

static void an_op_is_located_at_its_mnemonic_unless_it_says_otherwise(void **state) {
    struct ir_module *module =
        kernel_parse(*state, ENTRY("  %a = absf %x : tile<f32> loc(unknown)\n"
                                   "%b = negf %x : tile<f32> loc(callsite(\"f\"(\"a.py\":1:2) at "
                                   "#outer))") "\n#outer = loc(fused[unknown, \"b.py\":3:4, "
                                               "\"c.py\":5:6])");
    const struct ir_location *plain = ir_location_of(kernel_find(module, IR_ABSF));
    const struct ir_location *called = ir_location_of(kernel_find(module, IR_NEGF));
    assert_string_equal(plain->file, "test.mlir");
    assert_int_equal(plain->line, 2);
    assert_int_equal(plain->column, 8);
    assert_string_equal(called->file, "a.py");
    assert_int_equal(called->column, 2);
    assert_string_equal(called->caller->file, "b.py");
    assert_int_equal(called->caller->line, 3);
    assert_null(called->caller->caller);
    ir_module_destroy(module);
}

static void each_mistake_is_named_at_its_place(void **state) {
    static const struct {
        const char *text;
        int line, column;
        const char *message;
    } mistakes[] = {
        {"// nothing\n", 2, 1, "expected a module or an entry"},
        {"entry @k() {\n", 2, 1, "expected '}', but the file ends"},
        {"entry @k() {}\x01", 1, 14, "found a control character (U+0001)"},
        {"entry @\"\xC3\xA9\" {}", 1, 12, "expected '('"},
        {"entry @\"a\\00\"() {}", 1, 7, "a name cannot hold a NUL"},
        {"!t = token\n!t = token", 2, 1, "!t is defined twice"},
        {"#f = #cuda_tile.di_compile_unit<file = loc(unknown)>", 1, 40, "expected a di_file"},
        {"#s = #cuda_tile.di_subprogram<line = 1>", 1, 31, "has no 'file'"},
        {"entry @k() optimization_hints=<a = {}, a = {}> {}", 1, 40, "'a' is given twice"},
        {ENTRY("%y = adff %x, %x : tile<f32>"), 2, 6, "unknown op 'adff'; did you mean 'addf'?"},
        {ENTRY("%y = absf %y : tile<f32>"), 2, 11, "%y is not defined here"},
        {ENTRY("%x = absf %x : tile<f32>"), 2, 1, "%x is defined twice"},
        {ENTRY("loop { %y = iota : tile<2xi8> } absi %y : tile<2xi8>"), 2, 38, "%y is not defined"},
        {ENTRY("%y = absf %x#1 : tile<f32>"), 2, 14, "expected an integer from 0 to 0"},
        {ENTRY("%a, %b = absf %x : tile<f32>"), 2, 10, "1 results here, but 2 are named"},
        {ENTRY("%y = absf %x : tiel<f32>"), 2, 16, "did you mean 'tile'?"},
        {ENTRY("%y = absf %x : f32"), 2, 16, "did you mean 'tile<f32>'?"},
        {ENTRY("%y = absf %x : !real"), 2, 16, "!real is not defined"},
        {ENTRY("%y = absf %x : tile<f32> loc(#gone)"), 2, 30, "#gone is not defined"},
        {ENTRY("%y = bitcast %x : tile<i32> -> tile<f32>"), 2, 19,
         "is a tile<f32>, not a tile<i32>"},
        {ENTRY("%y = shri %n, %n : tile<i32>"), 2, 18, "expected unsigned or signed, found ':'"},
        {ENTRY("%y = iota : tile<0xi32>"), 2, 18, "a size must be positive"},
        {ENTRY("constant <i8: 256> : tile<i8>"), 2, 15, "does not fit in i8"},
        {ENTRY("constant <i64: 18446744073709551616> : tile<i64>"), 2, 16,
         "does not fit in 64 bits"},
        {ENTRY("constant <f32: 1> : tile<f32>"), 2, 16, "a decimal point"},
        {ENTRY("constant <f8E4M3FN: 500.0> : tile<f8E4M3FN>"), 2, 21, "outside the range"},
        {ENTRY("constant <i8: [1, 2, 3]> : tile<4xi8>"), 2, 15, "this list has 3 items"},
        {ENTRY("constant <i8: \"0x01\"> : tile<4xi8>"), 2, 15, "the bytes of a tile<4xi8>"},
        {ENTRY("constant <i8: 1> : tile<i16>"), 2, 20, "expected a tile of i8"},
        {ENTRY("print_tko \"open -> token"), 2, 11, "does not end on its line"},
        {ENTRY("print_tko \"\\q\" -> token"), 2, 12, "unknown escape"},
        {ENTRY("reduce %x dim=0 identities=[0 : i32]"), 2, 29, "is i32, but its operand is f32"},
        {ENTRY("make_tensor_view %p, shape = [4], strides = [1] : tensor_view<8xf32, strides=[1]>"),
         2, 51, "are not those of a tensor_view<8xf32"},
        {ENTRY("\"cuda_tile.addf\"() : () -> tile<f32>"), 2, 1, "cannot take these 0 operands"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct error error = refusal(*state, mistakes[i].text);
        assert_contains(error.message, mistakes[i].message);
        if (error.line != mistakes[i].line || error.column != mistakes[i].column) {
            fail_msg("\"%s\" is at %d:%d", error.message, error.line, error.column);
        }
    }
}

static void input_past_a_limit_is_refused(void **state) {
    static const struct {
        const char *head, *repeated;
        int count;
        const char *message;
    } excesses[] = {
        {"entry @k() {", "loop {", IR_MAX_NESTING, "regions may nest at most 64 deep"},
        {"", "module {", 3, "modules may nest at most 2 deep"},
        {"entry @k() {", "make_token : token\n", IR_MAX_OPS, "at most 100000 ops"},
        {"entry @k(%t: token) { join_tokens ", "%t, ", IR_MAX_OPERANDS + 1, "at most 256 operands"},
        {"entry @k() { loop : ", "token, ", IR_MAX_RESULTS + 1, "at most 128 results"},
        {"entry @k() { ", "%a, ", IR_MAX_RESULTS + 1, "at most 128 results"},
        {"entry @k(", "%a: token, ", 1025, "at most 1024 arguments"},
        {"!t = tile<", "1x", IR_MAX_RANK + 1, "a rank may be at most 16"},
        {"!t = ", "ptr<", 100000, "nests more than 128 deep"},
        {"#l = loc(", "callsite(", 100000, "nests more than 128 deep"},
    };
    for (size_t i = 0; i < COUNT_OF(excesses); i++) {
        struct buffer text = {0};
        buffer_text(&text, excesses[i].head);
        for (int n = 0; n < excesses[i].count; n++) {
            buffer_text(&text, excesses[i].repeated);
        }
        struct error error = refusal(*state, text.data);
        assert_contains(error.message, excesses[i].message);
        buffer_free(&text);
    }
}

static void aliases_cannot_double_a_chain_of_calls_for_ever(void **state) {
    struct buffer text = {0};
    buffer_text(&text, "#l0 = loc(\"a\":1:1)\n");
    for (int i = 0; i < 60; i++) {
        buffer_format(&text, "#l%d = loc(callsite(#l%d at #l%d))\n", i + 1, i, i);
    }
    struct error error = refusal(*state, text.data);
    assert_contains(error.message, "calls may nest at most 128 deep");
    buffer_free(&text);
}

// Cuts a stretch out of the text, and puts another in its place.
static void splice(struct random *random, const struct buffer *text, struct buffer *damaged) {
    size_t cut = (size_t)random_between(random, 0, (int64_t)text->size - 8);
    size_t from = (size_t)random_between(random, 0, (int64_t)text->size - 8);
    size_t resume = cut + (size_t)random_between(random, 0, 7);
    buffer_append(damaged, text->data, cut);
    buffer_append(damaged, text->data + from, (size_t)random_between(random, 0, 7));
    buffer_append(damaged, text->data + resume, text->size - resume);
}

static void assert_refused_or_printable(struct ir_context *context, const struct buffer *text) {
    struct error error = {0};
    struct ir_module *module =
        kernel_file_parse(context, "bad.mlir", text->data, text->size, &error);
    if (!module) {
        assert_true(error.kind == ERROR_INPUT && *error.message);
        return;
    }
    struct buffer printed = {0};
    text_print(module, &(struct text_style){.debug_info = true}, &printed);
    struct ir_module *copy = kernel_parse(context, printed.data);
    assert_true(hash_equal(ir_module_hash(copy), ir_module_hash(module)));
    ir_module_destroy(copy);
    ir_module_destroy(module);
    buffer_free(&printed);
}

static void damaged_text_is_refused_or_prints_as_itself(void **state) {
    struct random random = {1};
    glob_t paths;
    assert_int_equal(glob(SOURCE_ROOT "/tests/modules/*.mlir", 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        struct error error = {0};
        struct buffer text = {0};
        assert_ok(file_read(paths.gl_pathv[i], IR_MAX_FILE_BYTES, &text, &error), &error);
        for (int trial = 0; trial < 300; trial++) {
            struct buffer damaged = {0};
            splice(&random, &text, &damaged);
            assert_refused_or_printable(*state, &damaged);
            buffer_free(&damaged);
        }
        buffer_free(&text);
    }
    globfree(&paths);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrappers_prefixes_and_aliases_change_nothing),
        cmocka_unit_test(other_spellings_of_an_op_give_the_same_op),
        cmocka_unit_test(literals_have_the_bits_that_the_formats_define),
        cmocka_unit_test(padding_that_stands_in_the_place_of_a_mask_is_padding),
        cmocka_unit_test(an_op_is_located_at_its_mnemonic_unless_it_says_otherwise),
        cmocka_unit_test(each_mistake_is_named_at_its_place),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(aliases_cannot_double_a_chain_of_calls_for_ever),
        cmocka_unit_test(damaged_text_is_refused_or_prints_as_itself),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
