// Files are assembled here byte by byte, from the format's description.
#include "bytecode/emit.h"
#include "bytecode/reader.h"
#include "ir/verify.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define RETURN 0x5C, 0, 0
#define YIELD 0x6D, 0, 0
#define MAKE_TOKEN 0x44, TOKEN
// Up to the count of the ops in its first arm.
#define IF 0x32, 0, 0, 2, 1, 0

enum {
    I1,
    FLAG,
    SIGNATURE,
    TOKEN,
    FIRST_FREE_TYPE
};

// One entry, @k, that takes a tile<i1> as value 0. String 0 is "k".
struct assembly {
    struct ir_context *context;
    int version;
    struct item_pool strings, types, constants, records;
    struct buffer attributes; // of the entry, as 13.5 has them
    struct buffer body;
    uint64_t location; // of the entry and of each op, if there are any records
    struct ir_module *module;
    struct error error;
};

static int begin(void **state) {
    struct assembly *it = test_calloc(1, sizeof *it);
    it->context = ir_context_create();
    it->version = 4;
    item_pool_add(&it->strings, "k", 1);
    item_pool_add(&it->types, BYTES(0));
    item_pool_add(&it->types, BYTES(13, I1, 0));
    item_pool_add(&it->types, BYTES(16, 1, FLAG, 0));
    item_pool_add(&it->types, BYTES(17));
    *state = it;
    return 0;
}

static int end(void **state) {
    struct assembly *it = *state;
    item_pool_free(&it->strings);
    item_pool_free(&it->types);
    item_pool_free(&it->constants);
    item_pool_free(&it->records);
    buffer_free(&it->body);
    ir_module_destroy(it->module);
    ir_context_destroy(it->context);
    test_free(it);
    return 0;
}

static void add_table(struct buffer *file, int id, const struct item_pool *pool, size_t width) {
    struct buffer section = {0};
    emit_table(&section, pool, width);
    emit_section(file, id, width, &section);
}

// Reads the file, and empties the body for the next one.
static bool read_assembly(struct assembly *it) {
    struct buffer file = {0};
    struct buffer section = {0};
    buffer_append(&file, BYTES(0x7F, 'T', 'i', 'l', 'e', 'I', 'R', 0, 13, it->version, 0, 0));
    buffer_append(&section, BYTES(1, 0, SIGNATURE, 2, it->location != 0));
    buffer_append(&section, buffer_string(&it->attributes), it->attributes.size);
    emit_varint(&section, it->body.size);
    buffer_append(&section, it->body.data, it->body.size);
    emit_section(&file, 2, 8, &section);
    if (it->location) {
        buffer_append(&section, BYTES(1, 0xCB, 0xCB, 0xCB, 0, 0, 0, 0, 2));
        emit_padding(&section, 8);
        emit_fixed(&section, it->location, 8);
        emit_fixed(&section, it->location, 8);
        emit_table(&section, &it->records, 4);
        emit_section(&file, 3, 8, &section);
    }
    add_table(&file, 4, &it->constants, 8);
    add_table(&file, 5, &it->types, 4);
    add_table(&file, 1, &it->strings, 4);
    buffer_byte(&file, 0);
    ir_module_destroy(it->module);
    it->module = bytecode_read(it->context, "made.tileirbc", file.data, file.size, &it->error);
    buffer_free(&file);
    buffer_free(&it->attributes);
    buffer_free(&it->body);
    return it->module;
}

static void add_ops(struct assembly *it, int times, const uint8_t *bytes, size_t size) {
    for (int i = 0; i < times; i++) {
        buffer_append(&it->body, bytes, size);
    }
}

static void assert_read(struct assembly *it, const uint8_t *last_ops, size_t size) {
    add_ops(it, 1, last_ops, size);
    assert_ok(read_assembly(it), &it->error);
}

static void assert_refused(struct assembly *it, const uint8_t *last_ops, size_t size,
                           const char *cause) {
    add_ops(it, 1, last_ops, size);
    assert_false(read_assembly(it));
    assert_int_equal(it->error.kind, ERROR_INPUT);
    assert_string_equal(it->error.file, "made.tileirbc");
    assert_contains(it->error.message, cause);
}

