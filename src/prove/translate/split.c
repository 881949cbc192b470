// Loop fusion, which undoes index-set splitting. A front end makes two loops of one whose body
// branches on its counter, and a mutant may move the point at which they part. No trip of one loop
// would line up with a trip of the other, so they are translated as the one loop that they were:
//
//     for i in [a, b): first(i)         for i in [a, d):
//     for i in [c, d): second(i)   ->       if i < b: first(i) else: second(i)
//
// That makes the same trips in the same order if the first loop's counters are those of [a, d)
// below b, and the second's are all the others. Both bodies must be free of effects.
#include "ir/walk.h"
#include "prove/translate/loop.h"

static bool is_only_use(MlirValue value, MlirOperation user, int position) {
    MlirOpOperand use = mlirValueGetFirstUse(value);
    return ir_same(ir_operand_at(user, position), value) && !mlirOpOperandGetNextUse(use).ptr;
}

bool split_is_first_part(MlirOperation op) {
    if (!ir_is(op, IR_FOR)) {
        return false;
    }
    MlirOperation next = mlirOperationGetNextInBlock(op);
    while (ir_has_trait(next, IR_TRAIT_PURE) && ir_region_count(next) == 0) {
        next = mlirOperationGetNextInBlock(next);
    }
    bool is_first = ir_is(next, IR_FOR) && ir_result_count(op) > 0 &&
                    ir_result_count(next) == ir_result_count(op);
    for (int i = 0; is_first && i < ir_result_count(op); i++) {
        is_first = is_only_use(ir_result(op, i), next, ir_operands(next, IR_VALUES).first + i);
    }
    return is_first && !ir_has_effect(op) && !ir_has_effect(next);
}

static bool excludes(struct graph *graph, const struct term *a, const struct term *b) {
    return logic_holds(graph, logic_not(graph, logic_and(graph, a, b)));
}

static const struct term *is_between(struct graph *graph, const struct term *counter,
                                     const struct term *low, const struct term *high) {
    return logic_and(graph, logic_compare(graph, IR_GREATER_EQUAL, counter, low),
                     logic_compare(graph, IR_LESS, counter, high));
}

static bool parts_make_whole(struct graph *graph, const struct loop_bounds *first,
                             const struct loop_bounds *second) {
    const struct term *i =
        term_node(graph, (struct label){.kind = TERM_CHOSEN}, first->span, NULL, NULL);
    const struct term *in_first = is_between(graph, i, first->low, first->high);
    const struct term *in_second = is_between(graph, i, second->low, second->high);
    const struct term *in_rest = logic_and(graph, is_between(graph, i, first->high, second->high),
                                           logic_compare(graph, IR_GREATER_EQUAL, i, first->low));
    bool was_thorough = graph->is_thorough;
    graph->is_thorough = true;
    bool holds =
        excludes(graph, in_first, logic_compare(graph, IR_GREATER_EQUAL, i, second->high)) &&
        excludes(graph, in_second, logic_compare(graph, IR_LESS, i, first->low)) &&
        excludes(graph, in_second, logic_compare(graph, IR_LESS, i, first->high)) &&
        excludes(graph, in_rest, logic_compare(graph, IR_LESS, i, second->low));
    graph->is_thorough = was_thorough;
    return holds;
}

// Returns whether the loop counts by 1, between bounds that fit the signed reading.
static bool read_as_signed(struct translator *translator, MlirOperation op,
                           struct loop_bounds *bounds) {
    *bounds = loop_read_bounds(translator, op);
    bounds->span = interval_of_reading(ir_type_of(ir_operand_at(op, 0))->format, true);
    return term_is_integer(bounds->step, 1) &&
           interval_within(bounds->low->interval, bounds->span) &&
           interval_within(bounds->high->interval, bounds->span);
}

bool split_fuse(struct loop *loop, MlirOperation first_part) {
    struct loop_bounds first;
    struct loop_bounds second;
    if (ir_type_of(ir_operand_at(first_part, 0)) != ir_type_of(ir_operand_at(loop->op, 0)) ||
        !read_as_signed(loop->translator, first_part, &first) ||
        !read_as_signed(loop->translator, loop->op, &second) ||
        !parts_make_whole(loop->translator->graph, &first, &second)) {
        return false;
    }
    loop->first_part = first_part;
    loop->split = first.high;
    loop->bounds = (struct loop_bounds){first.low, second.high, first.step, first.span};
    return true;
}

static MlirOperation next_load(MlirOperation part, MlirOperation op) {
    do {
        op = ir_next_op(part, op);
    } while (op.ptr && !ir_has_trait(op, IR_TRAIT_READS));
    return op;
}

MlirOperation split_counterpart(const struct loop *fused, MlirOperation load) {
    if (!fused || !ir_contains(fused->op, load)) {
        return load;
    }
    MlirOperation early = next_load(fused->first_part, fused->first_part);
    for (MlirOperation late = next_load(fused->op, fused->op); early.ptr && late.ptr != load.ptr;
         late = next_load(fused->op, late)) {
        early = next_load(fused->first_part, early);
    }
    return early.ptr ? early : load;
}
