// Each mutant is grafted onto a copy of the original, in small `if`s on the selector:
//
//     a kept op with another operand    %x = if selected { new operand } else { old operand }
//     a replaced op                     %x = if selected { new op } else { old op }
//     a new op that is not pure         %x = if selected { new op } else { blanks }
//     a removed op that is not pure     %x = if selected { blanks } else { old op }
//
// The first is a `select` where the new operand is cheap; a view is made again from such choices.
// Other new pure ops are built in each arm that needs them, which is how a view of another type
// reaches its access without being yielded. Every graft is the identity for the other selectors, so
// they compose.
#include "cuda/schema.h"

#include "base/die.h"
#include "base/heap.h"
#include "base/list.h"
#include "cuda/blank.h"
#include "cuda/difference.h"
#include "ir/walk.h"

#include <stdlib.h>

enum {
    CHEAP_DEPTH = 4,
};

// Where an op of the original is in the schema.
struct slot {
    MlirOperation op;
    MlirOperation holder; // the outermost `if` that was put around it, or the op itself
};

// An operand that has been switched, which later ops of the same scope can share.
struct choice {
    MlirValue old;
    MlirValue wanted; // in the mutant
    MlirValue chosen;
};

struct graft {
    struct slot *slots; // by origin
    struct difference difference;
    uint64_t number; // the selector's value for this mutant
    MlirValue selector;
    struct map values;      // from the mutant to the schema
    LIST(MlirValue) copied; // the mutant's values that are mapped only within the open arms
    LIST(struct choice) choices;
};

static struct slot *slot_of(const struct graft *graft, MlirOperation original) {
    return &graft->slots[ir_origin(original)];
}

static void bind(struct graft *graft, MlirValue value, MlirValue in_schema) {
    map_put_pointer(&graft->values, value.ptr, in_schema.ptr);
}

static void bind_results(struct graft *graft, MlirOperation op, MlirOperation in_schema) {
    for (int i = 0; i < ir_result_count(op); i++) {
        bind(graft, ir_result(op, i), ir_result(in_schema, i));
    }
}

static void forget_copies(struct graft *graft, size_t kept) {
    while (graft->copied.count > kept) {
        bind(graft, graft->copied.items[--graft->copied.count], (MlirValue){NULL});
    }
}

static MlirOperation copy_op(struct graft *graft, const struct ir_builder *builder,
                             MlirOperation op);

// A value of the mutant in the schema. One that is not there yet comes from a new pure op.
static MlirValue import(struct graft *graft, const struct ir_builder *builder, MlirValue value) {
    MlirValue known = {map_pointer(&graft->values, value.ptr)};
    return known.ptr ? known
                     : ir_result(copy_op(graft, builder, ir_definer(value)), ir_value_index(value));
}

static void copy_block(struct graft *graft, MlirBlock block, MlirBlock copy) {
    size_t outer = graft->copied.count;
    for (int i = 0; i < ir_argument_count(block); i++) {
        MlirValue argument = ir_argument(block, i);
        bind(graft, argument, ir_add_argument(copy, ir_type_of(argument)));
    }
    struct ir_builder builder = ir_at_end(copy);
    IR_EACH_OP (op, block) {
        copy_op(graft, &builder, op);
    }
    forget_copies(graft, outer);
}

static MlirOperation copy_op(struct graft *graft, const struct ir_builder *builder,
                             MlirOperation op) {
    struct ir_draft draft = ir_draft_of(op);
    draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    for (int i = 0; i < draft.operand_count; i++) {
        draft.operands[i] = import(graft, builder, draft.operands[i]);
    }
    MlirOperation copy = ir_build(builder, &draft);
    for (int i = 0; i < ir_region_count(op); i++) {
        copy_block(graft, ir_body(op, i), ir_body(copy, i));
    }
    bind_results(graft, op, copy);
    for (int i = 0; i < ir_result_count(op); i++) {
        LIST_PUSH(graft->copied, ir_result(op, i));
    }
    return copy;
}

static MlirValue is_selected(const struct graft *graft, const struct ir_builder *builder) {
    MlirValue number = ir_make_bits(builder, ir_type_of(graft->selector), graft->number);
    return ir_make_compare(builder, IR_EQUAL, graft->selector, number);
}

// An `if` on the selector, with empty arms. `draft` has its results.
static MlirOperation build_branch(const struct graft *graft, MlirOperation before,
                                  struct ir_draft *draft) {
    struct ir_builder builder = ir_before(before);
    draft->opcode = IR_IF;
    ir_draft_add(draft, IR_CONDITION, is_selected(graft, &builder));
    return ir_build(&builder, draft);
}

static MlirOperation branch_like(const struct graft *graft, MlirOperation before,
                                 MlirOperation like) {
    struct ir_draft draft = {0};
    for (int i = 0; i < ir_result_count(like); i++) {
        ir_draft_result(&draft, ir_type_of(ir_result(like, i)));
    }
    return build_branch(graft, before, &draft);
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
    end_arm(branch, 0, copy_op(graft, &builder, op));
    forget_copies(graft, outer);
    bind_results(graft, op, branch);
}

// Moves the slot's op into the other arm of a new branch.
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

