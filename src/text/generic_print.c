// A module is already MLIR, so MLIR prints it. In memory an enum is a number and a constant is a
// string of bytes, which suits the mutators but not a reader. So a clone is printed, in which each
// such attribute has been spelled as text and parsed again by MLIR.
#include "text/generic.h"

#include "base/die.h"
#include "ir/walk.h"
#include "text/print.h"
#include "text/scanner.h"

// False if the attribute is as readable as it can be.
static bool spell(struct buffer *text, MlirOperation op, enum ir_attr attr) {
    const struct ir_attr_info *info = &ir_attr_table[attr];
    if (info->kind == IR_KIND_STRING || attr == IR_ATTR_PERMUTATION) {
        return false;
    }
    if (info->kind == IR_KIND_DENSE) {
        print_dense(text, op, true);
        return true;
    }
    bool is_angled = info->kind == IR_KIND_ENUM || attr == IR_ATTR_IDENTITIES;
    if (is_angled || info->kind == IR_KIND_HINTS) {
        buffer_format(text, "#cuda_tile.%s%s", info->name, is_angled ? "<" : "");
    }
    buffer_text(text, info->kind == IR_KIND_ASSUMPTION ? "#cuda_tile." : "");
    buffer_text(text, info->kind == IR_KIND_FLAG ? "unit" : "");
    print_attribute(text, op, attr);
    buffer_text(text, is_angled ? ">" : "");
    return true;
}

static void respell(MlirOperation copy, MlirOperation op) {
    for (const struct ir_attr_use *use = ir_op_table[ir_opcode(op)].attrs; use->attr; use++) {
        struct buffer text = {0};
        if (use->attr != IR_ATTR_TYPE && ir_attr(op, use->attr).ptr &&
            spell(&text, op, use->attr)) {
            MlirAttribute spelled = mlirAttributeParseGet(
                mlirOperationGetContext(op), mlirStringRefCreate(text.data, text.size));
            REQUIRE(spelled.ptr);
            ir_set_named(copy, ir_attr_table[use->attr].name, spelled);
        }
        buffer_free(&text);
    }
    // A global's value now says its type.
    ir_set_attr(copy, IR_ATTR_TYPE, (MlirAttribute){NULL});
    ir_set_attr(copy, IR_ATTR_VALUE_NAMES, (MlirAttribute){NULL});
    ir_set_named(copy, IR_ORIGIN_NAME, (MlirAttribute){NULL});
}

static size_t scope_bytes(const struct ir_scope *scope) {
    return scope ? sizeof "{di_file = {}}" + strlen(scope->name) + strlen(scope->directory) +
                       strlen(scope->linkage_name) + scope_bytes(scope->file) +
                       scope_bytes(scope->parent)
                 : 0;
}

// Other forms define a type, a constant or a scope once, but MLIR writes it out at every use, and
// its printer cannot be stopped. So those are added up first. A splat stays one element.
static size_t repeated_bytes(const struct ir_module *module) {
    struct map seen = {0};
    size_t bytes = 0;
    IR_EACH_NESTED_OP (op, module->op) {
        for (int i = 0; i < ir_operand_count(op); i++) {
            bytes += strlen(ir_type_of(ir_operand_at(op, i))->spelling);
        }
        bytes += 2 * ir_string(op, IR_ATTR_VALUE).length; // in hexadecimal
        for (const struct ir_location *at = ir_location_of(op);
             at && bytes <= IR_MAX_FILE_BYTES && map_add(&seen, (uintptr_t)at); at = at->caller) {
            bytes += scope_bytes(at->scope);
        }
    }
    map_free(&seen);
    return bytes;
}

static bool check_size(const struct ir_module *module, size_t bytes, struct error *error) {
    return bytes <= IR_MAX_FILE_BYTES ||
           error_at(error, module->path, 0, 0, "its generic form would be over %d MiB",
                    IR_MAX_FILE_BYTES >> 20);
}

bool generic_print(const struct ir_module *module, struct buffer *text, struct error *error) {
    if (!check_size(module, repeated_bytes(module), error)) {
        return false;
    }
    MlirOperation clone = mlirOperationClone(module->op);
    MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
    MlirOperation copy = clone;
    for (MlirOperation op = module->op; op.ptr; op = ir_next_op(module->op, op)) {
        // Places in the input file alone are not kept, so that messages point into the new file.
        const struct ir_location *location = ir_location_of(op);
        if (location && (location->scope || location->file != module->path)) {
            mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
        }
        respell(copy, op);
        copy = ir_next_op(clone, copy);
    }
    const char *version = text_version_names[module->version];
    ir_set_named(clone, GENERIC_MARK, ir_string_attr(module->context, version, strlen(version)));
    mlirOperationPrintWithFlags(clone, flags, text_append, text);
    mlirOpPrintingFlagsDestroy(flags);
    mlirOperationDestroy(clone);
    return check_size(module, text->size, error);
}