static void a_version_that_is_not_supported_is_named(void **state) {
    struct assembly *it = *state;
    it->version = 6;
    assert_refused(it, BYTES(RETURN), "bytecode 13.6 is not supported");
    it->version = 0;
    assert_refused(it, BYTES(RETURN), "bytecode 13.0 is not supported");
    assert_null(bytecode_read(it->context, "f", "\x7fTileIR\0\16\1\0", 12, &it->error));
    assert_contains(it->error.message, "bytecode 14.1 is not supported");
    assert_null(bytecode_read(it->context, "f", "\x7fTileIR\0\15\4\1", 12, &it->error));
    assert_contains(it->error.message, "13.4 with preview features");
    assert_null(bytecode_read(it->context, "f", NULL, 0, &it->error));
    assert_contains(it->error.message, "not Tile IR bytecode");
}

static void what_is_newer_than_the_file_is_named(void **state) {
    struct assembly *it = *state;
    assert_read(it, BYTES(0x78, TOKEN, 0, RETURN));
    it->version = 3;
    assert_refused(it, BYTES(0x78, TOKEN, 0, RETURN), "'gdc_wait_tko' needs bytecode 13.4");
    assert_refused(it, BYTES(0x2A, FLAG, 7, 0, RETURN), "'nearest_away' needs bytecode 13.4");
    item_pool_add(&it->types, BYTES(0x82, 1));
    item_pool_add(&it->types, BYTES(13, FIRST_FREE_TYPE, 0));
    assert_refused(it, BYTES(0x09, FIRST_FREE_TYPE + 1, 0), "'f8E5M3FNU' needs bytecode 13.4");
}

static void multicast_is_newer_than_13_4(void **state) {
    struct assembly *it = *state;
    assert_refused(it, BYTES(0x7D), "'multimem_store_view_tko' needs bytecode 13.5");
    item_pool_add(&it->types, BYTES(12, 1, I1, 2));
    item_pool_add(&it->types, BYTES(13, FIRST_FREE_TYPE, 0));
    assert_refused(it, BYTES(0x09, FIRST_FREE_TYPE + 1, 0), "'multicast' needs bytecode 13.5");
}

static void an_entry_of_13_5_has_hints_and_attributes_of_arguments(void **state) {
    struct assembly *it = *state;
    it->version = 5;
    item_pool_add(&it->strings, "a.b", 3);
    assert_refused(it, BYTES(RETURN), "expected optimization hints");
    buffer_append(&it->attributes, BYTES(11, 0, 6, 1, 10, 0));
    assert_read(it, BYTES(RETURN));
    MlirOperation entry = ir_module_find(it->module, IR_ENTRY, "k");
    assert_null(ir_attr(entry, IR_ATTR_HINTS).ptr);
    assert_null(ir_attr(entry, IR_ATTR_ARGUMENTS).ptr);
    buffer_append(&it->attributes, BYTES(11, 0, 6, 1, 10, 1, 1, 3, 1));
    assert_read(it, BYTES(RETURN));
    assert_non_null(ir_argument_attrs(ir_module_find(it->module, IR_ENTRY, "k"), 0).ptr);
    buffer_append(&it->attributes, BYTES(11, 0, 6, 1, 10, 1, 0, 3, 1));
    assert_refused(it, BYTES(RETURN), "the parameter attribute 'k' has no dialect's prefix");
    buffer_append(&it->attributes, BYTES(11, 0, 6, 1, 10, 1, 1, 6, 0));
    assert_refused(it, BYTES(RETURN), "must be a bool, an integer, a string or a predicate");
}

static void a_fault_is_reported_with_its_byte(void **state) {
    // The header has 12 bytes, the section's head 4 and the entry's head 6.
    assert_refused(*state, BYTES(MAKE_TOKEN, 0x7E, FLAG, 0), "at byte 24: opcode 0x7E is no");
}

static void malformed_ops_are_refused(void **state) {
    assert_refused(*state, BYTES(0x01, FLAG, 1), "uses value 1, which is not defined");
    assert_refused(*state, BYTES(0x01, 99, 0), "there is no type 99");
    assert_refused(*state, BYTES(0x01, SIGNATURE, 0), "expected a tile, token or view type");
    assert_refused(*state, BYTES(0x03, FLAG, 4, 0, 0), "overflow is 4, and may be at most 3");
    assert_refused(*state, BYTES(0x02, FLAG, 2, 0, 0, 0), "the flags field of an op is 2");
    assert_refused(*state, BYTES(0x05, 7, 0), "there is no string 7");
    assert_refused(*state, BYTES(0x5C, 1, FLAG, 0), "'return' has 0 results, not 1");
    assert_refused(*state, BYTES(0x29, 0, 0, 2, 0, 0), "'for' needs at least 3 operands");
    assert_refused(*state, BYTES(0x32, 0, 0, 1), "'if' must have 2 regions");
    assert_refused(*state, BYTES(0x41, 0, 0, 1, 0), "'loop' has an empty region");
    assert_refused(*state, BYTES(0x16), "'entry' cannot stand inside an entry");
    assert_refused(*state, BYTES(0x01, FLAG), "cut short");
    assert_refused(*state, BYTES(0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 2),
                   "does not fit in 64 bits");
}

