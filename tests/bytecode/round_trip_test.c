// Properties of seeded random modules. A failure names its seed and version.
#include "base/list.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "tests/bytecode/random_module.h"
#include "tests/bytecode/transcript.h"
#include "tests/support/unit.h"
#include "text/generic.h"
#include "text/parser.h"
#include "text/printer.h"

#include <stdlib.h>

enum {
    USUAL_SEEDS = 100, // for each version; TILEREF_TEST_SEEDS asks for more
};

struct specimen {
    int version;
    int seed;
    struct ir_module *module;
};

struct collection {
    struct ir_context *context;
    LIST(struct specimen) specimens;
    const struct specimen *current; // left set by a test that fails
};

static int generate(void **state) {
    const char *asked = getenv("TILEREF_TEST_SEEDS");
    long seeds = asked ? strtol(asked, NULL, 10) : USUAL_SEEDS;
    struct collection *all = test_calloc(1, sizeof *all);
    all->context = ir_context_create();
    for (int version = IR_OLDEST_VERSION; version <= IR_NEWEST_VERSION; version++) {
        for (int seed = 0; seed < seeds; seed++) {
            uint64_t mixed = hash_mix((uint64_t)version << 32 | (uint64_t)seed);
            struct specimen specimen = {version, seed, random_module(all->context, version, mixed)};
            LIST_PUSH(all->specimens, specimen);
        }
    }
    *state = all;
    return 0;
}

static int destroy(void **state) {
    struct collection *all = *state;
    for (size_t i = 0; i < all->specimens.count; i++) {
        ir_module_destroy(all->specimens.items[i].module);
    }
    free(all->specimens.items);
    ir_context_destroy(all->context);
    test_free(all);
    return 0;
}

static int name_the_culprit(void **state) {
    struct collection *all = *state;
    if (all->current) {
        print_message("stopped at seed %d of 13.%d\n", all->current->seed, all->current->version);
    }
    all->current = NULL;
    return 0;
}

static void for_each_specimen(void **state, void (*check)(const struct specimen *)) {
    struct collection *all = *state;
    for (size_t i = 0; i < all->specimens.count; i++) {
        all->current = &all->specimens.items[i];
        check(all->current);
    }
    all->current = NULL;
}

static struct ir_module *parse(struct ir_context *context, const struct buffer *text) {
    struct error error = {0};
    struct ir_module *module = text_parse(context, "random.mlir", text->data, text->size, &error);
    assert_ok(module && ir_verify(module, &error), &error);
    return module;
}

static void assert_same_bytes(const struct buffer *a, const struct buffer *b) {
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->data, b->data, a->size);
}

static void check_bytecode(const struct specimen *specimen) {
    for (int version = specimen->version; version <= IR_NEWEST_VERSION; version++) {
        struct buffer bytes = transcript_write(specimen->module, version);
        struct ir_module *back = transcript_read(specimen->module->context, &bytes);
        assert_int_equal(back->version, version);
        transcript_assert_same(specimen->module, back);
        ir_module_destroy(back);
        buffer_free(&bytes);
    }
}

static void a_module_survives_its_own_version_and_each_later_one(void **state) {
    for_each_specimen(state, check_bytecode);
}

static void check_determinism(const struct specimen *specimen) {
    struct ir_context *elsewhere = ir_context_create();
    struct buffer first = transcript_write(specimen->module, specimen->version);
    struct ir_module *copy = transcript_read(elsewhere, &first);
    struct buffer second = transcript_write(copy, 0);
    assert_same_bytes(&first, &second);
    buffer_free(&first);
    buffer_free(&second);
    ir_module_destroy(copy);
    ir_context_destroy(elsewhere);
}

static void an_equal_module_in_another_context_gives_the_same_bytes(void **state) {
    for_each_specimen(state, check_determinism);
}

// Destroys `back`.
static void check_read_back(const struct specimen *specimen, struct ir_module *back) {
    transcript_assert_same(specimen->module, back);
    struct buffer before = transcript_write(specimen->module, specimen->version);
    struct buffer after = transcript_write(back, specimen->version);
    assert_same_bytes(&before, &after);
    buffer_free(&before);
    buffer_free(&after);
    ir_module_destroy(back);
}

static void check_text(const struct specimen *specimen) {
    struct buffer text = {0};
    text_print(specimen->module, &(struct text_style){.debug_info = true}, &text);
    check_read_back(specimen, parse(specimen->module->context, &text));
    buffer_free(&text);
}

static void check_generic_form(const struct specimen *specimen) {
    struct buffer text = {0};
    struct error error = {0};
    assert_ok(generic_print(specimen->module, &text, &error), &error);
    struct ir_module *back =
        text_parse(specimen->module->context, "random.mlir", text.data, text.size, &error);
    assert_ok(back, &error);
    check_read_back(specimen, back);
    buffer_free(&text);
}

static void a_module_survives_its_generic_form(void **state) {
    for_each_specimen(state, check_generic_form);
}

static void a_module_survives_its_text(void **state) {
    for_each_specimen(state, check_text);
}

// Release 13.5 refuses f4E2M1FN memory unless it can tell on which axis the pairs lie, in bytecode
// of any version. Older releases take it.
static bool has_unclear_pairs(const struct ir_type *type) {
    if (type->format != FORMAT_E2M1 || !ir_type_is_tiled_view(type)) {
        return type->format == FORMAT_E2M1 && type->is_pointer && type->rank > 0;
    }
    int unit_strides = 0;
    for (int axis = 0; axis < type->rank; axis++) {
        unit_strides += type->tensor->strides[axis] == 1;
    }
    return unit_strides != 1 ||
           (type->kind == IR_TYPE_GATHER_VIEW && type->tensor->strides[type->sparse_dim] == 1);
}

