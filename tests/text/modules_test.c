// tests/modules/NAME.13.N.mlir needs Tile IR 13.N. Between them they hold the whole language.
#include "bytecode/writer.h"
#include "ir/walk.h"
#include "subject/kernel_file.h"
#include "tests/bytecode/transcript.h"
#include "tests/support/tools.h"
#include "tests/support/unit.h"
#include "text/printer.h"

#include <glob.h>

enum {
    MAX_MODULES = 32,
};

struct modules {
    struct ir_context *context;
    size_t count;
    struct ir_module *modules[MAX_MODULES];
};

static int load_modules(void **state) {
    static struct modules all;
    glob_t paths;
    assert_int_equal(glob(SOURCE_ROOT "/tests/modules/*.13.?.mlir", 0, NULL, &paths), 0);
    assert_in_range(paths.gl_pathc, 1, MAX_MODULES);
    all.context = ir_context_create();
    for (all.count = 0; all.count < paths.gl_pathc; all.count++) {
        struct error error = {0};
        all.modules[all.count] = kernel_file_load(all.context, paths.gl_pathv[all.count], &error);
        assert_ok(all.modules[all.count], &error);
    }
    globfree(&paths);
    *state = &all;
    return 0;
}

static int free_modules(void **state) {
    struct modules *all = *state;
    for (size_t i = 0; i < all->count; i++) {
        ir_module_destroy(all->modules[i]);
    }
    ir_context_destroy(all->context);
    return 0;
}

static int oldest_version(const struct ir_module *module) {
    return module->path[strlen(module->path) - strlen("N.mlir")] - '0';
}

// Reads `text`, which must be `original` again. Only debug information is sure to keep its place,
// unless `keeps_every_location`.
static void assert_reads_back(const struct ir_module *original, const struct buffer *text,
                              bool keeps_debug_info, bool keeps_every_location) {
    struct error error = {0};
    struct ir_module *copy =
        kernel_file_parse(original->context, "copy.mlir", text->data, text->size, &error);
    if (!copy || !hash_equal(ir_module_hash(copy), ir_module_hash(original))) {
        fail_msg("%s came back as\n%s\nline %d: %s", original->path, buffer_string(text),
                 error.line, copy ? "(it is read, but differs)" : error.message);
        return;
    }
    MlirOperation twin = copy->op;
    IR_EACH_NESTED_OP (op, original->op) {
        twin = ir_next_op(copy->op, twin);
        if (keeps_every_location || (keeps_debug_info && ir_location_of(op)->scope)) {
            assert_ptr_equal(ir_location_of(twin), ir_location_of(op));
        }
    }
    ir_module_destroy(copy);
}

static void printed_text_reads_back_unchanged(void **state) {
    const struct modules *all = *state;
    for (size_t i = 0; i < 2 * all->count; i++) {
        struct text_style style = {.debug_info = i % 2};
        struct buffer text = {0};
        text_print(all->modules[i / 2], &style, &text);
        assert_reads_back(all->modules[i / 2], &text, style.debug_info, style.debug_info);
        buffer_free(&text);
    }
}

static void the_disassembler_gives_each_module_back_at_each_version(void **state) {
    const struct modules *all = *state;
    tools_nvidia("tileirdisasm"); // skips before anything is allocated
    for (size_t i = 0; i < all->count; i++) {
        const struct ir_module *module = all->modules[i];
        for (int version = oldest_version(module); version <= IR_NEWEST_VERSION; version++) {
            struct error error = {0};
            struct buffer bytes = {0};
            struct bytecode_style style = {.version = version, .debug_info = true};
            assert_ok(bytecode_write(module, &style, &bytes, &error), &error);
            struct buffer text = transcript_disassemble(&bytes);
            assert_reads_back(module, &text, true, false);
            buffer_free(&text);
            buffer_free(&bytes);
        }
    }
}

// What the modules that a version can hold have in them.
struct census {
    bool ops[IR_OPCODE_COUNT];
    bool roles[IR_OPCODE_COUNT][IR_ROLE_COUNT];
    bool attrs[IR_OPCODE_COUNT][IR_ATTR_COUNT];
    unsigned words[IR_ATTR_COUNT];
    unsigned formats, kinds, paddings, assumptions;
};

