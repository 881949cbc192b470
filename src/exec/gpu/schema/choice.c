// Builds a multiplexer for one operand: the mutant's value when the selector names that mutant, and
// the old value otherwise. For a tile or a token that is a `select` or an `if`. Neither can give a
// view, so for a view the choice is pushed down to the pointer, sizes and strides that it is made
// from, and the view is made again from the chosen ones. A choice is remembered until its block
// ends, so that later ops share it.
#include "exec/gpu/schema/choice.h"

#include "base/die.h"
#include "exec/gpu/schema/tiling.h"

enum {
    CHEAP_DEPTH = 4,
};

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
static MlirValue build_switch(struct graft *graft, MlirOperation before, MlirValue old,
                              MlirValue wanted) {
    const struct ir_type *type = ir_type_of(old);
    if (type->kind == IR_TYPE_TILE && is_cheap(graft, wanted, CHEAP_DEPTH)) {
        struct ir_builder builder = ir_before(before);
        MlirValue condition = ir_make_splat(&builder, graft_is_selected(graft, &builder), type);
        return ir_make_select(&builder, condition, graft_import(graft, &builder, wanted), old);
    }
    struct ir_draft draft = {0};
    ir_draft_result(&draft, type);
    MlirOperation branch = graft_branch(graft, before, &draft);
    struct ir_builder arm = ir_at_end(ir_body(branch, 0));
    MlirValue value = graft_import(graft, &arm, wanted);
    ir_make_terminator(&arm, IR_YIELD, 1, &value);
    arm = ir_at_end(ir_body(branch, 1));
    ir_make_terminator(&arm, IR_YIELD, 1, &old);
    return ir_result(branch, 0);
}

static MlirValue operand_of_maker(MlirValue view, int position) {
    return ir_operand_at(ir_definer(view), position);
}

// Makes the old view again from chosen operands, so that its accesses need not be copied.
static MlirValue blend_views(struct graft *graft, MlirOperation before, struct versions views) {
    struct ir_draft draft = ir_draft_of(ir_definer(views.old));
    draft.attrs[IR_ATTR_VALUE_NAMES] = (MlirAttribute){NULL};
    for (int i = 0; i < draft.operand_count; i++) {
        draft.operands[i] =
            choice_make(graft, before,
                        (struct versions){operand_of_maker(views.original, i),
                                          operand_of_maker(views.wanted, i), draft.operands[i]});
    }
    struct ir_builder builder = ir_before(before);
    return ir_result(ir_build(&builder, &draft), 0);
}

// An extent stays static until a mutant changes it.
static struct extent blend_extents(struct graft *graft, MlirOperation before,
                                   struct extent original, struct extent wanted,
                                   struct extent old) {
    if (!wanted.value.ptr && wanted.fixed == original.fixed) {
        return old;
    }
    struct ir_builder builder = ir_before(before);
    MlirValue value = view_extent_value(&builder, old, FORMAT_I32);
    if (wanted.value.ptr) {
        value = choice_make(graft, before, (struct versions){original.value, wanted.value, value});
    } else {
        MlirValue condition = graft_is_selected(graft, &builder);
        value = ir_make_select(&builder, condition, view_extent_value(&builder, wanted, FORMAT_I32),
                               value);
    }
    return (struct extent){IR_DYNAMIC, value};
}

// As blend_views, for views whose types differ but which are alike as tilings.
static MlirValue blend_tilings(struct graft *graft, MlirOperation before, struct versions views) {
    struct tiling original;
    struct tiling wanted;
    struct tiling blend;
    REQUIRE(tiling_read(views.original, &original) && tiling_read(views.wanted, &wanted) &&
            tiling_read(views.old, &blend));
    struct tensor *tensor = &blend.tensor;
    tensor->pointer = choice_make(
        graft, before,
        (struct versions){original.tensor.pointer, wanted.tensor.pointer, tensor->pointer});
    for (int i = 0; i < tensor->rank; i++) {
        tensor->sizes[i] = blend_extents(graft, before, original.tensor.sizes[i],
                                         wanted.tensor.sizes[i], tensor->sizes[i]);
    }
    for (int i = 0; i < tensor->rank; i++) {
        tensor->strides[i] = blend_extents(graft, before, original.tensor.strides[i],
                                           wanted.tensor.strides[i], tensor->strides[i]);
    }
    struct ir_builder builder = ir_before(before);
    return tiling_make_view(&builder, &blend);
}

static MlirValue build_any(struct graft *graft, MlirOperation before, struct versions versions) {
    const struct ir_type *type = ir_type_of(versions.old);
    if (difference_can_yield(versions.old)) {
        return build_switch(graft, before, versions.old, versions.wanted);
    }
    return type == ir_type_of(versions.wanted) && type == ir_type_of(versions.original)
               ? blend_views(graft, before, versions)
               : blend_tilings(graft, before, versions);
}

MlirValue choice_make(struct graft *graft, MlirOperation before, struct versions versions) {
    MlirValue counterpart = difference_counterpart(&graft->difference, versions.wanted);
    if (counterpart.ptr && ir_same(counterpart, versions.original)) {
        return versions.old;
    }
    LIST_EACH (choice, graft->choices) {
        if (ir_same(choice->old, versions.old) && ir_same(choice->wanted, versions.wanted)) {
            return choice->chosen;
        }
    }
    size_t outer = graft->copied.count;
    struct choice choice = {versions.old, versions.wanted, build_any(graft, before, versions)};
    graft_forget_copies(graft, outer);
    LIST_PUSH(graft->choices, choice);
    return choice.chosen;
}
