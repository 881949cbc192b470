// Mutant schemata. Compiling costs far more than running, so many mutants are merged into one
// module, and a parameter, the selector, says at run time which of them is switched on. The schema
// starts as a copy of the original. For each mutant, difference.c pairs its ops with the
// original's, and this file walks the pairs and grafts each change on, in a small `if` on the
// selector:
//
//     a kept op with another operand    %x = if selected { new operand } else { old operand }
//     a replaced op                     %x = if selected { new op } else { old op }
//     a new op that is not pure         %x = if selected { new op } else { blanks }
//     a removed op that is not pure     %x = if selected { blanks } else { old op }
//
// Blanks are values that nothing will use (see blank.h), and choice.c builds the first form. A new
// pure op is built in each arm that needs it. That is how a view of another tile or padding reaches
// its access, although an `if` cannot yield a view. Each graft changes nothing for the other values
// of the selector, so grafts can be stacked in any order.
#include "exec/gpu/schema/schema.h"

#include "base/die.h"
#include "base/heap.h"
#include "exec/gpu/instrument/blank.h"
#include "exec/gpu/schema/choice.h"
#include "ir/walk.h"

#include <stdlib.h>

// Where an op of the original is in the schema.
struct slot {
    MlirOperation op;
    MlirOperation holder; // the outermost `if` that was put around it, or the op itself
};

static struct slot *slot_of(const struct graft *graft, MlirOperation original) {
    return &graft->slots[ir_origin(original)];
}

static MlirOperation branch_like(const struct graft *graft, MlirOperation before,
                                 MlirOperation like) {
    struct ir_draft draft = {0};
    for (int i = 0; i < ir_result_count(like); i++) {
        ir_draft_result(&draft, ir_type_of(ir_result(like, i)));
    }
    return graft_branch(graft, before, &draft);
}

// Ends an arm with the results of `op`, or with blanks for a null op.
static void end_arm(MlirOperation branch, int arm, MlirOperation op) {
    struct ir_builder builder = ir_at_end(ir_body(branch, arm));
    MlirValue values[IR_MAX_RESULTS];
    for (int i = 0; i < ir_result_count(branch); i++) {
        values[i] =
            op.ptr ? ir_result(op, i) : blank_value(&builder, ir_type_of(ir_result(branch, i)));
    }
    ir_make_terminator(&builder, IR_YIELD, ir_result_count(branch), values);
}

// Fills the selected arm with an op of the mutant, whose results the branch then stands for.
static void fill_arm(struct graft *graft, MlirOperation branch, MlirOperation op) {
    size_t outer = graft->copied.count;
    struct ir_builder builder = ir_at_end(ir_body(branch, 0));
    end_arm(branch, 0, graft_copy_op(graft, &builder, op));
    graft_forget_copies(graft, outer);
    graft_bind_results(graft, op, branch);
}

// Moves the slot's op into the `else` arm of a new branch, and returns the branch.
static MlirOperation displace(const struct graft *graft, struct slot *slot) {
    MlirOperation old = slot->holder;
    slot->holder = branch_like(graft, old, old);
    for (int i = 0; i < ir_result_count(old); i++) {
        ir_replace_uses(ir_result(old, i), ir_result(slot->holder, i));
    }
    mlirOperationRemoveFromParent(old);
    mlirBlockAppendOwnedOperation(ir_body(slot->holder, 1), old);
    end_arm(slot->holder, 1, old);
    return slot->holder;
}

static void graft_new(struct graft *graft, MlirOperation op, MlirOperation before) {
    if (ir_is(op, IR_ALLOCA)) {
        struct ir_builder builder = ir_before(before);
        graft_copy_op(graft, &builder, op);
    } else if (!ir_has_trait(op, IR_TRAIT_PURE)) {
        MlirOperation branch = branch_like(graft, before, op);
        fill_arm(graft, branch, op);
        end_arm(branch, 1, (MlirOperation){NULL});
    }
}

// A removed load must not run either, since the mutant may have changed its address.
static void graft_removal(struct graft *graft, MlirOperation original) {
    if (!ir_has_trait(original, IR_TRAIT_PURE) && !ir_is(original, IR_ALLOCA)) {
        end_arm(displace(graft, slot_of(graft, original)), 0, (MlirOperation){NULL});
    }
}