// Whether a value is there already, or takes a few ops that are safe whatever the selector is.
static bool is_cheap(const struct graft *graft, MlirValue value, int depth) {
    if (map_pointer(&graft->values, value.ptr)) {
        return true;
    }
    MlirOperation op = ir_definer(value);
    bool cheap = depth > 0 && difference_can_speculate(op);
    for (int i = 0; cheap && i < ir_operand_count(op); i++) {
        cheap = is_cheap(graft, ir_operand_at(op, i), depth - 1);
    }
    return cheap;
}

// A `select` is preferred: tileiras 13.4 crashes on some chains of `if`s that share a tile.
static MlirValue build_choice(struct graft *graft, MlirOperation before, MlirValue old,
                              MlirValue wanted) {
    const struct ir_type *type = ir_type_of(old);
    if (type->kind == IR_TYPE_TILE && is_cheap(graft, wanted, CHEAP_DEPTH)) {
        struct ir_builder builder = ir_before(before);
        MlirValue condition = ir_make_splat(&builder, is_selected(graft, &builder), type);
        return ir_make_select(&builder, condition, import(graft, &builder, wanted), old);
    }
    struct ir_draft draft = {0};
    ir_draft_result(&draft, type);
    MlirOperation branch = build_branch(graft, before, &draft);
    struct ir_builder arm = ir_at_end(ir_body(branch, 0));
    MlirValue value = import(graft, &arm, wanted);
    ir_make_terminator(&arm, IR_YIELD, 1, &value);
    arm = ir_at_end(ir_body(branch, 1));
    ir_make_terminator(&arm, IR_YIELD, 1, &old);
    return ir_result(branch, 0);
}

static MlirValue choose(struct graft *graft, MlirOperation before, MlirValue old, MlirValue wanted);

// Makes the old view again from chosen operands, so that its accesses need not be copied.
static MlirValue blend_views(struct graft *graft, MlirOperation before, MlirValue old,
                             MlirValue wanted) {
    struct ir_draft draft = ir_draft_of(ir_definer(old));
    draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    for (int i = 0; i < draft.operand_count; i++) {
        draft.operands[i] =
            choose(graft, before, draft.operands[i], ir_operand_at(ir_definer(wanted), i));
    }
    struct ir_builder builder = ir_before(before);
    return ir_result(ir_build(&builder, &draft), 0);
}

static MlirValue choose(struct graft *graft, MlirOperation before, MlirValue old,
                        MlirValue wanted) {
    if (map_pointer(&graft->values, wanted.ptr) == old.ptr) {
        return old;
    }
    for (size_t i = 0; i < graft->choices.count; i++) {
        const struct choice *choice = &graft->choices.items[i];
        if (ir_same(choice->old, old) && ir_same(choice->wanted, wanted)) {
            return choice->chosen;
        }
    }
    size_t outer = graft->copied.count;
    struct choice choice = {old, wanted,
                            difference_can_yield(old) ? build_choice(graft, before, old, wanted)
                                                      : blend_views(graft, before, old, wanted)};
    forget_copies(graft, outer);
    LIST_PUSH(graft->choices, choice);
    return choice.chosen;
}

static void graft_new(struct graft *graft, MlirOperation op, MlirOperation before) {
    if (ir_is(op, IR_ALLOCA)) {
        struct ir_builder builder = ir_before(before);
        copy_op(graft, &builder, op);
    } else if (!ir_has_trait(op, IR_TRAIT_PURE)) {
        MlirOperation branch = branch_like(graft, before, op);
        fill_arm(graft, branch, op);
        end_arm(branch, 1, (MlirOperation){NULL});
    }
}

// Even a load must not run: the mutant may have changed its address.
static void graft_removal(struct graft *graft, MlirOperation original) {
    if (!ir_has_trait(original, IR_TRAIT_PURE) && !ir_is(original, IR_ALLOCA)) {
        end_arm(displace(graft, slot_of(graft, original)), 0, (MlirOperation){NULL});
    }
}

static void graft_block(struct graft *graft, MlirBlock block, MlirBlock original, MlirBlock schema);

// A new token orders the access after nothing, as no token did.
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
        if (!difference_same_operand(&graft->difference, op, i)) {
            MlirValue old = ir_operand_at(slot->op, i);
            mlirOperationSetOperand(slot->op, i,
                                    choose(graft, slot->holder, old, ir_operand_at(op, i)));
        }
    }
    for (int i = 0; i < ir_region_count(op); i++) {
        graft_block(graft, ir_body(op, i), ir_body(original, i), ir_body(slot->op, i));
    }
    bind_results(graft, op, slot->holder);
}

static void graft_block(struct graft *graft, MlirBlock block, MlirBlock original,
                        MlirBlock schema) {
    size_t outer = graft->choices.count;
    for (int i = 0; i < ir_argument_count(block); i++) {
        bind(graft, ir_argument(block, i), ir_argument(schema, i));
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
        if (difference_kind(&graft->difference, op) == DIFFERENCE_KEPT) {
            graft_kept(graft, op, twin);
        } else {
            fill_arm(graft, displace(graft, slot_of(graft, twin)), op);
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
