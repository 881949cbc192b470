// The walk, and the rules that hold for every op. Each form's own rule is in a verify_*.c.
#include "ir/verify.h"

#include "ir/verify_rules.h"
#include "ir/walk.h"

static verify_rule *const rules[IR_OPCODE_COUNT] = {
#define IR_OP(name, mnemonic, opcode, since, form, ...) verify_##form,
#include "ir/ops.def"
#undef IR_OP
};

// Schemata and fuel wrap a module that is already at the readers' limit.
enum {
    MAX_DEPTH = 2 * IR_MAX_NESTING,
};

struct verifier {
    // A value is in scope once it is defined, for as long as its block is open.
    struct map blocks; // from a value to its block's number
    uint64_t open[MAX_DEPTH];
    uint64_t block_count;
    const struct ir_scope *subprogram; // of the entry being verified
};

static bool verify_op(struct verifier *verifier, const struct subject *owner, MlirOperation op,
                      int depth);

static void define(struct verifier *verifier, MlirValue value, int depth) {
    map_put(&verifier->blocks, (uintptr_t)value.ptr, verifier->open[depth]);
}

// Does not look inside the value, which may belong to an op that has been erased.
static bool is_in_scope(const struct verifier *verifier, MlirValue value, int depth) {
    uint64_t block;
    return map_find(&verifier->blocks, (uintptr_t)value.ptr, &block) &&
           block % MAX_DEPTH <= (uint64_t)depth && verifier->open[block % MAX_DEPTH] == block;
}

static bool verify_operands(const struct verifier *verifier, struct subject *subject, int depth) {
    const enum ir_role *roles = ir_op_table[subject->opcode].roles;
    struct ir_segments segments = ir_segments(subject->op);
    for (int r = 0, position = 0; roles[r]; r++) {
        int size = segments.sizes[r];
        if (!ir_role_is_variadic(roles[r]) &&
            (size > 1 || (!size && !ir_role_is_optional(roles[r])))) {
            return verify_fail(subject, "it takes one %s, not %d", ir_role_names[roles[r]], size);
        }
        for (int i = 0; i < size; i++) {
            MlirValue value = ir_operand_at(subject->op, position++);
            if (!is_in_scope(verifier, value, depth)) {
                return verify_fail(
                    subject, "operand %d is not defined before it, in a block around it", position);
            }
            if (i == 0) {
                subject->operand[roles[r]] = ir_type_of(value);
            }
        }
    }
    return verify_is_token(subject, "token", subject->operand[IR_TOKEN]);
}

static bool verify_results(struct subject *subject) {
    int count = ir_result_count(subject->op);
    int wanted = ir_op_table[subject->opcode].results;
    bool ok = wanted == IR_ANY_RESULTS || verify_count(subject, "results", count, wanted);
    for (int i = count - 1; ok && i >= 0; i--) {
        subject->result = verify_result_type(subject, i);
        ok = verify_type(subject, subject->result);
    }
    return ok;
}

static bool verify_attributes(const struct subject *subject) {
    for (const struct ir_attr_use *use = ir_op_table[subject->opcode].attrs; use->attr; use++) {
        const struct ir_attr_info *info = &ir_attr_table[use->attr];
        MlirAttribute value = ir_attr(subject->op, use->attr);
        if (!value.ptr && !use->optional && use->fallback == IR_ABSENT) {
            return verify_fail(subject, "it needs the attribute '%s'", info->name);
        }
        if (value.ptr && info->kind == IR_KIND_ENUM && !verify_choice(subject, use->attr, ~0u)) {
            return false;
        }
    }
    return true;
}

static bool verify_debug_scope(struct verifier *verifier, const struct subject *subject) {
    const struct ir_scope *subprogram = ir_location_subprogram(ir_location_of(subject->op));
    switch (subject->opcode) {
    case IR_MODULE:
    case IR_ENTRY:
        verifier->subprogram = subprogram;
        return true;
    case IR_GLOBAL:
        return !subprogram || verify_fail(subject, "a global cannot have a debug scope");
    default:
        return !subprogram || subprogram == verifier->subprogram ||
               verify_fail(subject, "its debug scope is not within its entry's");
    }
}

static bool verify_position(const struct subject *subject, int depth) {
    bool is_symbol = subject->opcode == IR_ENTRY || subject->opcode == IR_GLOBAL;
    if (subject->opcode == IR_MODULE) {
        return depth == 0 || verify_fail(subject, "a file holds one module, and nothing beside it");
    }
    if (is_symbol != (depth == 1)) {
        return verify_fail(subject, is_symbol ? "it must be directly inside the module"
                                              : "it must be inside an entry");
    }
    return !(ir_op_table[subject->opcode].traits & IR_TRAIT_TERMINATOR) ||
           !mlirOperationGetNextInBlock(subject->op).ptr ||
           verify_fail(subject, "it must be the last op of its block");
}

static bool verify_block(struct verifier *verifier, const struct subject *owner, MlirBlock block,
                         int depth) {
    if (depth == MAX_DEPTH) {
        return verify_fail(owner, "regions may nest at most %d deep", MAX_DEPTH);
    }
    verifier->open[depth] = ++verifier->block_count * MAX_DEPTH + (uint64_t)depth;
    for (int i = 0; i < ir_argument_count(block); i++) {
        if (!verify_type(owner, ir_type_of(ir_argument(block, i)))) {
            return false;
        }
        define(verifier, ir_argument(block, i), depth);
    }
    IR_EACH_OP (op, block) {
        if (!verify_op(verifier, owner, op, depth)) {
            return false;
        }
    }
    return owner->opcode == IR_MODULE || ir_has_trait(ir_terminator(block), IR_TRAIT_TERMINATOR) ||
           verify_fail(owner, "its block does not end in a terminator");
}

static bool verify_op(struct verifier *verifier, const struct subject *owner, MlirOperation op,
                      int depth) {
    struct subject subject = {owner->module, owner->symbols, owner->error, op,
                              .opcode = ir_opcode(op)};
    bool ok = verify_position(&subject, depth) && verify_operands(verifier, &subject, depth) &&
              verify_results(&subject) && verify_attributes(&subject) &&
              verify_debug_scope(verifier, &subject) && rules[subject.opcode](&subject);
    for (int i = 0; ok && i < ir_op_table[subject.opcode].regions; i++) {
        ok = verify_block(verifier, &subject, ir_body(op, i), depth + 1);
    }
    for (int i = ir_result_count(op) - 1; i >= 0; i--) {
        define(verifier, ir_result(op, i), depth);
    }
    return ok;
}

bool ir_verify(const struct ir_module *module, struct error *error) {
    struct verifier verifier = {0};
    struct map symbols = {0};
    IR_EACH_OP (op, ir_body(module->op, 0)) {
        const void *name = ir_attr(op, IR_ATTR_NAME).ptr;
        if (name && !map_pointer(&symbols, name)) {
            map_put_pointer(&symbols, name, op.ptr);
        }
    }
    struct subject file = {module, &symbols, .error = error};
    bool ok = verify_op(&verifier, &file, module->op, 0);
    map_free(&verifier.blocks);
    map_free(&symbols);
    return ok;
}

bool ir_verify_runnable(const struct ir_module *module, struct error *error) {
    IR_EACH_NESTED_OP (op, module->op) {
        if (ir_has_trait(op, IR_TRAIT_MULTICAST)) {
            error_set(error, ERROR_INPUT,
                      "'%s' is unsupported: it needs memory that several GPUs share, and a kernel "
                      "is run on one device",
                      ir_mnemonic(op));
            return verify_locate(module, op, error);
        }
    }
    return true;
}
