#include "base/file.h"
#include "base/list.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"
#include "text/parser.h"

// What the bodies in invalid_ops.txt may name. A body is on line 2.
static const char prelude[] =
    "!i = tile<i32> !f = tile<f32> !p = tile<ptr<i32>> !matrix = tile<2x4xf32> "
    "!tile = tile<2x2xi32> !fp8 = tile<2x2xf8E5M2> !scales = tile<2x2xf8E8M0FNU> "
    "!tensor = tensor_view<8x8xi32, strides=[8,1]> !view = partition_view<tile=(2x2), !tensor> "
    "!gather = gather_scatter_view<tile=(2x2), !tensor, sparse_dim=0> "
    "!all = tensor_view<8xf32, strides=[1], #cuda_tile.ptr_attr<multicast>> "
    "!shared = partition_view<tile=(2), !all> !to_all = tile<ptr<f32, <multicast>>> "
    "global @table <i32: 0> : tile<4xi32> "
    "entry @k(%n: !i, %wide: tile<i64>, %x: !f, %h: tile<f16>, %c: tile<i1>, %p: !p) { "
    "%lanes = iota : tile<4xi32> %matrix = constant <f32: 0.0> : !matrix "
    "%tile = constant <i32: 0> : !tile "
    "%tensor = make_tensor_view %p, shape = [8, 8], strides = [8, 1] : !tensor "
    "%to_all = ptr_to_ptr %p : !p -> !to_all "
    "%all = make_tensor_view %to_all, shape = [8], strides = [1] : !to_all -> !all "
    "%shared = make_partition_view %all : !shared %pair = constant <f32: 0.0> : tile<2xf32> "
    "%view = make_partition_view %tensor : !view\n";

#define DEBUG_SCOPES                                                                               \
    "#file = #cuda_tile.di_file<\"k.py\" in \"\"> #unit = #cuda_tile.di_compile_unit<file = "      \
    "#file>"                                                                                       \
    "#k = #cuda_tile.di_subprogram<file = #file, line = 1, name = \"k\", linkageName = \"k\", "    \
    "compileUnit = #unit> #in_k = #cuda_tile.di_loc<loc(\"k.py\":1:0) in #k>\n"

static int start(void **state) {
    *state = ir_context_create();
    return 0;
}

static int finish(void **state) {
    ir_context_destroy(*state);
    return 0;
}

// Destroys the module.
static struct error refusal(struct ir_module *module, const char *message) {
    struct error error = {0};
    if (ir_verify(module, &error)) {
        fail_msg("the module verifies, but expected \"%s\"", message);
    }
    assert_contains(error.message, message);
    ir_module_destroy(module);
    return error;
}

static struct error text_refusal(struct ir_context *context, const char *text,
                                 const char *message) {
    struct error error = {0};
    struct ir_module *module = text_parse(context, "bad.mlir", text, strlen(text), &error);
    assert_ok(module, &error);
    return refusal(module, message);
}

static void each_rule_refuses_the_op_that_breaks_it(void **state) {
    struct error error = {0};
    struct buffer cases = {0};
    assert_ok(file_read(SOURCE_ROOT "/tests/ir/invalid_ops.txt", 1 << 20, &cases, &error), &error);
    int count = 0;
    char *rest = NULL;
    for (char *body = strtok_r(cases.data, "\n", &rest); body; body = strtok_r(NULL, "\n", &rest)) {
        if (*body == '#') {
            continue;
        }
        const char *message = strtok_r(NULL, "\n", &rest);
        assert_true(message && *message == ' ');
        struct buffer text = {0};
        buffer_format(&text, "%s%s\n}", prelude, body);
        error = text_refusal(*state, text.data, message + strspn(message, " "));
        assert_int_equal(error.line, 2);
        buffer_free(&text);
        count++;
    }
    assert_true(count > 100);
    buffer_free(&cases);
}

