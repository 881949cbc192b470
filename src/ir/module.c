#include "ir/module.h"

#include "base/buffer.h"
#include "base/heap.h"
#include "base/map.h"
#include "ir/walk.h"

#include <stdlib.h>

struct ir_module *ir_module_create(struct ir_context *context, const char *path) {
    struct ir_draft draft = {.opcode = IR_MODULE};
    draft.attrs[IR_ATTR_NAME] = ir_string_attr(context, "kernels", strlen("kernels"));
    struct ir_module *module = heap_alloc(1, sizeof *module);
    module->context = context;
    module->op = ir_build(&(struct ir_builder){.context = context}, &draft);
    module->path = ir_context_string(context, path, strlen(path));
    return module;
}

struct ir_module *ir_module_clone(const struct ir_module *module) {
    struct ir_module *clone = heap_alloc(1, sizeof *clone);
    *clone = *module;
    clone->op = mlirOperationClone(module->op);
    return clone;
}

void ir_module_destroy(struct ir_module *module) {
    if (module) {
        mlirOperationDestroy(module->op);
        free(module);
    }
}

void ir_module_number(struct ir_module *module) {
    module->origin_count = 1;
    IR_EACH_NESTED_OP (op, module->op) {
        ir_set_origin(op, module->origin_count++);
    }
}

MlirOperation ir_module_find_origin(const struct ir_module *module, int origin) {
    IR_EACH_NESTED_OP (op, module->op) {
        if (ir_origin(op) == origin) {
            return op;
        }
    }
    return (MlirOperation){NULL};
}

MlirOperation ir_module_find(const struct ir_module *module, enum ir_opcode kind,
                             const char *name) {
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        if (ir_is(op, kind) && strcmp(ir_string(op, IR_ATTR_NAME).data, name) == 0) {
            return op;
        }
    }
    return (MlirOperation){NULL};
}

static void append_word(struct buffer *bytes, uint64_t word) {
    buffer_append(bytes, &word, sizeof word);
}

static void append_string(struct buffer *bytes, MlirStringRef text) {
    append_word(bytes, text.length);
    buffer_append(bytes, text.data, text.length);
}

static void append_type(struct buffer *bytes, const struct ir_type *type) {
    append_string(bytes, mlirStringRefCreateFromCString(type->spelling));
}

static void append_attribute(struct buffer *bytes, MlirAttribute value) {
    if (mlirAttributeIsAInteger(value)) {
        append_word(bytes, (uint64_t)mlirIntegerAttrGetValueInt(value));
    } else if (mlirAttributeIsAString(value)) {
        append_string(bytes, mlirStringAttrGetValue(value));
    } else if (mlirAttributeIsAType(value)) {
        append_type(bytes, ir_type_from_mlir(mlirTypeAttrGetValue(value)));
    } else if (mlirAttributeIsADictionary(value)) {
        append_word(bytes, (uint64_t)mlirDictionaryAttrGetNumElements(value));
        for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(value); i++) {
            MlirNamedAttribute field = mlirDictionaryAttrGetElement(value, i);
            append_string(bytes, mlirIdentifierStr(field.name));
            append_attribute(bytes, field.attribute);
        }
    } else if (mlirAttributeIsAArray(value)) {
        append_word(bytes, (uint64_t)mlirArrayAttrGetNumElements(value));
        for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(value); i++) {
            append_attribute(bytes, mlirArrayAttrGetElement(value, i));
        }
    } else {
        append_word(bytes, (uint64_t)mlirDenseArrayGetNumElements(value));
        for (intptr_t i = 0; i < mlirDenseArrayGetNumElements(value); i++) {
            append_word(bytes, (uint64_t)mlirDenseI64ArrayGetElement(value, i));
        }
    }
}

static void append_op(struct buffer *bytes, MlirOperation op) {
    const struct ir_op_info *info = &ir_op_table[ir_opcode(op)];
    append_word(bytes, (uint64_t)info->opcode);
    for (const struct ir_attr_use *use = info->attrs; use->attr; use++) {
        MlirAttribute value = ir_attr(op, use->attr);
        if (value.ptr) {
            append_string(bytes, mlirStringRefCreateFromCString(ir_attr_table[use->attr].name));
            append_attribute(bytes, value);
        }
    }
    append_word(bytes, (uint64_t)ir_result_count(op));
    for (int i = 0; i < ir_result_count(op); i++) {
        append_type(bytes, ir_type_of(ir_result(op, i)));
    }
}

struct hash ir_op_hash(MlirOperation op) {
    struct buffer bytes = {0};
    append_op(&bytes, op);
    struct hash hash = hash_bytes(bytes.data, bytes.size);
    buffer_free(&bytes);
    return hash;
}

static void append_block(struct buffer *bytes, struct map *numbers, MlirBlock block) {
    append_word(bytes, (uint64_t)ir_argument_count(block));
    for (int i = 0; i < ir_argument_count(block); i++) {
        append_type(bytes, ir_type_of(ir_argument(block, i)));
        map_put(numbers, (uintptr_t)ir_argument(block, i).ptr, numbers->count);
    }
    IR_EACH_OP (op, block) {
        append_op(bytes, op);
        for (int i = 0; i < ir_operand_count(op); i++) {
            uint64_t number = UINT32_MAX;
            map_find(numbers, (uintptr_t)ir_operand_at(op, i).ptr, &number);
            append_word(bytes, (uint64_t)ir_role_at(op, i) << 32 | number);
        }
        for (int i = 0; i < ir_region_count(op); i++) {
            append_block(bytes, numbers, ir_body(op, i));
        }
        for (int i = 0; i < ir_result_count(op); i++) {
            map_put(numbers, (uintptr_t)ir_result(op, i).ptr, numbers->count);
        }
    }
    append_word(bytes, UINT64_MAX);
}

struct hash ir_module_hash(const struct ir_module *module) {
    struct buffer bytes = {0};
    struct map numbers = {0};
    append_block(&bytes, &numbers, ir_body(module->op, 0));
    struct hash hash = hash_bytes(bytes.data, bytes.size);
    map_free(&numbers);
    buffer_free(&bytes);
    return hash;
}

// A terminator that only hands values to `root`, or to a `for` within it, is no effect. A `loop`
// always is one, since it may never end.
static bool is_effect(MlirOperation root, MlirOperation op) {
    switch (ir_opcode(op)) {
    case IR_YIELD:
        return op.ptr == root.ptr;
    case IR_CONTINUE:
        return op.ptr == root.ptr || !ir_contains(root, ir_enclosing_loop(op));
    case IR_LOOP:
        return true;
    default:
        return ir_has_trait(op, IR_TRAIT_EFFECT) ||
               (ir_has_trait(op, IR_TRAIT_READS) && ir_number(op, IR_ATTR_ORDER) != IR_WEAK);
    }
}

bool ir_has_effect(MlirOperation op) {
    IR_EACH_NESTED_OP (inner, op) {
        if (is_effect(op, inner)) {
            return true;
        }
    }
    return is_effect(op, op);
}
