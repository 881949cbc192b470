// The reader's structure, places and refusals. tests/plugin/test_triton_agreement.py has its
// values.
#include "base/list.h"
#include "ir/walk.h"
#include "subject/kernel_file.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"

#include <string.h>

// The body starts on line 2.
#define KERNEL(body)                                                                               \
    "tt.func public @k(%p: !tt.ptr<i32>, %n: i32, %c: i1) {\n" body "tt.return\n}\n"
#define LOAD "tt.load %p : !tt.ptr<i32>\n"
#define STORE(value) "tt.store %p, " value " : !tt.ptr<i32>\n"

static int start(void **state) {
    *state = ir_context_create();
    return 0;
}

static int finish(void **state) {
    ir_context_destroy(*state);
    return 0;
}

static struct ir_module *read_ttir(struct ir_context *context, const char *text) {
    struct error error = {0};
    struct ir_module *module = kernel_file_parse(context, "k.ttir", text, strlen(text), &error);
    assert_ok(module, &error);
    return module;
}

static int count(const struct ir_module *module, enum ir_opcode opcode) {
    int found = 0;
    IR_EACH_NESTED_OP (op, module->op) {
        found += ir_is(op, opcode);
    }
    return found;
}

static void refuses(struct ir_context *context, const char *text, int line, const char *cause) {
    struct error error = {0};
    assert_null(kernel_file_parse(context, "k.ttir", text, strlen(text), &error));
    assert_contains(error.message, cause);
    assert_string_equal(error.file, "k.ttir");
    assert_int_equal(error.kind, ERROR_INPUT);
    if (line) {
        assert_int_equal(error.line, line);
    }
}

static void a_loop_carries_only_what_changes_and_is_used(void **state) {
    struct ir_module *module = read_ttir(
        *state, KERNEL("%r:3 = scf.for %i = %n to %n step %n iter_args(%same = %n, %unused = %n, "
                       "%sum = %n) -> (i32, i32, i32) : i32 {\n"
                       "%v = " LOAD "%dead = " LOAD "%0 = arith.muli %unused, %dead : i32\n"
                       "%1 = arith.addi %sum, %v : i32\n%2 = arith.addi %1, %same : i32\n"
                       "scf.yield %same, %0, %2 : i32, i32, i32\n}\n" STORE("%r#2")));
    MlirOperation loop = kernel_find(module, IR_FOR);
    assert_int_equal(count(module, IR_LOAD_PTR_TKO), 1);
    assert_int_equal(count(module, IR_MULI), 0);
    // The sum, and the token that makes the store wait for the loads.
    assert_int_equal(ir_result_count(loop), 2);
    assert_true(
        ir_same(ir_operand(kernel_find(module, IR_STORE_PTR_TKO), IR_TOKEN), ir_result(loop, 1)));
    ir_module_destroy(module);
}

static void a_load_waits_for_the_store_before_it(void **state) {
    struct ir_module *module = read_ttir(*state, KERNEL(STORE("%n") "%v = " LOAD STORE("%v")));
    assert_true(ir_same(ir_operand(kernel_find(module, IR_LOAD_PTR_TKO), IR_TOKEN),
                        ir_result(kernel_find(module, IR_STORE_PTR_TKO), 0)));
    ir_module_destroy(module);
}

static void early_returns_copy_no_code_and_nest_no_deeper(void **state) {
    struct buffer text = {0};
    buffer_text(&text, "tt.func public @k(%p: !tt.ptr<i32>, %n: i32, %c: i1) {\n");
    for (int i = 0; i < 60; i++) {
        buffer_format(&text,
                      "cf.cond_br %%c, ^in%d, ^on%d\n^in%d:\ncf.cond_br %%c, ^out%d, ^on%d\n"
                      "^out%d:\ntt.return\n^on%d:\n",
                      i, i, i, i, i, i, i);
    }
    buffer_text(&text, STORE("%n") "tt.return\n}\n");
    struct ir_module *module = read_ttir(*state, text.data);
    assert_int_equal(count(module, IR_STORE_PTR_TKO), 1);
    assert_true(ir_is(ir_parent(kernel_find(module, IR_STORE_PTR_TKO)), IR_ENTRY));
    assert_int_equal(count(module, IR_RETURN), 61);
    ir_module_destroy(module);
    buffer_free(&text);
}

