// Two passes. The first replaces each value that a loop or a branch only hands through. The second
// is mark-and-sweep elimination of dead code, which follows each carried value on its own.
#include "triton/tidy.h"

#include "base/list.h"
#include "base/map.h"
#include "ir/walk.h"

typedef LIST(MlirOperation) op_list;

struct tidier {
    op_list ops;      // in the order of the text
    struct map exits; // from an op with regions to the op_list of terminators that give its results
    struct arena arena;
    struct map live; // ops and values
    LIST(MlirValue) waiting;
};

static bool is_control(MlirOperation op) {
    return ir_is(op, IR_IF) || ir_is(op, IR_FOR) || ir_is(op, IR_LOOP);
}

// The op to which a terminator hands its values.
static MlirOperation owner_of(MlirOperation terminator) {
    return ir_is(terminator, IR_YIELD) ? ir_parent(terminator) : ir_enclosing_loop(terminator);
}

static op_list exits_of(const struct tidier *tidier, MlirOperation op) {
    const op_list *exits = map_pointer(&tidier->exits, op.ptr);
    return exits ? *exits : (op_list){0};
}

static void survey(struct tidier *tidier, MlirOperation root) {
    IR_EACH_NESTED_OP (op, root) {
        LIST_ADD(&tidier->arena, tidier->ops, op);
        if (ir_region_count(op)) {
            map_put_pointer(&tidier->exits, op.ptr, ARENA_NEW(&tidier->arena, op_list, 1));
        } else if (ir_is(op, IR_YIELD) || ir_is(op, IR_BREAK) ||
                   (ir_is(op, IR_CONTINUE) && ir_is(ir_parent(op), IR_FOR))) {
            op_list *exits = map_pointer(&tidier->exits, owner_of(op).ptr);
            LIST_ADD(&tidier->arena, *exits, op);
        }
    }
}

// Of a loop's carried value:

static MlirValue initial(MlirOperation loop, int index) {
    return ir_operand_at(loop, ir_operands(loop, IR_VALUES).first + index);
}

static MlirValue argument(MlirOperation loop, int index) {
    return ir_argument(ir_body(loop, 0), index + ir_is(loop, IR_FOR));
}

static MlirValue next(MlirOperation loop, int index) {
    return ir_operand_at(ir_terminator(ir_body(loop, 0)), index);
}

static bool lies_outside(MlirValue value, MlirOperation op) {
    return !ir_contains(op, ir_definer(value).ptr ? ir_definer(value) : ir_argument_owner(value));
}

static void hand_through(const struct tidier *tidier, MlirOperation op) {
    for (int i = 0; !ir_is(op, IR_IF) && i < ir_operands(op, IR_VALUES).count; i++) {
        if (ir_same(next(op, i), argument(op, i))) {
            ir_replace_uses(argument(op, i), initial(op, i));
        }
    }
    op_list exits = exits_of(tidier, op);
    for (int i = 0; exits.count && i < ir_result_count(op); i++) {
        // A `for` that makes no trip gives its initial values.
        MlirValue only = ir_is(op, IR_FOR) ? initial(op, i) : ir_operand_at(exits.items[0], i);
        bool is_only = lies_outside(only, op);
        LIST_EACH (exit, exits) {
            is_only &= ir_same(ir_operand_at(*exit, i), only);
        }
        if (is_only) {
            ir_replace_uses(ir_result(op, i), only);
        }
    }
}

static bool is_live(const struct tidier *tidier, const void *op_or_value) {
    return map_find(&tidier->live, (uintptr_t)op_or_value, NULL);
}

static void mark_value(struct tidier *tidier, MlirValue value) {
    if (map_add(&tidier->live, (uintptr_t)value.ptr)) {
        LIST_ADD(&tidier->arena, tidier->waiting, value);
    }
}

static void mark_op(struct tidier *tidier, MlirOperation op) {
    if (ir_is(op, IR_MODULE) || !map_add(&tidier->live, (uintptr_t)op.ptr)) {
        return;
    }
    mark_op(tidier, ir_parent(op));
    for (int i = 0; i < ir_operand_count(op); i++) {
        bool is_carried = is_control(op) || ir_has_trait(op, IR_TRAIT_TERMINATOR);
        if (!is_carried || ir_role_at(op, i) != IR_VALUES) {
            mark_value(tidier, ir_operand_at(op, i));
        }
    }
    if (ir_is(op, IR_REDUCE) || ir_is(op, IR_SCAN)) {
        MlirOperation yield = ir_terminator(ir_body(op, 0));
        for (int i = 0; i < ir_operand_count(yield); i++) {
            mark_value(tidier, ir_operand_at(yield, i));
        }
    }
}

static bool is_weak_load(MlirOperation op) {
    return ir_is(op, IR_LOAD_PTR_TKO) && ir_number(op, IR_ATTR_ORDER) == IR_WEAK;
}

