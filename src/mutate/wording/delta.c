#include "mutate/wording/delta.h"

#include "ir/walk.h"

static int origin_of(MlirValue value) {
    return ir_origin(ir_definer(value).ptr ? ir_definer(value) : ir_argument_owner(value));
}

bool delta_is_same(MlirValue a, MlirValue b) {
    return a.ptr && b.ptr && origin_of(a) > 0 && origin_of(a) == origin_of(b) &&
           !ir_definer(a).ptr == !ir_definer(b).ptr && ir_value_index(a) == ir_value_index(b);
}

MlirValue delta_operand(struct op_pair pair, int position) {
    if (ir_opcode(pair.old) != ir_opcode(pair.new)) {
        return position < ir_operand_count(pair.new) ? ir_operand_at(pair.new, position)
                                                     : (MlirValue){NULL};
    }
    enum ir_role role = ir_role_at(pair.old, position);
    int index = position - ir_operands(pair.old, role).first;
    struct ir_span span = ir_operands(pair.new, role);
    return index < span.count ? ir_operand_at(pair.new, span.first + index) : (MlirValue){NULL};
}

static bool is_combiner(MlirOperation op) {
    return ir_is(ir_parent(op), IR_REDUCE) || ir_is(ir_parent(op), IR_SCAN);
}

static bool keeps_attributes(struct op_pair pair) {
    bool is_same = ir_opcode(pair.old) == ir_opcode(pair.new);
    const struct ir_attr_use *use = ir_op_table[ir_opcode(pair.old)].attrs;
    for (; is_same && use->attr != IR_ATTR_NONE; use++) {
        is_same = ir_attr(pair.old, use->attr).ptr == ir_attr(pair.new, use->attr).ptr;
    }
    return is_same;
}

bool delta_keeps_op(struct op_pair pair) {
    bool is_same = keeps_attributes(pair);
    if (is_same && (ir_is(pair.old, IR_REDUCE) || ir_is(pair.old, IR_SCAN))) {
        MlirOperation new = ir_next_op(pair.new, pair.new);
        IR_EACH_NESTED_OP (old, pair.old) {
            is_same = is_same && new.ptr &&keeps_attributes((struct op_pair){old, new});
            new = new.ptr ? ir_next_op(pair.new, new) : new;
        }
    }
    return is_same;
}

// Adds the pair if it differs. Returns false if that is more than one value put for another.
static bool compare(struct arena *arena, struct op_pair pair, struct delta *delta) {
    bool is_replacement = delta_keeps_op(pair);
    bool differs = !is_replacement;
    for (int i = 0; i < ir_operand_count(pair.old); i++) {
        MlirValue old = ir_operand_at(pair.old, i);
        MlirValue new = delta_operand(pair, i);
        if (ir_type_of(old)->kind == IR_TYPE_TOKEN || delta_is_same(old, new)) {
            continue;
        }
        differs = true;
        if (!delta->replaced.ptr) {
            delta->replaced = old;
            delta->replacement = new;
        }
        is_replacement &=
            new.ptr &&ir_same(old, delta->replaced) && ir_same(new, delta->replacement);
    }
    if (differs) {
        LIST_ADD(arena, delta->changes, pair);
    }
    return is_replacement;
}

static bool is_still_used(MlirValue value, const MlirOperation *counterparts) {
    IR_EACH_USE (use, value) {
        MlirOperation old = mlirOpOperandGetOwner(use);
        struct op_pair pair = {old, counterparts[ir_origin(old)]};
        int position = (int)mlirOpOperandGetOperandNumber(use);
        if (pair.new.ptr && delta_is_same(value, delta_operand(pair, position))) {
            return true;
        }
    }
    return false;
}

struct delta delta_find(struct arena *arena, const struct ir_module *original,
                        const struct ir_module *mutant) {
    struct delta delta = {0};
    MlirOperation *counterparts = ARENA_NEW(arena, MlirOperation, (size_t)original->origin_count);
    IR_EACH_NESTED_OP (op, mutant->op) {
        if (ir_origin(op) > 0) {
            counterparts[ir_origin(op)] = op;
        } else {
            delta.adds_effect |= ir_has_effect(op);
        }
    }
    bool is_replacement = true;
    IR_EACH_NESTED_OP (op, original->op) {
        struct op_pair pair = {op, counterparts[ir_origin(op)]};
        if (pair.new.ptr && !is_combiner(op)) {
            is_replacement &= compare(arena, pair, &delta);
        } else if (!pair.new.ptr && ir_has_trait(op, IR_TRAIT_EFFECT) &&
                   !ir_has_trait(op, IR_TRAIT_TERMINATOR)) {
            LIST_ADD(arena, delta.changes, pair);
            is_replacement = false;
        }
    }
    if (!is_replacement || (delta.replaced.ptr && is_still_used(delta.replaced, counterparts))) {
        delta.replaced = delta.replacement = (MlirValue){NULL};
    }
    return delta;
}
