#include "base/list.h"
#include "bytecode/writer.h"
#include "ir/make.h"
#include "ir/walk.h"
#include "tests/bytecode/transcript.h"
#include "tests/support/kernel.h"
#include "tests/support/tools.h"
#include "tests/support/unit.h"

#include <stdio.h>

#define PARAMETERS "%x: tile<f32>, %i: tile<i32>, %c: tile<i1>, %p: tile<ptr<f32>>"
#define TENSOR "tensor_view<64xf32, strides=[1]>"
#define MAKE_TENSOR "%t = make_tensor_view %p, shape = [64], strides = [1] : " TENSOR "\n"

static int create_context(void **state) {
    *state = ir_context_create();
    return 0;
}

static int destroy_context(void **state) {
    ir_context_destroy(*state);
    return 0;
}

// Requires `since` to be the first version that holds the module, and destroys the module.
static void assert_needs(struct ir_module *module, int since, const char *what) {
    struct buffer bytes = {0};
    struct error error = {0};
    char message[200];
    snprintf(message, sizeof message, "%s needs bytecode 13.%d, but 13.%d was asked for", what,
             since, since - 1);
    assert_false(bytecode_write(module, &(struct bytecode_style){since - 1, true}, &bytes, &error));
    assert_string_equal(error.message, message);
    assert_int_equal(bytes.size, 0);
    assert_int_equal(bytecode_default_version(module), since > 3 ? since : 3);
    bytes = transcript_write(module, since);
    buffer_free(&bytes);
    ir_module_destroy(module);
}

