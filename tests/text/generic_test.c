#include "base/list.h"
#include "ir/make.h"
#include "ir/walk.h"
#include "subject/kernel_file.h"
#include "tests/support/kernel.h"
#include "tests/support/unit.h"
#include "text/generic.h"

#include <mlir-c/BuiltinTypes.h>
#include <pthread.h>

#define F32 "!cuda_tile.tile<f32>"
#define END "\"cuda_tile.return\"() : () -> ()"
#define HEAD "\"cuda_tile.module\"() ({ \"cuda_tile.entry\"() ({ ^bb0(%x: " F32 "):\n"
#define TAIL                                                                                       \
    "\n" END " }) {sym_name = \"k\"} : () -> () }) {sym_name = \"m\", " GENERIC_MARK               \
    " = \"any\"} : () -> ()"
// The body is on line 2.
#define FILE_OF(body) HEAD body TAIL
#define ABSF(attributes) "%y = \"cuda_tile.absf\"(%x) " attributes " : (" F32 ") -> " F32
#define CONSTANT(value) "%c = \"cuda_tile.constant\"() {value = " value "} : () -> " F32

static int start(void **state) {
    *state = ir_context_create();
    return 0;
}

static int finish(void **state) {
    ir_context_destroy(*state);
    return 0;
}

static struct error refusal(struct ir_context *context, const char *text, const char *message) {
    struct error error = {0};
    assert_true(generic_is_marked(text, strlen(text)));
    if (kernel_file_parse(context, "bad.mlir", text, strlen(text), &error)) {
        fail_msg("this was read:\n%.500s", text);
    }
    assert_contains(error.message, message);
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_string_equal(error.file, "bad.mlir");
    return error;
}

static void append(MlirStringRef text, void *buffer) {
    buffer_append(buffer, text.data, text.length);
}

static struct buffer print_with_mlir(const struct ir_module *module) {
    struct buffer text = {0};
    MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
    mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
    mlirOperationPrintWithFlags(module->op, flags, append, &text);
    mlirOpPrintingFlagsDestroy(flags);
    return text;
}

// An address in a type, an attribute or a location would differ between the two.
static void a_module_in_memory_is_the_same_mlir_in_every_context(void **state) {
    struct ir_context *elsewhere = ir_context_create();
    struct ir_module *a = kernel_load(*state, "examples/cutile/attention.tileirbc");
    struct ir_module *b = kernel_load(elsewhere, "examples/cutile/attention.tileirbc");
    struct buffer first = print_with_mlir(a);
    struct buffer second = print_with_mlir(b);
    assert_string_equal(first.data, second.data);
    assert_contains(first.data, "di_subprogram");
    MlirContext mlir = ir_context_mlir(*state);
    MlirType parsed = mlirTypeParseGet(mlir, mlirStringRefCreateFromCString(F32));
    assert_ptr_equal(parsed.ptr, ir_type_scalar(*state, FORMAT_F32)->mlir.ptr);
    buffer_free(&first);
    buffer_free(&second);
    ir_module_destroy(a);
    ir_module_destroy(b);
    ir_context_destroy(elsewhere);
}

static void *count_wrong_descriptions(void *count) {
    for (int round = 0; round < 20; round++) {
        struct ir_context *context = ir_context_create();
        for (int64_t size = 1; size <= 2000; size++) {
            const struct ir_type *type = ir_type_tile(context, FORMAT_I8, 1, &size);
            *(int *)count += ir_type_from_mlir(type->mlir) != type;
        }
        ir_context_destroy(context);
    }
    return NULL;
}

static void contexts_on_several_threads_find_their_own_descriptions(void **state) {
    (void)state;
    pthread_t threads[4];
    int wrong[COUNT_OF(threads)] = {0};
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, count_wrong_descriptions, &wrong[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(wrong[i], 0);
    }
}