// Triton drops a load whose value is not used, so its token alone does not keep one.
static void mark_sources(struct tidier *tidier, MlirValue value) {
    MlirOperation definer = ir_definer(value);
    MlirOperation op = definer.ptr ? definer : ir_argument_owner(value);
    int index = ir_value_index(value) - (!definer.ptr && ir_is(op, IR_FOR));
    if (is_weak_load(op) && index == 1) {
        mark_value(tidier, ir_operand(op, IR_TOKEN));
        return;
    }
    mark_op(tidier, op);
    if (!is_control(op) || index < 0) {
        return;
    }
    if (ir_is(op, IR_FOR)) {
        mark_value(tidier, ir_result(op, index));
        mark_value(tidier, argument(op, index));
    }
    if (!definer.ptr) {
        mark_value(tidier, initial(op, index));
        mark_value(tidier, next(op, index));
        return;
    }
    op_list exits = exits_of(tidier, op);
    LIST_EACH (exit, exits) {
        mark_value(tidier, ir_operand_at(*exit, index));
    }
}

static void mark(struct tidier *tidier) {
    LIST_EACH (op, tidier->ops) {
        bool only_carries = ir_is(*op, IR_YIELD) || ir_is(*op, IR_CONTINUE);
        if ((ir_has_trait(*op, IR_TRAIT_EFFECT) && !only_carries) ||
            (ir_is(*op, IR_LOAD_PTR_TKO) && !is_weak_load(*op))) {
            mark_op(tidier, *op);
        }
    }
    while (tidier->waiting.count) {
        mark_sources(tidier, tidier->waiting.items[--tidier->waiting.count]);
    }
}

// Of a terminator or a loop: whether anything takes the value that it hands on at that index.
static bool is_taken(const struct tidier *tidier, MlirOperation op, int index) {
    MlirOperation owner = is_control(op) ? op : owner_of(op);
    bool starts_trip = is_control(op) || ir_is(op, IR_CONTINUE);
    return !is_control(owner) ||
           is_live(tidier, (starts_trip ? argument(owner, index) : ir_result(owner, index)).ptr);
}

static void drop_dead_values(const struct tidier *tidier, MlirOperation op) {
    struct ir_draft draft = ir_draft_of(op);
    struct ir_span carried = ir_operands(op, IR_VALUES);
    ir_draft_set(&draft, IR_VALUES, (MlirValue){NULL});
    for (int i = 0; i < carried.count; i++) {
        if (is_taken(tidier, op, i)) {
            ir_draft_add(&draft, IR_VALUES, ir_operand_at(op, carried.first + i));
        }
    }
    for (int i = is_control(op) ? carried.count : 0; i-- > 0;) {
        if (!is_taken(tidier, op, i)) {
            mlirBlockEraseArgument(ir_body(op, 0), (unsigned)(i + ir_is(op, IR_FOR)));
        }
    }
    MlirValue kept[IR_MAX_RESULTS];
    draft.result_count = 0;
    for (int i = 0; i < ir_result_count(op); i++) {
        if (is_live(tidier, ir_result(op, i).ptr)) {
            kept[draft.result_count] = ir_result(op, i);
            ir_draft_result(&draft, ir_type_of(ir_result(op, i)));
        }
    }
    draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    struct ir_builder builder = ir_before(op);
    MlirOperation smaller = ir_build(&builder, &draft);
    for (int i = 0; i < ir_region_count(op); i++) {
        mlirRegionTakeBody(mlirOperationGetRegion(smaller, i), mlirOperationGetRegion(op, i));
    }
    for (int i = 0; i < draft.result_count; i++) {
        ir_replace_uses(kept[i], ir_result(smaller, i));
    }
    ir_erase(op);
}

// Going backwards, each op has lost its dead users, and its regions are done, by its turn.
static void sweep(const struct tidier *tidier) {
    for (size_t i = tidier->ops.count; i-- > 0;) {
        MlirOperation op = tidier->ops.items[i];
        bool is_terminator = ir_has_trait(op, IR_TRAIT_TERMINATOR);
        if (!is_live(tidier, (is_terminator ? ir_parent(op) : op).ptr)) {
            if (is_weak_load(op)) {
                ir_replace_uses(ir_result(op, 1), ir_operand(op, IR_TOKEN));
            }
            ir_erase(op);
        } else if (is_control(op) || (is_terminator && !ir_is(op, IR_RETURN))) {
            drop_dead_values(tidier, op);
        }
    }
}

void tidy_module(struct ir_module *module) {
    struct tidier tidier = {0};
    survey(&tidier, module->op);
    for (size_t i = tidier.ops.count; i-- > 0;) {
        if (is_control(tidier.ops.items[i])) {
            hand_through(&tidier, tidier.ops.items[i]);
        }
    }
    mark(&tidier);
    sweep(&tidier);
    map_free(&tidier.live);
    map_free(&tidier.exits);
    arena_free(&tidier.arena);
}
