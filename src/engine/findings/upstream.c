#include "engine/findings/upstream.h"

#include "ir/module.h"
#include "mutate/carry.h"

static void take(struct upstream *upstream, MlirValue value) {
    if (value.ptr && ir_type_of(value)->kind != IR_TYPE_TOKEN &&
        map_add(&upstream->seen, (uintptr_t)value.ptr)) {
        LIST_PUSH(upstream->values, value);
    }
}

static void take_controls(struct upstream *upstream, MlirOperation op) {
    static const enum ir_role roles[] = {IR_CONDITION, IR_LOWER, IR_UPPER, IR_STEP};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        take(upstream, ir_operand(op, roles[i]));
    }
}

// What the terminators of that kind hand to `owner`, at that position.
static void take_handed(struct upstream *upstream, MlirOperation owner, enum ir_opcode kind,
                        int position) {
    IR_EACH_NESTED_OP (op, owner) {
        if (ir_is(op, kind) &&
            (kind == IR_YIELD ? ir_parent(op) : ir_enclosing_loop(op)).ptr == owner.ptr) {
            take(upstream, ir_operand_at(op, position));
        }
    }
}

static void take_feeders(struct upstream *upstream, MlirValue value) {
    MlirOperation op = ir_definer(value);
    struct carry carry = carry_of(value);
    if (carry.loop.ptr) {
        take(upstream, carry_initial(carry));
        take_handed(upstream, carry.loop, IR_CONTINUE, carry.index);
        take_controls(upstream, carry.loop);
    } else if (!op.ptr) {
        take_controls(upstream, ir_argument_owner(value));
    } else if (ir_is(op, IR_IF) || ir_is(op, IR_LOOP)) {
        take_handed(upstream, op, ir_is(op, IR_IF) ? IR_YIELD : IR_BREAK, ir_value_index(value));
        take_controls(upstream, op);
    } else if (!upstream->stops_at || !upstream->stops_at(upstream->context, op)) {
        for (int i = 0; i < ir_operand_count(op); i++) {
            take(upstream, ir_operand_at(op, i));
        }
    }
}

static void spread(struct upstream *upstream, size_t from) {
    for (size_t i = from; i < upstream->values.count; i++) {
        take_feeders(upstream, upstream->values.items[i]);
    }
}

void upstream_add(struct upstream *upstream, MlirValue value) {
    size_t from = upstream->values.count;
    take(upstream, value);
    spread(upstream, from);
}

void upstream_add_operands(struct upstream *upstream, MlirOperation op) {
    for (int i = 0; i < ir_operand_count(op); i++) {
        upstream_add(upstream, ir_operand_at(op, i));
    }
}

void upstream_add_effects(struct upstream *upstream, MlirOperation entry) {
    IR_EACH_NESTED_OP (op, entry) {
        if (ir_has_trait(op, IR_TRAIT_WRITES | IR_TRAIT_EFFECT) &&
            !ir_has_trait(op, IR_TRAIT_TERMINATOR)) {
            upstream_add_operands(upstream, op);
        } else if (ir_is(op, IR_IF) || (ir_is(op, IR_FOR) && ir_has_effect(op))) {
            size_t from = upstream->values.count;
            take_controls(upstream, op);
            spread(upstream, from);
        }
    }
}

bool upstream_has_op(const struct upstream *upstream, MlirOperation op) {
    bool has = false;
    for (int i = 0; i < ir_result_count(op); i++) {
        has |= map_find(&upstream->seen, (uintptr_t)ir_result(op, i).ptr, NULL);
    }
    return has;
}

void upstream_free(struct upstream *upstream) {
    free(upstream->values.items);
    map_free(&upstream->seen);
}