static void an_op_has_its_place_in_python_and_the_call_that_led_there(void **state) {
    struct ir_module *module = read_ttir(
        *state,
        "#f = loc(\"a.py\":10:1)\nmodule {\ntt.func public @k(%p: !tt.ptr<i32>, %n: i32) {\n"
        "%v = tt.call @\"__main__.twice__i32\"(%n) : (i32) -> i32 loc(\"v\"(#call))\n" STORE(
            "%v") "tt.return\n} loc(#f)\n"
                  "tt.func private @\"__main__.twice__i32\"(%x: i32) -> i32 {\n"
                  "%0 = arith.addi %x, %x : i32 loc(fused[unknown, \"b.py\":4:12])\n"
                  "tt.return %0 : i32\n} loc(\"b.py\":3:1)\n}\n#call = loc(\"a.py\":11:9)\n");
    const struct ir_location *sum = ir_location_of(kernel_find(module, IR_ADDI));
    assert_string_equal(sum->file, "b.py");
    assert_string_equal(sum->scope->name, "twice");
    assert_true(sum->line == 4 && sum->column == 11);
    assert_string_equal(sum->caller->scope->name, "k");
    assert_true(sum->caller->line == 11 && sum->caller->column == 8 && !sum->caller->caller);
    ir_module_destroy(module);
}

static void a_file_from_windows_is_the_same_kernel(void **state) {
    static const char plain[] = KERNEL("scf.if %c {\n" STORE("%n") "}\n");
    struct buffer text = {0};
    buffer_text(&text, "\xEF\xBB\xBF// d\xC3\xA9j\xC3\xA0 vu\r\n");
    for (const char *at = plain; *at; at++) {
        buffer_format(&text, "%s%c", *at == '\n' ? "\r" : "", *at);
    }
    struct ir_module *modules[] = {read_ttir(*state, plain), read_ttir(*state, text.data)};
    assert_true(hash_equal(ir_module_hash(modules[0]), ir_module_hash(modules[1])));
    ir_module_destroy(modules[0]);
    ir_module_destroy(modules[1]);
    buffer_free(&text);
}

static void what_cannot_be_mapped_is_refused_by_name_and_line(void **state) {
    static const struct {
        const char *text;
        int line;
        const char *cause;
    } rows[] = {
        {KERNEL("%h = tt.histogram %n : tensor<4xi32> -> tensor<4xi32>\n"), 2, "'tt.histogram'"},
        {KERNEL("%f = arith.sitofp %n : i32 to f32\n%g = tt.extern_elementwise %f {symbol = "
                "\"__nv_j0f\"} : (f32) -> f32\n"),
         3, "calls __nv_j0f on f32"},
        {KERNEL("%w = arith.extsi %n : i32 to i64\n%q = tt.int_to_ptr %w : i64 -> !tt.ptr<i32>\n"),
         3, "table of addresses"},
        {KERNEL("%f = tt.fp_to_fp %n : f32 -> f8E4M3FNUZ\n"), 2,
         "in 'tt.fp_to_fp': expected a type"},
        {KERNEL("%v = tt.splat %n : i32 -> tensor<4xi32, #blocked>\n"), 2, "this is TTGIR"},
        {KERNEL(STORE("%missing")), 2, "%missing is not defined"},
        {KERNEL("%v = arith.addi %n : i32\n"), 2, "this 'arith.addi' is not as Triton prints"},
        {KERNEL("%v = arith.addi %n, %c : i32\n" STORE("%v")), 2, "invalid 'addi'"},
        {KERNEL("cf.br ^again\n^again:\ncf.cond_br %c, ^again, ^end\n^end:\n"), 4,
         "a loop of blocks"},
        {KERNEL("tt.call @k(%p, %n, %c) : (!tt.ptr<i32>, i32, i1) -> ()\n"), 2,
         "nests more than 48"},
        {KERNEL("tt.call @other() : () -> ()\n"), 2, "no function @other"},
        {"#a = loc(#a)\ntt.func public @k() {\ntt.return\n} loc(#a)\n", 1, "nests too deep"},
        {"tt.func private @k() {\ntt.return\n}\n", 1, "no public tt.func"},
        {"tt.func public @k() {\ntt.return\n", 3, "the file ends"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        refuses(*state, rows[i].text, rows[i].line, rows[i].cause);
    }
}

static void calls_that_multiply_are_refused_at_the_limit(void **state) {
    struct buffer text = {0};
    buffer_text(&text, "tt.func private @f40() {\ntt.return\n}\n");
    for (int i = 0; i < 40; i++) {
        buffer_format(&text,
                      "tt.func %s @f%d() {\ntt.call @f%d() : () -> ()\ntt.call @f%d() : () -> ()\n"
                      "tt.return\n}\n",
                      i ? "private" : "public", i, i + 1, i + 1);
    }
    refuses(*state, text.data, 0, "more than 100000 ops once its calls are inlined");
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_carries_only_what_changes_and_is_used),
        cmocka_unit_test(a_load_waits_for_the_store_before_it),
        cmocka_unit_test(early_returns_copy_no_code_and_nest_no_deeper),
        cmocka_unit_test(an_op_has_its_place_in_python_and_the_call_that_led_there),
        cmocka_unit_test(a_file_from_windows_is_the_same_kernel),
        cmocka_unit_test(what_cannot_be_mapped_is_refused_by_name_and_line),
        cmocka_unit_test(calls_that_multiply_are_refused_at_the_limit),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