static void a_module_holds_only_well_formed_entries_and_globals(void **state) {
    static const char *const cases[][2] = {
        {"make_token : token", "it must be inside an entry"},
        {"module @a {} module @b {}", "a file holds one module"},
        {"entry @k() {} global @k <i8: 0> : tile<1xi8>", "@k is defined twice"},
        {"global @g <i8: 0> : tile<2x2xi8>", "the number of axes must be 1, not 2"},
        {"entry @k(%x: tile<2xf32>) {}", "the parameter must be a scalar"},
        {DEBUG_SCOPES "entry @other() {} loc(#in_k)", "a subprogram linked as 'other'"},
        {DEBUG_SCOPES "entry @k() {} loc(callsite(#in_k at #in_k))", "cannot be a call site"},
        {DEBUG_SCOPES "entry @k() { return loc(#in_k) }", "not within its entry's"},
        {DEBUG_SCOPES "global @g <i8: 0> : tile<1xi8> loc(#in_k)", "cannot have a debug scope"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_refusal(*state, cases[i][0], cases[i][1]);
    }
}

// The parser cannot produce the faults below, but a mutator can.

static struct ir_module *branches(struct ir_context *context) {
    return kernel_entry(context, "%x: tile<f32>, %c: tile<i1>",
                        "%r = if %c -> (tile<f32>) {\n"
                        "  %a = absf %x : tile<f32>\n"
                        "  %b = ceil %a : tile<f32>\n"
                        "  yield %b : tile<f32>\n"
                        "} else {\n"
                        "  %d = negf %x : tile<f32>\n"
                        "  yield %d : tile<f32>\n"
                        "}\n"
                        "%e = exp %r : tile<f32>");
}

static void a_value_must_dominate_its_uses(void **state) {
    static const struct {
        enum ir_opcode user, definer;
        int line;
    } uses[] = {
        {IR_ABSF, IR_ABSF, 3}, // its own result
        {IR_ABSF, IR_CEIL, 3}, // a later op's
        {IR_ABSF, IR_IF, 3},   // that of the op around it
        {IR_NEGF, IR_ABSF, 7}, // one from the other arm
        {IR_EXP, IR_NEGF, 10}, // one from a block that has ended
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        struct ir_module *module = branches(*state);
        ir_set_operand(kernel_find(module, uses[i].user), IR_SOURCE,
                       ir_result(kernel_find(module, uses[i].definer), 0));
        assert_int_equal(refusal(module, "operand 1 is not defined before it").line, uses[i].line);
    }
}

static void one_entry_cannot_use_the_values_of_another(void **state) {
    struct ir_module *module =
        kernel_parse(*state, "entry @a() { %t = iota : tile<2xi8> }\n"
                             "entry @b(%n: tile<i8>) { %m = absi %n : tile<i8> }");
    ir_set_operand(kernel_find(module, IR_ABSI), IR_SOURCE,
                   ir_result(kernel_find(module, IR_IOTA), 0));
    refusal(module, "is not defined before it");
}

static void a_block_must_keep_its_terminator(void **state) {
    struct ir_module *module = branches(*state);
    ir_erase(kernel_find(module, IR_YIELD));
    refusal(module, "invalid 'if': its block does not end in a terminator");
}

static void an_enum_must_hold_one_of_its_values(void **state) {
    struct ir_module *module = branches(*state);
    ir_set_number(kernel_find(module, IR_EXP), IR_ATTR_ROUNDING, 8);
    refusal(module, "its rounding_mode has no such value");
}

static void a_constant_must_fill_its_tile(void **state) {
    struct ir_module *module = kernel_entry(*state, "", "constant <i8: 0> : tile<4xi8>");
    ir_set_attr(kernel_find(module, IR_CONSTANT), IR_ATTR_VALUE,
                ir_dense_attr(*state, (struct ir_dense){FORMAT_I8, 2, "\1\2"}));
    refusal(module, "2 elements of i8 do not make a tile<4xi8>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_refuses_the_op_that_breaks_it),
        cmocka_unit_test(a_module_holds_only_well_formed_entries_and_globals),
        cmocka_unit_test(a_value_must_dominate_its_uses),
        cmocka_unit_test(one_entry_cannot_use_the_values_of_another),
        cmocka_unit_test(a_block_must_keep_its_terminator),
        cmocka_unit_test(an_enum_must_hold_one_of_its_values),
        cmocka_unit_test(a_constant_must_fill_its_tile),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