// tileirdisasm crashes on an f8E5M3FNU value and on a shape query of rank 0. It does so too for
// bytecode that cuTile Python's own encoder writes.
static bool tileirdisasm_can_print(const struct ir_module *module) {
    IR_EACH_NESTED_OP (op, module->op) {
        bool is_e5m3 = ir_attr(op, IR_ATTR_VALUE).ptr && ir_dense(op).format == FORMAT_E5M3;
        for (int i = 0; i < ir_array_size(op, IR_ATTR_IDENTITIES); i++) {
            is_e5m3 |= ir_type_of(ir_result(op, i))->format == FORMAT_E5M3;
        }
        for (int i = 0; i < ir_result_count(op); i++) {
            if (has_unclear_pairs(ir_type_of(ir_result(op, i)))) {
                return false;
            }
        }
        if (is_e5m3 || (ir_is(op, IR_GET_TENSOR_SHAPE) && ir_result_count(op) == 0)) {
            return false;
        }
    }
    return true;
}

// NVIDIA's text leaves out the producer, and terminators that have no operands, with their places.
static void check_disassembly(const struct specimen *specimen) {
    if (!tileirdisasm_can_print(specimen->module)) {
        return;
    }
    struct buffer bytes = transcript_write(specimen->module, specimen->version);
    struct buffer text = transcript_disassemble(&bytes);
    struct ir_module *back = parse(specimen->module->context, &text);
    transcript_assert_same_ops(specimen->module, back);
    ir_module_destroy(back);
    buffer_free(&text);
    buffer_free(&bytes);
}

static void a_module_survives_tileirdisasm(void **state) {
    for_each_specimen(state, check_disassembly);
}

struct census {
    bool ops[IR_OPCODE_COUNT];
    bool attributes[IR_ATTR_COUNT];
    bool formats[FORMAT_COUNT];
    bool kinds[IR_TYPE_GATHER_VIEW + 1];
    bool has_deep_nesting, has_call_chain, has_lexical_block;
};

static void count_op(struct census *census, MlirOperation op) {
    census->ops[ir_opcode(op)] = true;
    for (const struct ir_attr_use *use = ir_op_table[ir_opcode(op)].attrs; use->attr; use++) {
        census->attributes[use->attr] |= ir_attr(op, use->attr).ptr != NULL;
    }
    for (int i = 0; i < ir_result_count(op); i++) {
        census->formats[ir_type_of(ir_result(op, i))->format] = true;
        census->kinds[ir_type_of(ir_result(op, i))->kind] = true;
    }
    int depth = 0;
    for (MlirOperation outer = op; outer.ptr; outer = ir_parent(outer)) {
        depth++;
    }
    census->has_deep_nesting |= depth > 6;
    const struct ir_location *location = ir_location_of(op);
    census->has_call_chain |= location && location->caller && location->caller->caller;
    census->has_lexical_block |= location && location->scope->kind == IR_SCOPE_LEXICAL_BLOCK;
}

static struct census take_census(const struct collection *all, int version) {
    struct census census = {0};
    for (size_t i = 0; i < all->specimens.count; i++) {
        const struct specimen *specimen = &all->specimens.items[i];
        if (specimen->version == version) {
            count_op(&census, specimen->module->op);
            IR_EACH_NESTED_OP (op, specimen->module->op) {
                count_op(&census, op);
            }
        }
    }
    return census;
}

static void each_version_has_modules_with_every_op_that_it_knows(void **state) {
    for (int version = IR_OLDEST_VERSION; version <= IR_NEWEST_VERSION; version++) {
        struct census census = take_census(*state, version);
        for (enum ir_opcode opcode = 0; opcode < IR_OPCODE_COUNT; opcode++) {
            if (ir_op_table[opcode].since <= version && !census.ops[opcode]) {
                fail_msg("no module of 13.%d has '%s'", version, ir_op_table[opcode].mnemonic);
            }
        }
    }
}

static void the_modules_have_every_attribute_and_type_and_deep_structure(void **state) {
    struct census census = take_census(*state, IR_NEWEST_VERSION);
    for (enum ir_attr attr = IR_ATTR_NONE + 1; attr < IR_ATTR_VALUE_NAMES; attr++) {
        if (!census.attributes[attr]) {
            fail_msg("no module has the attribute '%s'", ir_attr_table[attr].name);
        }
    }
    assert_null(memchr(census.formats, false, sizeof census.formats));
    assert_null(memchr(census.kinds, false, sizeof census.kinds));
    assert_true(census.has_deep_nesting && census.has_call_chain && census.has_lexical_block);
}

#define PROPERTY(test) cmocka_unit_test_teardown(test, name_the_culprit)

int main(void) {
    const struct CMUnitTest tests[] = {
        PROPERTY(each_version_has_modules_with_every_op_that_it_knows),
        PROPERTY(the_modules_have_every_attribute_and_type_and_deep_structure),
        PROPERTY(a_module_survives_its_own_version_and_each_later_one),
        PROPERTY(an_equal_module_in_another_context_gives_the_same_bytes),
        PROPERTY(a_module_survives_its_text),
        PROPERTY(a_module_survives_its_generic_form),
        PROPERTY(a_module_survives_tileirdisasm),
    };
    return cmocka_run_group_tests(tests, generate, destroy);
}
