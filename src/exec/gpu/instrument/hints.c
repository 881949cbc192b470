#include "exec/gpu/instrument/hints.h"

#include "ir/walk.h"

#include <mlir-c/BuiltinTypes.h>
#include <string.h>

enum {
    WIDE_TILE = 512,
    MOST_WARPS = 8,
    WARPS_SINCE = 3,    // the first version of Tile IR 13 that has the hint
    PADDING_MENDED = 5, // the first release of tileiras 13 that pads a product's operands rightly
};

// An older tileiras pads a wide operand of `mmaf` with zeros whatever its view says, unless the
// load is kept from using the tensor memory accelerator. Where zero is right, the hint only saves a
// fifth of the compile, which is worth having in a schema.
static bool must_avoid_tma(MlirOperation op, bool is_schema) {
    if (!ir_is(op, IR_LOAD_VIEW_TKO)) {
        return false;
    }
    const struct ir_type *view = ir_type_of(ir_operand(op, IR_VIEW));
    return (view->padding > IR_PAD_ZERO || (is_schema && view->padding == IR_PAD_ZERO)) &&
           format_bits(view->format) >= 32;
}

static bool has_wide_tile(MlirOperation entry) {
    IR_EACH_NESTED_OP (op, entry) {
        const struct ir_type *type = ir_result_count(op) > 0 ? ir_type_of(ir_result(op, 0)) : NULL;
        if (type && type->kind == IR_TYPE_TILE && type->lanes >= WIDE_TILE) {
            return true;
        }
    }
    return false;
}

// Each thread's lanes are unrolled, so twice the warps save a quarter of the compile. With narrow
// tiles they can cost ten times as much. An author's own hints are left as they are.
static bool wants_more_warps(const struct ir_module *module, MlirOperation entry,
                             const char *arch) {
    return strcmp(arch, "sm_90") == 0 && (!module->version || module->version >= WARPS_SINCE) &&
           !ir_attr(entry, IR_ATTR_HINTS).ptr && has_wide_tile(entry);
}

static MlirAttribute dictionary_of(MlirContext mlir, const char *key, MlirAttribute value) {
    MlirIdentifier name = mlirIdentifierGet(mlir, mlirStringRefCreateFromCString(key));
    return mlirDictionaryAttrGet(mlir, 1, &(MlirNamedAttribute){name, value});
}

void hints_add(struct ir_module *module, struct instrument_target target, bool is_schema) {
    const char *arch = target.arch;
    MlirContext mlir = ir_context_mlir(module->context);
    MlirAttribute no_tma =
        dictionary_of(mlir, arch, dictionary_of(mlir, "allow_tma", mlirBoolAttrGet(mlir, false)));
    MlirAttribute warps = mlirIntegerAttrGet(mlirIntegerTypeGet(mlir, 32), MOST_WARPS);
    IR_EACH_OP (entry, ir_body(module->op, 0)) {
        if (is_schema && wants_more_warps(module, entry, arch)) {
            ir_set_attr(
                entry, IR_ATTR_HINTS,
                dictionary_of(mlir, arch, dictionary_of(mlir, "num_worker_warps_per_cta", warps)));
        }
        if (target.release >= PADDING_MENDED || !ir_holds(entry, IR_MMAF)) {
            continue;
        }
        IR_EACH_NESTED_OP (op, entry) {
            if (must_avoid_tma(op, is_schema)) {
                ir_set_attr(op, IR_ATTR_HINTS, no_tma);
            }
        }
    }
}
