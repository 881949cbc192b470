#include "cuda/workaround.h"

#include "ir/walk.h"

static bool has_matrix_product(MlirOperation entry) {
    IR_EACH_NESTED_OP (op, entry) {
        if (ir_is(op, IR_MMAF)) {
            return true;
        }
    }
    return false;
}

// tileiras 13.4.92 pads a wide operand of `mmaf` with zeros whatever its view says, unless the load
// is kept from using the tensor memory accelerator. Where zero is right, the hint only saves a
// fifth of the compile, which is worth having in a schema.
static bool wants_hint(MlirOperation op, bool is_schema) {
    if (!ir_is(op, IR_LOAD_VIEW_TKO)) {
        return false;
    }
    const struct ir_type *view = ir_type_of(ir_operand(op, IR_VIEW));
    return (view->padding > IR_PAD_ZERO || (is_schema && view->padding == IR_PAD_ZERO)) &&
           format_bits(view->format) >= 32;
}

static MlirAttribute dictionary_of(MlirContext mlir, const char *key, MlirAttribute value) {
    MlirIdentifier name = mlirIdentifierGet(mlir, mlirStringRefCreateFromCString(key));
    return mlirDictionaryAttrGet(mlir, 1, &(MlirNamedAttribute){name, value});
}

void workaround_apply(struct ir_module *module, const char *arch, bool is_schema) {
    MlirContext mlir = ir_context_mlir(module->context);
    MlirAttribute no_tma =
        dictionary_of(mlir, arch, dictionary_of(mlir, "allow_tma", mlirBoolAttrGet(mlir, false)));
    IR_EACH_OP (entry, ir_body(module->op, 0)) {
        if (!has_matrix_product(entry)) {
            continue;
        }
        IR_EACH_NESTED_OP (op, entry) {
            if (wants_hint(op, is_schema)) {
                ir_set_attr(op, IR_ATTR_HINTS, no_tma);
            }
        }
    }
}