static void spellings_that_mlir_takes_as_equal_give_one_module(void **state) {
    static const char *const spellings[] = {
        FILE_OF(ABSF("")),
        "\xEF\xBB\xBF// caf\xC3\xA9 \"[\r\nmodule {\r\n" FILE_OF(ABSF("") "\r") "\r\n}\r\n",
        "!t = " F32 "\n" FILE_OF("%y = \"cuda_tile.absf\"(%x) {other.note = \"//\"} : (!t) -> !t"),
        "#n = 1\n" FILE_OF(ABSF("{other.note = [#n, #other.thing<[a, b]>]}")),
    };
    static const int lines[] = {2, 4, 3, 3};
    struct ir_module *plain =
        kernel_parse(*state, "entry @k(%x: tile<f32>) { absf %x : tile<f32> }");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_true(generic_is_marked(spellings[i], strlen(spellings[i])));
        struct ir_module *module = kernel_parse(*state, spellings[i]);
        assert_true(hash_equal(ir_module_hash(module), ir_module_hash(plain)));
        assert_int_equal(ir_location_of(kernel_find(module, IR_ABSF))->line, lines[i]);
        ir_module_destroy(module);
    }
    ir_module_destroy(plain);
}

static void the_mark_does_not_count_in_a_comment_or_a_string(void **state) {
    ir_module_destroy(kernel_entry(*state, "",
                                   "// " GENERIC_MARK " = \"any\"\n"
                                   "print_tko \"" GENERIC_MARK " = \" -> token"));
}

