#include "ir/make.h"
#include "ir/walk.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"
#include "text/printer.h"

static const char authored[] = "cuda_tile.module @m {\n"
                               "  entry @k(%x: tile<f32>, %c: tile<i1>) {\n"
                               "    %id:2, %z = get_tile_block_id : tile<i32>\n"
                               "    %y = if %c -> (tile<f32>) {\n"
                               "      %y = constant <f32: 0.1> : tile<f32>\n"
                               "      yield %y : tile<f32>\n"
                               "    } else {\n"
                               "      %y = negf %x : tile<f32>\n"
                               "      yield %y : tile<f32>\n"
                               "    }\n"
                               "    for %i in (%id#0 to %id#1, step %z) : tile<i32> {\n"
                               "      if %c {\n"
                               "        continue\n"
                               "      }\n"
                               "    }\n"
                               "    return\n"
                               "  }\n"
                               "}\n";

static int start(void **state) {
    *state = ir_context_create();
    return 0;
}

static int finish(void **state) {
    ir_context_destroy(*state);
    return 0;
}

static void text_is_printed_as_its_author_wrote_it(void **state) {
    struct ir_module *module = kernel_parse(*state, authored);
    int lines[16];
    struct buffer text = {0};
    text_print(module, &(struct text_style){.origin_lines = lines}, &text);
    assert_string_equal(text.data, authored);
    // A terminator that is left out has the line of its closing brace.
    const int expected[] = {2, 3, 4, 5, 6, 8, 9, 11, 12, 13, 14, 15, 16};
    assert_int_equal(module->origin_count, 14);
    assert_memory_equal(lines + 1, expected, sizeof expected);
    buffer_free(&text);
    ir_module_destroy(module);
}

static void a_copy_of_an_op_does_not_take_its_name(void **state) {
    struct ir_module *module = kernel_entry(*state, "%x: tile<f32>", "%new0 = negf %x : tile<f32>");
    MlirOperation op = kernel_find(module, IR_NEGF);
    struct ir_builder builder = ir_before(op);
    struct ir_draft draft = ir_draft_of(op);
    ir_set_operand(op, IR_SOURCE, ir_result(ir_build(&builder, &draft), 0));
    struct buffer text = {0};
    text_print(module, &(struct text_style){.stable_names = true}, &text);
    assert_contains(text.data, "%new1 = negf %x : tile<f32>\n    %new0 = negf %new1 :");
    buffer_free(&text);
    ir_module_destroy(module);
}

static void an_op_moved_into_the_scope_of_its_namesake_is_renamed(void **state) {
    struct ir_module *module = kernel_entry(
        *state, "%x: tile<f32>", "loop { %y = absf %x : tile<f32> }\n%y = negf %x : tile<f32>");
    mlirOperationMoveBefore(kernel_find(module, IR_NEGF), kernel_find(module, IR_LOOP));
    struct buffer text = {0};
    text_print(module, &(struct text_style){0}, &text);
    assert_contains(text.data, "%y = negf %x : tile<f32>\n    loop {\n      %0 = absf %x");
    buffer_free(&text);
    ir_module_destroy(module);
}

static void with_stable_names_a_new_op_adds_one_line_and_changes_none(void **state) {
    struct ir_module *module = kernel_load(*state, "examples/cutile/softmax.13.1.tileirbc");
    struct text_style style = {.stable_names = true};
    struct buffer before = {0};
    struct buffer after = {0};
    text_print(module, &style, &before);
    struct ir_builder builder = ir_before(kernel_find(module, IR_REDUCE));
    ir_make_bits(&builder, ir_type_scalar(*state, FORMAT_I8), 7);
    text_print(module, &style, &after);

    const char *line = "    %new0 = constant <i8: 7> : tile<i8>\n";
    assert_contains(after.data, line);
    size_t offset = (size_t)(strstr(after.data, line) - after.data);
    assert_memory_equal(after.data, before.data, offset);
    assert_string_equal(after.data + offset + strlen(line), before.data + offset);
    buffer_free(&before);
    buffer_free(&after);
    ir_module_destroy(module);
}

static void every_float_of_up_to_16_bits_reads_back_exactly(void **state) {
    for (enum format format = FORMAT_E2M1; format <= FORMAT_BF16; format++) {
        int64_t count = (int64_t)format_mask(format) + 1;
        static uint16_t elements[1 << 16];
        for (int64_t bits = 0; bits < count; bits++) {
            format_store(format, elements, (size_t)bits, (uint64_t)bits);
        }
        struct ir_module *module = kernel_entry(*state, "", "");
        struct ir_builder builder = ir_before(kernel_find(module, IR_RETURN));
        struct ir_draft draft = {.opcode = IR_CONSTANT};
        draft.attrs[IR_ATTR_VALUE] =
            ir_dense_attr(*state, (struct ir_dense){format, (size_t)count, elements});
        ir_draft_result(&draft, ir_type_tile(*state, format, 1, &count));
        ir_build(&builder, &draft);

        struct buffer text = {0};
        text_print(module, &(struct text_style){0}, &text);
        struct ir_module *copy = kernel_parse(*state, text.data);
        struct ir_dense read = ir_dense(kernel_find(copy, IR_CONSTANT));
        assert_int_equal(read.count, count);
        assert_memory_equal(read.elements, elements, (size_t)count * format_size(format));
        ir_module_destroy(copy);
        ir_module_destroy(module);
        buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_printed_as_its_author_wrote_it),
        cmocka_unit_test(a_copy_of_an_op_does_not_take_its_name),
        cmocka_unit_test(an_op_moved_into_the_scope_of_its_namesake_is_renamed),
        cmocka_unit_test(with_stable_names_a_new_op_adds_one_line_and_changes_none),
        cmocka_unit_test(every_float_of_up_to_16_bits_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