static void what_is_too_new_for_the_version_is_refused_by_name(void **state) {
    static const struct {
        int since;
        const char *what;
        const char *body;
    } rows[] = {
        {2, "the op 'atan2'", "%r = atan2 %x, %x : tile<f32>"},
        {4, "the op 'gdc_wait_tko'", "%r = gdc_wait_tko -> token"},
        {2, "the type 'f8E8M0FNU'", "%r = constant <f8E8M0FNU: 1.0> : tile<f8E8M0FNU>"},
        {3, "the type 'f4E2M1FN'", "%r = constant <f4E2M1FN: 1.0> : tile<2xf4E2M1FN>"},
        {4, "the type 'f8E5M3FNU'", "%r = constant <f8E5M3FNU: 1.0> : tile<f8E5M3FNU>"},
        {3, "the op 'make_strided_view'",
         MAKE_TENSOR "%v = make_strided_view %t : "
                     "strided_view<tile=(8), traversal_strides=[2], " TENSOR ">"},
        {2, "the attribute 'overflow' of 'negi'",
         "%r = negi %i overflow<no_signed_wrap> : tile<i32>"},
        {3, "the attribute 'rounding_mode' of 'exp'", "%r = exp %x rounding<approx> : tile<f32>"},
        {4, "the rounding_mode 'nearest_away'",
         "%r = ftof %x rounding<nearest_away> : tile<f32> -> tile<tf32>"},
        {2, "ordering 'print_tko' with tokens",
         "%a = print_tko \"a\" -> token\n%b = join_tokens %a, %a : token"},
        {4, "'return' inside a loop", "loop {\nif %c {\nreturn\n}\n}"},
        {5, "the pointer attribute of 'tile<ptr<f32, <unicast>>>'",
         "%r = ptr_to_ptr %p : tile<ptr<f32>> -> tile<ptr<f32, <unicast>>>"},
        {5, "the attribute 'inbounds' of 'atomic_red_view_tko'",
         MAKE_TENSOR
         "%v = make_partition_view %t : partition_view<tile=(8), " TENSOR ">\n"
         "%ones = constant <f32: 1.0> : tile<8xf32>\n"
         "%r = atomic_red_view_tko relaxed device %v[%i], addf, %ones inbounds = [true] : "
         "tile<8xf32>, partition_view<tile=(8), " TENSOR ">, tile<i32> -> token"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_needs(kernel_entry(*state, PARAMETERS, rows[i].body), rows[i].since, rows[i].what);
    }
    assert_needs(kernel_entry(*state, "%n: tile<i32> {front.name = \"n\"}", ""), 5,
                 "the attribute 'arg_attrs' of 'entry'");
    assert_needs(
        kernel_parse(
            *state, "#file = #cuda_tile.di_file<\"k.py\" in \"\">\n"
                    "#k = #cuda_tile.di_subprogram<file = #file, line = 1, name = \"k\", "
                    "linkageName = \"k\", "
                    "compileUnit = #cuda_tile.di_compile_unit<file = #file>, flags = declaration>\n"
                    "#start = #cuda_tile.di_loc<loc(\"k.py\":1:0) in #k>\n"
                    "entry @k() {} loc(#start)"),
        5, "the declaration 'k'");
}

static void a_producer_and_a_constant_global_need_13_3(void **state) {
    assert_needs(kernel_parse(*state, "cuda_tile.module @m attributes {producer = \"p\"} {}"), 3,
                 "the attribute 'producer' of 'module'");
    assert_needs(
        kernel_parse(*state, "cuda_tile.module @m { global constant @g <i32: 1> : tile<1xi32> }"),
        3, "the attribute 'constant' of 'global'");
}

static void a_refusal_points_at_the_op(void **state) {
    struct ir_module *module = kernel_entry(*state, PARAMETERS, "\n%r = atan2 %x, %x : tile<f32>");
    struct buffer bytes = {0};
    struct error error = {0};
    assert_false(bytecode_write(module, &(struct bytecode_style){1, false}, &bytes, &error));
    assert_string_equal(error.file, "test.mlir");
    assert_int_equal(error.line, 3);
    assert_false(bytecode_write(module, &(struct bytecode_style){6, false}, &bytes, &error));
    assert_contains(error.message, "bytecode 13.6 is not supported");
    ir_module_destroy(module);
}

static void bytes_are_appended_and_do_not_depend_on_what_is_there(void **state) {
    struct ir_module *module = kernel_load(*state, "examples/cutile/softmax.13.2.tileirbc");
    struct buffer alone = transcript_write(module, 0);
    struct buffer after = {0};
    struct error error = {0};
    buffer_text(&after, "odd");
    assert_ok(bytecode_write(module, &(struct bytecode_style){0, true}, &after, &error), &error);
    assert_int_equal(after.size, 3 + alone.size);
    assert_memory_equal(after.data + 3, alone.data, alone.size);
    assert_memory_equal(alone.data, "\x7fTileIR\0\15\2\0", 12);
    buffer_free(&alone);
    buffer_free(&after);
    ir_module_destroy(module);
}

static void debug_information_can_be_left_out(void **state) {
    struct ir_module *module = kernel_load(*state, "examples/cutile/hash32.13.3.tileirbc");
    struct buffer bytes = {0};
    struct error error = {0};
    assert_ok(bytecode_write(module, &(struct bytecode_style){0, false}, &bytes, &error), &error);
    assert_null(memmem(bytes.data, bytes.size, "kernels.py", strlen("kernels.py")));
    struct ir_module *back = transcript_read(*state, &bytes);
    transcript_assert_same_ops(module, back);
    buffer_free(&bytes);
    ir_module_destroy(back);
    ir_module_destroy(module);
}

// Has both of NVIDIA's tools accept the module, destroys it, and returns what we read back.
static struct ir_module *through_nvidia(struct ir_module *module) {
    struct buffer bytes = transcript_write(module, 0);
    struct buffer text = transcript_disassemble(&bytes);
    transcript_compile(&bytes);
    struct ir_module *back = transcript_read(module->context, &bytes);
    transcript_assert_same_ops(module, back);
    buffer_free(&text);
    buffer_free(&bytes);
    ir_module_destroy(module);
    return back;
}

static void a_module_from_text_compiles_as_13_3_with_no_debug_information(void **state) {
    (void)tools_nvidia("tileiras");
    struct ir_module *back = through_nvidia(kernel_load(*state, "examples/softmax/softmax.mlir"));
    assert_int_equal(back->version, 3);
    IR_EACH_NESTED_OP (op, back->op) {
        assert_null(ir_location_of(op));
    }
    ir_module_destroy(back);
}

static void a_mutant_compiles_and_keeps_the_locations_that_nvidia_allows(void **state) {
    (void)tools_nvidia("tileiras");
    struct ir_module *module = kernel_load(*state, "examples/cutile/hash32.13.1.tileirbc");
    struct ir_module *other = kernel_load(*state, "examples/cutile/softmax.13.1.tileirbc");
    MlirOperation shift = kernel_find(module, IR_SHRI);
    const struct ir_location *inlined = ir_location_of(shift);
    struct ir_builder builder = ir_before(shift);
    MlirValue value = ir_make_unary(&builder, IR_ABSI, ir_operand(shift, IR_LHS));
    builder.location = ir_location_of(kernel_find(other, IR_EXP));
    value = ir_make_unary(&builder, IR_NEGI, value);
    builder.location = ir_location_get(*state, &(struct ir_location){.file = "a.mlir", .line = 1});
    ir_set_operand(shift, IR_LHS, ir_make_binary(&builder, IR_MULHII, value, value));

    struct ir_module *back = through_nvidia(module);
    assert_int_equal(back->version, 1);
    assert_ptr_equal(ir_location_of(kernel_find(back, IR_ABSI)), inlined);
    assert_null(ir_location_of(kernel_find(back, IR_NEGI)));
    assert_null(ir_location_of(kernel_find(back, IR_MULHII)));
    ir_module_destroy(back);
    ir_module_destroy(other);
}

static void a_renamed_entry_compiles_without_its_debug_information(void **state) {
    (void)tools_nvidia("tileiras");
    struct ir_module *module = kernel_load(*state, "examples/cutile/hash32.13.4.tileirbc");
    ir_set_attr(kernel_find(module, IR_ENTRY), IR_ATTR_NAME, ir_string_attr(*state, "other", 5));
    struct ir_module *back = through_nvidia(module);
    assert_null(ir_location_of(kernel_find(back, IR_SHRI)));
    ir_module_destroy(back);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_too_new_for_the_version_is_refused_by_name),
        cmocka_unit_test(a_producer_and_a_constant_global_need_13_3),
        cmocka_unit_test(a_refusal_points_at_the_op),
        cmocka_unit_test(bytes_are_appended_and_do_not_depend_on_what_is_there),
        cmocka_unit_test(debug_information_can_be_left_out),
        cmocka_unit_test(a_module_from_text_compiles_as_13_3_with_no_debug_information),
        cmocka_unit_test(a_mutant_compiles_and_keeps_the_locations_that_nvidia_allows),
        cmocka_unit_test(a_renamed_entry_compiles_without_its_debug_information),
    };
    return cmocka_run_group_tests(tests, create_context, destroy_context);
}