static void each_mistake_is_named_at_its_line(void **state) {
    static const char *const mistakes[][2] = {
        // Found by MLIR:
        {FILE_OF("%y = \"cuda_tile.absf\"(%z) : (" F32 ") -> " F32), "undeclared SSA value"},
        {FILE_OF("%y = \"cuda_tile.absf\"(%x) : (f32) -> f32"), "expects different type"},
        {FILE_OF("%y = absf %x : f32"), "custom op 'absf' is unknown"},
        // Found in its ops, and blamed on the line even if the op says that it is from elsewhere:
        {FILE_OF("\"cuda_tile.abzf\"() : () -> () loc(\"a.py\":9:9)"), "did you mean 'absf'?"},
        {FILE_OF("\"arith.addf\"() : () -> ()"), "unknown op 'arith.addf'"},
        {FILE_OF("%y = \"cuda_tile.addf\"() : () -> " F32), "cannot take these 0 operands"},
        {FILE_OF("%y = \"cuda_tile.absf\"(%y) : (" F32 ") -> " F32), "used before it is defined"},
        {FILE_OF("\"cuda_tile.loop\"() : () -> ()"), "'loop' has 1 regions"},
        {FILE_OF("\"cuda_tile.loop\"() ({}) : () -> ()"), "must hold one block"},
        {FILE_OF("\"cuda_tile.loop\"() ({ " END " ^b: " END " }) : () -> ()"),
         "must hold one block"},
        {FILE_OF("\"cuda_tile.loop\"() ({ \"cuda_tile.break\"()[^b] : () -> () ^b: " END
                 " }) : () -> ()"),
         "must hold one block"},
        {FILE_OF("%t = \"cuda_tile.make_token\"() : () -> index"), "unknown type 'index'"},
        {FILE_OF("%t = \"cuda_tile.make_token\"() : () -> !cuda_tile.token<x>"), "end of the type"},
        {FILE_OF(ABSF("{dim = 0}")), "in 'dim': 'absf' has no such attribute"},
        {FILE_OF(ABSF("{operandSegmentSizes = array<i32: -1>}")), "cannot take these 1 operands"},
        {FILE_OF(ABSF("{" GENERIC_MARK " = \"13.9\"}")), "or \"13.1\" to \"13.5\""},
        {FILE_OF("%y = \"cuda_tile.exp\"(%x) {rounding_mode = \"full\"} : (" F32 ") -> " F32),
         "in 'rounding_mode': expected nearest_even"},
        {FILE_OF(CONSTANT("1.0 : f32")), "in 'value': expected '<'"},
        {FILE_OF(CONSTANT("dense<1.0> : tensor<99999999999xf32>")), "but the result is not"},
        // Found by the verifier:
        {FILE_OF("%c = \"cuda_tile.constant\"() : () -> " F32), "needs the attribute 'value'"},
        {FILE_OF("\"cuda_tile.absf\"(%x) : (" F32 ") -> ()"), "results must be 1, not 0"},
        {FILE_OF("%y = \"cuda_tile.absf\"(%x, %x) : (" F32 ", " F32 ") -> " F32),
         "one source, not 2"},
        // Kept from MLIR:
        {FILE_OF("%y = \"cuda_tile.absf\"(%x#4000000000) : (f32) -> f32"), "from 0 to 127"},
        {FILE_OF(CONSTANT("dense<[1]> : tensor<1x!a.b>")), "the type !a.b is not defined"},
        {FILE_OF(CONSTANT("dense<> : tensor<4xf32>")), "expected a float"},
        {FILE_OF(ABSF("{a.b = 1 : i16777215}")), "at most 64 bits"},
        {FILE_OF(ABSF("{a.b = affine_map<() -> (--1)>}")), "no use for MLIR's '<'"},
        {FILE_OF(ABSF("{operandSegmentSizes = array<i1: 1>}")), "no use for MLIR's '<'"},
        {"\n{-#dialect_resources: {builtin: {b: \"0x0000000001\"}}#-}" FILE_OF(""),
         "MLIR's resources"},
        {FILE_OF(ABSF("<{flush_to_zero}>")), "no use for MLIR's '<'"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct error error = refusal(*state, mistakes[i][0], mistakes[i][1]);
        if (error.line != 2) {
            fail_msg("\"%s\" is on line %d", error.message, error.line);
        }
    }
}

static void repeat(struct buffer *text, const char *piece, int count) {
    for (int i = 0; i < count; i++) {
        buffer_text(text, piece);
    }
}

static void input_past_a_limit_is_refused(void **state) {
    static const struct {
        const char *head, *opening, *closing;
        int count;
        const char *message;
    } excesses[] = {
        {"", "\"cuda_tile.loop\"() ({", END "}) : () -> ()", IR_MAX_NESTING, "at most 64 deep"},
        {"", "\"cuda_tile.loop\"() ({", "}) : () -> ()", 50000, "nests more than 528 deep"},
        {"\"a.b\"() {c = ", "[", "]", 1000000, "nests more than 528 deep"},
        {"\"a.b\"() {c = #a.b<//>, d = ", "[", "\n>", 1000000, "expected"},
        {"\"a.b\"() {c = ", "9", "", 1000000, "at most 4096 bytes"},
        {"", END, "", IR_MAX_OPS, "at most 100000 ops"},
    };
    for (size_t i = 0; i < COUNT_OF(excesses); i++) {
        struct buffer text = {0};
        buffer_format(&text, "%s%s", HEAD, excesses[i].head);
        repeat(&text, excesses[i].opening, excesses[i].count);
        repeat(&text, excesses[i].closing, excesses[i].count);
        buffer_text(&text, TAIL);
        refusal(*state, text.data, excesses[i].message);
        buffer_free(&text);
    }
}

static void aliases_cannot_hide_depth_or_size(void **state) {
    for (int doubles = 0; doubles < 2; doubles++) {
        struct buffer text = {0};
        buffer_text(&text, "#a0 = 1\n");
        for (int i = 0; i < 1000; i++) {
            buffer_format(&text, "#a%d = [#a%d, #a%d]\n", i + 1, i, doubles ? i : 0);
        }
        buffer_text(&text, FILE_OF(CONSTANT("#a1000")));
        refusal(*state, text.data, doubles ? "aliases written out" : "nests more than");
        buffer_free(&text);
    }
}

static void the_deepest_regions_calls_and_scopes_read_back(void **state) {
    struct ir_module *module = kernel_load(*state, "tests/modules/debug.13.1.mlir");
    struct ir_builder builder = ir_before(kernel_find(module, IR_ADDI));
    struct ir_location place = *builder.location;
    while (place.scope->depth < IR_MAX_DEBUG_DEPTH) {
        struct ir_scope block = *place.scope;
        block.parent = place.scope;
        place.scope = ir_scope_get(*state, &block);
    }
    for (int i = 0; i < IR_MAX_DEBUG_DEPTH; i++) {
        place.caller = ir_location_get(*state, &place);
    }
    for (int depth = 1; depth < IR_MAX_NESTING; depth++) {
        MlirBlock body = ir_body(ir_build(&builder, &(struct ir_draft){.opcode = IR_LOOP}), 0);
        builder = ir_at_end(body);
        builder = ir_before(ir_build(&builder, &(struct ir_draft){.opcode = IR_BREAK}));
    }
    builder.location = place.caller;
    struct ir_draft draft = {.opcode = IR_MAKE_TOKEN};
    ir_draft_result(&draft, ir_type_token(*state));
    ir_build(&builder, &draft);

    struct buffer text = {0};
    assert_true(generic_print(module, &text, &(struct error){0}));
    struct ir_module *copy = kernel_parse(*state, text.data);
    assert_ptr_equal(ir_location_of(kernel_find(copy, IR_MAKE_TOKEN)), place.caller);
    buffer_free(&text);
    ir_module_destroy(copy);
    ir_module_destroy(module);
}

static void a_splat_is_written_as_one_element(void **state) {
    struct ir_module *module =
        kernel_entry(*state, "", "%c = constant <f64: 1.5> : tile<16777216xf64>");
    struct buffer text = {0};
    assert_true(generic_print(module, &text, &(struct error){0}));
    assert_in_range(text.size, 1, 1000);
    buffer_free(&text);
    ir_module_destroy(module);
}

static void a_scope_that_would_be_written_out_too_often_is_refused_unprinted(void **state) {
    struct ir_module *module = kernel_load(*state, "tests/modules/debug.13.1.mlir");
    struct ir_builder builder = ir_before(kernel_find(module, IR_ADDI));
    struct ir_location place = *builder.location;
    struct buffer name = {0};
    repeat(&name, "x", 1 << 20);
    struct ir_scope file = {.kind = IR_SCOPE_FILE, .name = name.data};
    struct ir_scope block = {.kind = IR_SCOPE_LEXICAL_BLOCK, .parent = place.scope};
    block.file = ir_scope_get(*state, &file);
    place.scope = ir_scope_get(*state, &block);
    for (place.line = 1; place.line < 1000; place.line++) {
        builder.location = ir_location_get(*state, &place);
        ir_make(&builder, IR_MAKE_TOKEN, ir_type_token(*state), 0, NULL);
    }
    struct buffer text = {0};
    struct error error = {0};
    assert_false(generic_print(module, &text, &error));
    assert_contains(error.message, "over 64 MiB");
    assert_int_equal(text.size, 0);
    buffer_free(&name);
    ir_module_destroy(module);
}

// Bytecode can hold any bytes in a name.
static void a_string_with_the_bytes_of_a_description_is_not_that_type(void **state) {
    (void)state;
    struct ir_context *context = ir_context_create();
    static const struct ir_type token = {.kind = IR_TYPE_TOKEN};
    ir_context_string(context, (const char *)&token, sizeof token);
    assert_non_null(ir_type_token(context)->mlir.ptr);
    ir_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_module_in_memory_is_the_same_mlir_in_every_context),
        cmocka_unit_test(contexts_on_several_threads_find_their_own_descriptions),
        cmocka_unit_test(spellings_that_mlir_takes_as_equal_give_one_module),
        cmocka_unit_test(the_mark_does_not_count_in_a_comment_or_a_string),
        cmocka_unit_test(each_mistake_is_named_at_its_line),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(aliases_cannot_hide_depth_or_size),
        cmocka_unit_test(the_deepest_regions_calls_and_scopes_read_back),
        cmocka_unit_test(a_splat_is_written_as_one_element),
        cmocka_unit_test(a_scope_that_would_be_written_out_too_often_is_refused_unprinted),
        cmocka_unit_test(a_string_with_the_bytes_of_a_description_is_not_that_type),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
