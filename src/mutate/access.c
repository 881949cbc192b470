#include "mutate/access.h"

#include "ir/make.h"
#include "mutate/carry.h"
#include "mutate/parameter.h"

MlirValue access_target(MlirOperation op) {
    if (!ir_has_trait(op, IR_TRAIT_READS | IR_TRAIT_WRITES)) {
        return (MlirValue){NULL};
    }
    MlirValue pointer = ir_operand(op, IR_POINTER);
    return pointer.ptr ? pointer : ir_operand(op, IR_VIEW);
}

// The pointers or view that this value was derived from, or a null value.
static MlirValue derived_from(MlirValue value) {
    MlirOperation op = ir_definer(value);
    struct carry carry = carry_of(value);
    if (carry.loop.ptr) {
        return carry_initial(carry);
    }
    if (ir_is(op, IR_LOOP)) {
        return carry_update(value);
    }
    if (ir_is(op, IR_IF)) {
        MlirOperation last = ir_terminator(ir_body(op, 0));
        return ir_is(last, IR_YIELD) ? ir_operand_at(last, ir_value_index(value))
                                     : (MlirValue){NULL};
    }
    if (!ir_has_trait(op, IR_TRAIT_PURE) || ir_operand_count(op) == 0) {
        return (MlirValue){NULL};
    }
    return ir_operand_at(op, ir_is(op, IR_SELECT));
}

MlirValue access_root(MlirValue target) {
    for (; target.ptr; target = derived_from(target)) {
        MlirOperation op = ir_definer(target);
        if (ir_is(op, IR_GET_GLOBAL) || ir_is(op, IR_ALLOCA) ||
            (ir_is(ir_argument_owner(target), IR_ENTRY) && ir_type_of(target)->is_pointer)) {
            break;
        }
    }
    return target;
}

const struct subject_buffer *access_buffer(const struct subject *subject,
                                           const struct subject_launch *launch, MlirValue target) {
    const struct subject_operand *operand = parameter_operand(launch, access_root(target));
    return operand ? &subject->buffers.items[operand->buffer] : NULL;
}

static bool has_mixed_indices(MlirOperation op) {
    struct ir_span indices = ir_operands(op, IR_INDICES);
    for (int i = indices.first + 1; i < indices.first + indices.count; i++) {
        if (ir_type_of(ir_operand_at(op, i))->format !=
            ir_type_of(ir_operand_at(op, i - 1))->format) {
            return true;
        }
    }
    return false;
}

static struct ir_draft draft_at(const struct ir_builder *builder, MlirOperation like,
                                enum ir_opcode opcode, MlirValue token) {
    struct ir_draft draft = {.opcode = opcode};
    // Only an atomic may mix the types of its indices.
    bool widens = ir_is(like, IR_ATOMIC_RED_VIEW_TKO) && has_mixed_indices(like);
    for (int i = 0; i < ir_operand_count(like); i++) {
        enum ir_role role = ir_role_at(like, i);
        MlirValue operand = ir_operand_at(like, i);
        if (role == IR_INDICES && widens && ir_type_of(operand)->format != FORMAT_I64) {
            operand = ir_with(ir_make_convert(builder, operand, FORMAT_I64), IR_ATTR_SIGNEDNESS,
                              IR_UNSIGNED);
        }
        if (role == IR_POINTER || role == IR_MASK || role == IR_VIEW || role == IR_INDICES) {
            ir_draft_add(&draft, role, operand);
        }
    }
    ir_draft_add(&draft, IR_TOKEN, token);
    return draft;
}

MlirOperation access_make_load(const struct ir_builder *builder, MlirOperation like,
                               MlirValue token) {
    const struct ir_type *target = ir_type_of(access_target(like));
    struct ir_draft draft =
        draft_at(builder, like, target->is_pointer ? IR_LOAD_PTR_TKO : IR_LOAD_VIEW_TKO, token);
    ir_draft_result(&draft, ir_type_as(target, target->format));
    ir_draft_result(&draft, ir_type_token(builder->context));
    return ir_build(builder, &draft);
}

MlirOperation access_make_store(const struct ir_builder *builder, MlirOperation like,
                                MlirValue value, MlirValue token) {
    const struct ir_type *target = ir_type_of(access_target(like));
    struct ir_draft draft =
        draft_at(builder, like, target->is_pointer ? IR_STORE_PTR_TKO : IR_STORE_VIEW_TKO, token);
    ir_draft_add(&draft, IR_VALUE, value);
    ir_draft_result(&draft, ir_type_token(builder->context));
    return ir_build(builder, &draft);
}

// Whether the atomic gives another result if it is done twice.
static bool counts_repeats(MlirOperation op) {
    int64_t mode = ir_number(op, IR_ATTR_MODE);
    return mode == IR_ATOMIC_ADD || mode == IR_ATOMIC_ADDF || mode == IR_ATOMIC_XOR;
}

static void add_usage(struct usage *usage, MlirOperation op) {
    if (access_is_store(op) ? usage->reads && !usage->writes : counts_repeats(op)) {
        usage->updates = true;
    }
    usage->reads |= ir_has_trait(op, IR_TRAIT_READS);
    usage->writes |= ir_has_trait(op, IR_TRAIT_WRITES);
}

struct usage access_storage_usage(const struct subject *subject,
                                  const struct subject_launch *launch, size_t storage) {
    struct usage usage = {0};
    MlirOperation entry = parameter_entry(subject, launch);
    IR_EACH_NESTED_OP (op, entry) {
        const struct subject_buffer *buffer = access_buffer(subject, launch, access_target(op));
        if (buffer && buffer->storage == storage) {
            add_usage(&usage, op);
        }
    }
    return usage;
}

struct usage access_global_usage(const struct subject *subject, const struct subject_launch *launch,
                                 const char *name) {
    struct usage usage = {0};
    MlirOperation entry = parameter_entry(subject, launch);
    IR_EACH_NESTED_OP (op, entry) {
        MlirOperation root = ir_definer(access_root(access_target(op)));
        if (ir_is(root, IR_GET_GLOBAL) && strcmp(ir_string(root, IR_ATTR_NAME).data, name) == 0) {
            add_usage(&usage, op);
        }
    }
    return usage;
}