static void a_value_is_not_visible_after_its_region(void **state) {
    assert_read(*state, BYTES(IF, 3, 0x01, FLAG, 0, 0x01, FLAG, 1, YIELD, 0, RETURN));
    assert_refused(*state, BYTES(IF, 2, 0x01, FLAG, 0, YIELD, 0, 0x01, FLAG, 1), "uses value 1");
}

static void an_if_with_no_else_gets_an_empty_one(void **state) {
    struct assembly *it = *state;
    assert_read(it, BYTES(IF, 1, YIELD, 0, RETURN));
    assert_ok(ir_verify(it->module, &it->error), &it->error);
    MlirBlock otherwise = ir_body(kernel_find(it->module, IR_IF), 1);
    assert_true(ir_is(mlirBlockGetFirstOperation(otherwise), IR_YIELD));
}

static void a_print_of_13_1_takes_no_value_number(void **state) {
    struct assembly *it = *state;
    it->version = 1;
    assert_read(it, BYTES(0x55, 0, 0, 0, 0x01, FLAG, 0, 0x05, 0, 1, RETURN));
    MlirValue checked = ir_operand(kernel_find(it->module, IR_ASSERT), IR_CONDITION);
    assert_true(ir_is(ir_definer(checked), IR_ABSI));
    assert_int_equal(ir_result_count(kernel_find(it->module, IR_PRINT_TKO)), 1);
}

static void a_load_may_have_padding_and_no_mask(void **state) {
    struct assembly *it = *state;
    assert_read(it, BYTES(0x3D, FLAG, TOKEN, 0x08, 0, 0, 0, RETURN));
    assert_null(ir_operand(kernel_find(it->module, IR_LOAD_PTR_TKO), IR_MASK).ptr);
    assert_non_null(ir_operand(kernel_find(it->module, IR_LOAD_PTR_TKO), IR_PADDING).ptr);
}

// Reads a constant of 16 lanes, whose elements have the type of that tag.
static bool read_constant(struct assembly *it, uint8_t tag, const uint8_t *data, size_t size) {
    uint8_t element = (uint8_t)item_pool_add(&it->types, &tag, 1);
    uint64_t tile = item_pool_add(&it->types, BYTES(13, element, 1, 16, 0, 0, 0, 0, 0, 0, 0));
    add_ops(it, 1, BYTES(0x10, tile, item_pool_add(&it->constants, data, size), RETURN));
    return read_assembly(it);
}

static uint64_t lane_of(const struct assembly *it, size_t lane) {
    return ir_dense_bits(ir_dense(kernel_find(it->module, IR_CONSTANT)), lane);
}

static void constants_of_i1_are_packed_or_one_for_all(void **state) {
    struct assembly *it = *state;
    assert_true(read_constant(it, 0, BYTES(2, 0x02, 0x80)));
    for (size_t lane = 0; lane < 16; lane++) {
        assert_int_equal(lane_of(it, lane), lane == 1 || lane == 15);
    }
    assert_true(read_constant(it, 0, BYTES(1, 0xFF)));
    assert_int_equal(lane_of(it, 15), 1);
    assert_false(read_constant(it, 0, BYTES(3, 1, 1, 1)));
    assert_contains(it->error.message, "a constant of 3 bytes cannot be a tile<16xi1>");
}

static void a_tf32_constant_has_19_bits(void **state) {
    assert_true(read_constant(*state, 8, BYTES(3, 0x00, 0xFC, 0x01)));
    assert_int_equal(lane_of(*state, 7), 0x3F800000); // 1.0
}

static void add_nested_ifs(struct assembly *it, int depth) {
    add_ops(it, depth - 1, BYTES(IF, 2));
    add_ops(it, 1, BYTES(IF, 1));
    add_ops(it, depth, BYTES(YIELD, 0));
}