static void count_op(struct census *census, MlirOperation op) {
    enum ir_opcode opcode = ir_opcode(op);
    census->ops[opcode] = true;
    for (int i = 0; i < ir_operand_count(op); i++) {
        census->roles[opcode][ir_role_at(op, i)] = true;
    }
    for (const struct ir_attr_use *use = ir_op_table[opcode].attrs; use->attr; use++) {
        census->attrs[opcode][use->attr] |= ir_attr(op, use->attr).ptr != NULL;
        if (ir_attr_table[use->attr].words && ir_number(op, use->attr) != IR_ABSENT) {
            census->words[use->attr] |= 1u << ir_number(op, use->attr);
        }
    }
    for (int i = 0; i < ir_result_count(op); i++) {
        const struct ir_type *type = ir_type_of(ir_result(op, i));
        census->formats |= type->kind == IR_TYPE_TILE ? 1u << type->format : 0;
        census->kinds |= 1u << type->kind;
        census->paddings |= 1u << type->padding;
    }
    census->assumptions |= opcode == IR_ASSUME ? 1u << ir_assumption(op).kind : 0;
}

static void take_census(const struct modules *all, int version, struct census *census) {
    *census = (struct census){0};
    for (size_t i = 0; i < all->count; i++) {
        if (oldest_version(all->modules[i]) <= version) {
            count_op(census, all->modules[i]->op);
            IR_EACH_NESTED_OP (op, all->modules[i]->op) {
                count_op(census, op);
            }
        }
    }
}

// These have one legal value. 13.1 has no format for which `ftof` takes a second.
static bool is_fixed(enum ir_opcode opcode, enum ir_attr attr, int version) {
    return attr == IR_ATTR_ROUNDING &&
           (opcode == IR_FTOI || opcode == IR_ITOF || (opcode == IR_FTOF && version == 1));
}

static void every_op_and_attribute_is_in_a_module_of_its_first_version(void **state) {
    for (int version = IR_OLDEST_VERSION; version <= IR_NEWEST_VERSION; version++) {
        struct census census;
        take_census(*state, version, &census);
        for (enum ir_opcode opcode = 0; opcode < IR_OPCODE_COUNT; opcode++) {
            const struct ir_op_info *info = &ir_op_table[opcode];
            if (info->since > version) {
                continue;
            }
            if (!census.ops[opcode]) {
                fail_msg("no module of 13.%d has '%s'", version, info->mnemonic);
            }
            for (const struct ir_attr_use *use = info->attrs; use->attr; use++) {
                if (use->since <= version && !census.attrs[opcode][use->attr] &&
                    !is_fixed(opcode, use->attr, version)) {
                    fail_msg("no '%s' of 13.%d sets %s", info->mnemonic, version,
                             ir_attr_table[use->attr].name);
                }
            }
        }
    }
}

static void every_role_keyword_and_type_is_in_a_module(void **state) {
    struct census census;
    take_census(*state, IR_NEWEST_VERSION, &census);
    for (enum ir_opcode opcode = 0; opcode < IR_OPCODE_COUNT; opcode++) {
        // An entry returns nothing.
        for (const enum ir_role *role = ir_op_table[opcode].roles; *role; role++) {
            if (!census.roles[opcode][*role] && opcode != IR_RETURN) {
                fail_msg("no '%s' has a %s", ir_op_table[opcode].mnemonic, ir_role_names[*role]);
            }
        }
    }
    for (enum ir_attr attr = 0; attr < IR_ATTR_COUNT; attr++) {
        const char *const *words = ir_attr_table[attr].words;
        for (int i = 0; words && words[i]; i++) {
            if (!(census.words[attr] >> i & 1)) {
                fail_msg("no %s is %s", ir_attr_table[attr].name, words[i]);
            }
        }
    }
    assert_int_equal(census.formats, (1u << FORMAT_COUNT) - 1);
    assert_int_equal(census.kinds, (2u << IR_TYPE_GATHER_VIEW) - 1);
    assert_int_equal(census.paddings, (1u << IR_PADDING_COUNT) - 1);
    assert_int_equal(census.assumptions, (2u << IR_SAME_ELEMENTS) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printed_text_reads_back_unchanged),
        cmocka_unit_test(the_disassembler_gives_each_module_back_at_each_version),
        cmocka_unit_test(every_op_and_attribute_is_in_a_module_of_its_first_version),
        cmocka_unit_test(every_role_keyword_and_type_is_in_a_module),
    };
    return cmocka_run_group_tests(tests, load_modules, free_modules);
}