static void graft_block(struct graft *graft, MlirBlock block, MlirBlock original, MlirBlock schema);

// Gives an access a token operand, for a mutant to switch. A fresh token orders it after nothing,
// so the access means what it did.
static void add_token(struct slot *slot) {
    struct ir_builder builder = ir_before(slot->holder);
    struct ir_draft draft = ir_draft_of(slot->op);
    ir_draft_add(&draft, IR_TOKEN, blank_value(&builder, ir_type_token(builder.context)));
    bool is_own_holder = slot->holder.ptr == slot->op.ptr;
    slot->op = ir_rebuild(slot->op, &draft);
    slot->holder = is_own_holder ? slot->op : slot->holder;
}

static void graft_kept(struct graft *graft, MlirOperation op, MlirOperation original) {
    struct slot *slot = slot_of(graft, original);
    if (ir_operand_count(op) > ir_operand_count(slot->op)) {
        add_token(slot);
    }
    for (int i = 0; i < ir_operand_count(op); i++) {
        struct versions versions = {.wanted = ir_operand_at(op, i),
                                    .old = ir_operand_at(slot->op, i)};
        if (i < ir_operand_count(original)) {
            versions.original = ir_operand_at(original, i);
        }
        mlirOperationSetOperand(slot->op, i, choice_make(graft, slot->holder, versions));
    }
    for (int i = 0; i < ir_region_count(op); i++) {
        graft_block(graft, ir_body(op, i), ir_body(original, i), ir_body(slot->op, i));
    }
    graft_bind_results(graft, op, slot->holder);
}

static void graft_block(struct graft *graft, MlirBlock block, MlirBlock original,
                        MlirBlock schema) {
    size_t outer = graft->choices.count;
    for (int i = 0; i < ir_argument_count(block); i++) {
        graft_bind(graft, ir_argument(block, i), ir_argument(schema, i));
    }
    MlirOperation next = mlirBlockGetFirstOperation(original);
    IR_EACH_OP (op, block) {
        MlirOperation twin = difference_twin(&graft->difference, op);
        if (!twin.ptr) {
            graft_new(graft, op, slot_of(graft, next)->holder);
            continue;
        }
        for (; next.ptr != twin.ptr; next = mlirOperationGetNextInBlock(next)) {
            graft_removal(graft, next);
        }
        if (difference_is_replacement(&graft->difference, op)) {
            fill_arm(graft, displace(graft, slot_of(graft, twin)), op);
        } else {
            graft_kept(graft, op, twin);
        }
        next = mlirOperationGetNextInBlock(twin);
    }
    graft->choices.count = outer;
}

static void graft_mutant(struct slot *slots, const struct ir_module *original,
                         const struct ir_module *mutant, uint64_t number) {
    struct graft graft = {.slots = slots, .number = number};
    REQUIRE(difference_find(&graft.difference, original, mutant));
    IR_EACH_OP (op, ir_body(mutant->op, 0)) {
        if (ir_is(op, IR_ENTRY)) {
            MlirOperation twin = difference_twin(&graft.difference, op);
            MlirBlock body = ir_body(slot_of(&graft, twin)->op, 0);
            graft.selector = ir_argument(body, ir_argument_count(body) - 1);
            graft_kept(&graft, op, twin);
        }
    }
    difference_free(&graft.difference);
    map_free(&graft.values);
    free(graft.copied.items);
    free(graft.choices.items);
}

bool schema_accepts(const struct ir_module *original, const struct ir_module *mutant) {
    struct difference difference;
    bool ok = difference_find(&difference, original, mutant);
    difference_free(&difference);
    return ok;
}

struct ir_module *schema_build(const struct ir_module *original,
                               const struct ir_module *const *mutants, size_t count) {
    struct ir_module *schema = ir_module_clone(original);
    struct slot *slots = heap_alloc((size_t)original->origin_count, sizeof *slots);
    IR_EACH_NESTED_OP (op, schema->op) {
        slots[ir_origin(op)] = (struct slot){op, op};
        if (ir_is(op, IR_ENTRY)) {
            ir_add_argument(ir_body(op, 0), ir_type_scalar(schema->context, FORMAT_I32));
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (mutants[i]) {
            graft_mutant(slots, original, mutants[i], i + 1);
        }
    }
    free(slots);
    return schema;
}
