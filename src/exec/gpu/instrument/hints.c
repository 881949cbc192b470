#include "exec/gpu/instrument/hints.h"

#include "base/list.h"
#include "ir/walk.h"

#include <mlir-c/BuiltinTypes.h>
#include <string.h>

enum {
    WARP_THREADS = 32,
    USUAL_WARPS = 4,
    WARPS_SINCE = 3,      // the first version of Tile IR 13 that has the hint
    MANY_WARPS_SINCE = 5, // the first release of tileiras 13 that takes more than eight
    PADDING_MENDED = 5,   // the first release of tileiras 13 that pads a product's operands rightly
};

// An older tileiras pads a wide operand of `mmaf` with zeros whatever its view says, unless the
// load is kept from using the tensor memory accelerator. Where zero is right, the hint only saves a
// fifth of the compile, which is worth having in a schema.
static bool must_avoid_tma(MlirOperation op, bool is_quick) {
    if (!ir_is(op, IR_LOAD_VIEW_TKO)) {
        return false;
    }
    const struct ir_type *view = ir_type_of(ir_operand(op, IR_VIEW));
    return (view->padding > IR_PAD_ZERO || (is_quick && view->padding == IR_PAD_ZERO)) &&
           format_bits(view->format) >= 32;
}

static int64_t most_lanes(MlirOperation entry) {
    int64_t most = 0;
    IR_EACH_NESTED_OP (op, entry) {
        const struct ir_type *type = ir_result_count(op) > 0 ? ir_type_of(ir_result(op, 0)) : NULL;
        most = type && type->kind == IR_TYPE_TILE && type->lanes > most ? type->lanes : most;
    }
    return most;
}

// Blocks that wait for each other may need all the room on the GPU that the author's hints give.
static bool may_wait(MlirOperation entry) {
    bool synchronises = false;
    IR_EACH_NESTED_OP (op, entry) {
        synchronises |= ir_has_trait(op, IR_TRAIT_READS) && ir_number(op, IR_ATTR_ORDER) != IR_WEAK;
    }
    return synchronises && ir_holds(entry, IR_LOOP);
}

// The author's hint of that name, or a null attribute.
static MlirAttribute find_hint(MlirOperation entry, const char *arch, const char *name) {
    MlirAttribute hints = ir_attr(entry, IR_ATTR_HINTS);
    MlirAttribute found = {NULL};
    const char *targets[] = {arch, "default"};
    for (size_t i = 0; hints.ptr && !found.ptr && i < COUNT_OF(targets); i++) {
        MlirAttribute own =
            mlirDictionaryAttrGetElementByName(hints, mlirStringRefCreateFromCString(targets[i]));
        if (own.ptr) {
            found = mlirDictionaryAttrGetElementByName(own, mlirStringRefCreateFromCString(name));
        }
    }
    return found;
}

static MlirNamedAttribute named(MlirContext mlir, const char *key, MlirAttribute value) {
    return (MlirNamedAttribute){mlirIdentifierGet(mlir, mlirStringRefCreateFromCString(key)),
                                value};
}

static MlirAttribute dictionary_of(MlirContext mlir, const char *key, MlirAttribute value) {
    MlirNamedAttribute field = named(mlir, key, value);
    return mlirDictionaryAttrGet(mlir, 1, &field);
}

// Each thread's lanes are unrolled, so the compile takes a tenth as long with eight times the
// threads. With more threads than lanes it can take ten times as long. Of the author's hints only
// the size of the cluster stays, since a tile may not fit one multiprocessor.
static void spread_over_warps(MlirContext mlir, MlirOperation entry,
                              struct instrument_target target) {
    int64_t warps = most_lanes(entry) / WARP_THREADS;
    int64_t most = target.release >= MANY_WARPS_SINCE ? 32 : 8;
    if (warps <= USUAL_WARPS || may_wait(entry)) {
        return;
    }
    MlirAttribute count =
        mlirIntegerAttrGet(mlirIntegerTypeGet(mlir, 32), warps < most ? warps : most);
    MlirAttribute cluster = find_hint(entry, target.arch, "num_cta_in_cga");
    MlirNamedAttribute fields[] = {named(mlir, "num_worker_warps_per_cta", count),
                                   named(mlir, "num_cta_in_cga", cluster)};
    MlirAttribute hints = mlirDictionaryAttrGet(mlir, cluster.ptr ? 2 : 1, fields);
    ir_set_attr(entry, IR_ATTR_HINTS, dictionary_of(mlir, target.arch, hints));
}

void hints_add(struct ir_module *module, struct instrument_target target, bool is_quick) {
    const char *arch = target.arch;
    MlirContext mlir = ir_context_mlir(module->context);
    MlirAttribute no_tma =
        dictionary_of(mlir, arch, dictionary_of(mlir, "allow_tma", mlirBoolAttrGet(mlir, false)));
    bool takes_warps =
        strcmp(arch, "sm_90") == 0 && (!module->version || module->version >= WARPS_SINCE);
    IR_EACH_OP (entry, ir_body(module->op, 0)) {
        if (is_quick && takes_warps && ir_is(entry, IR_ENTRY)) {
            spread_over_warps(mlir, entry, target);
        }
        if (target.release >= PADDING_MENDED || !ir_holds(entry, IR_MMAF)) {
            continue;
        }
        IR_EACH_NESTED_OP (op, entry) {
            if (must_avoid_tma(op, is_quick)) {
                ir_set_attr(op, IR_ATTR_HINTS, no_tma);
            }
        }
    }
}