static void nesting_is_limited(void **state) {
    add_nested_ifs(*state, IR_MAX_NESTING - 1);
    assert_read(*state, BYTES(RETURN));
    add_nested_ifs(*state, IR_MAX_NESTING);
    assert_refused(*state, BYTES(RETURN), "regions nest more than 64 deep");
    add_nested_ifs(*state, 1000000);
    assert_refused(*state, BYTES(RETURN), "regions nest more than 64 deep");
}

static void ops_operands_and_results_are_limited(void **state) {
    add_ops(*state, IR_MAX_OPS, BYTES(MAKE_TOKEN));
    assert_refused(*state, BYTES(RETURN), "more than 100000 ops");
    assert_refused(*state, BYTES(0x3C, 1, TOKEN, 0x81, 2), "the number of operands is 257");
    assert_refused(*state, BYTES(0x41, 0x81, 1), "the number of results is 129");
    add_ops(*state, 1, BYTES(0x43, 1, FLAG, 0, 0x80, 2)); // a base and 256 sizes
    add_ops(*state, 256, BYTES(0));
    assert_refused(*state, BYTES(0, RETURN), "more than 256 operands");
}

static void one_large_string_cannot_be_used_without_end(void **state) {
    struct assembly *it = *state;
    struct buffer text = {0};
    memset(buffer_extend(&text, 1 << 20), 'x', 1 << 20);
    item_pool_take(&it->strings, &text);
    add_ops(it, 100000, BYTES(0x05, 1, 0));
    assert_refused(it, BYTES(RETURN), "come to more than 256 MiB");
}

static uint64_t add_record(struct assembly *it, const uint8_t *bytes, size_t size) {
    it->location = item_pool_add(&it->records, bytes, size) + 1;
    return it->location;
}

// A location on that line of a subprogram.
static uint64_t add_line(struct assembly *it, uint8_t line) {
    uint64_t file = add_record(it, BYTES(2, 0, 0));
    uint64_t unit = add_record(it, BYTES(1, file));
    uint64_t subprogram = add_record(it, BYTES(5, file, 1, 0, 0, unit, 1));
    return add_record(it, BYTES(4, subprogram, 0, line, 0));
}

static void calls_that_nest_on_the_callee_side_become_one_chain(void **state) {
    struct assembly *it = *state;
    uint64_t lines[] = {add_line(it, 10), add_line(it, 20), add_line(it, 30)};
    uint64_t inner = add_record(it, BYTES(6, lines[0], lines[1]));
    add_record(it, BYTES(6, inner, lines[2]));
    assert_read(it, BYTES(RETURN));
    const struct ir_location *chain = ir_location_of(kernel_find(it->module, IR_RETURN));
    assert_int_equal(chain->line, 10);
    assert_int_equal(chain->caller->line, 20);
    assert_int_equal(chain->caller->caller->line, 30);
    assert_null(chain->caller->caller->caller);
}

static void debug_information_cannot_loop_or_double_without_end(void **state) {
    struct assembly *it = *state;
    add_record(it, BYTES(6, 1, 1));
    assert_refused(it, BYTES(RETURN), "refers to itself");
    uint64_t chain = add_line(it, 1);
    for (int i = 0; i < 60; i++) {
        chain = add_record(it, BYTES(6, chain, chain));
    }
    assert_refused(it, BYTES(RETURN), "nests more than 128 deep");
    add_record(it, BYTES(2, 0, 0));
    assert_refused(it, BYTES(RETURN), "expected a location");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_version_that_is_not_supported_is_named),
        TEST(what_is_newer_than_the_file_is_named),
        TEST(multicast_is_newer_than_13_4),
        TEST(an_entry_of_13_5_has_hints_and_attributes_of_arguments),
        TEST(a_fault_is_reported_with_its_byte),
        TEST(malformed_ops_are_refused),
        TEST(a_value_is_not_visible_after_its_region),
        TEST(an_if_with_no_else_gets_an_empty_one),
        TEST(a_print_of_13_1_takes_no_value_number),
        TEST(a_load_may_have_padding_and_no_mask),
        TEST(constants_of_i1_are_packed_or_one_for_all),
        TEST(a_tf32_constant_has_19_bits),
        TEST(nesting_is_limited),
        TEST(ops_operands_and_results_are_limited),
        TEST(one_large_string_cannot_be_used_without_end),
        TEST(calls_that_nest_on_the_callee_side_become_one_chain),
        TEST(debug_information_cannot_loop_or_double_without_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
