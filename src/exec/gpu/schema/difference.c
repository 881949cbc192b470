// A tree diff of two modules, made from the top down. Cloning keeps each op's origin number, so an
// op of the mutant is tried against the op of the original that has its origin, provided that this
// lies in the paired block and after the last op that was paired. If the two differ only in
// operands that can be chosen at run time, the op is kept and its blocks are paired in turn.
// Otherwise it replaces its twin, or is new. Ops of the original that get no twin are the ones that
// the mutant removed.
#include "exec/gpu/schema/difference.h"

#include "base/heap.h"
#include "exec/gpu/schema/tiling.h"
#include "ir/walk.h"

#include <stdlib.h>

struct pairing {
    struct difference *difference;
    MlirOperation *originals; // by origin
    int origin_count;
};

bool difference_is_replacement(const struct difference *difference, MlirOperation op) {
    return map_find(&difference->replacements, (uintptr_t)op.ptr, NULL);
}

MlirOperation difference_twin(const struct difference *difference, MlirOperation op) {
    return (MlirOperation){map_pointer(&difference->twins, op.ptr)};
}

MlirValue difference_counterpart(const struct difference *difference, MlirValue value) {
    MlirOperation owner = ir_argument_owner(value);
    MlirOperation twin = difference_twin(difference, owner.ptr ? owner : ir_definer(value));
    if (!twin.ptr) {
        return (MlirValue){NULL};
    }
    return owner.ptr ? ir_argument(ir_body(twin, 0), ir_value_index(value))
                     : ir_result(twin, ir_value_index(value));
}

static bool same_operand(const struct difference *difference, MlirOperation op, int position) {
    MlirOperation twin = difference_twin(difference, op);
    return position < ir_operand_count(twin) &&
           ir_same(difference_counterpart(difference, ir_operand_at(op, position)),
                   ir_operand_at(twin, position));
}

bool difference_can_yield(MlirValue value) {
    return ir_type_of(value)->kind == IR_TYPE_TILE || ir_type_of(value)->kind == IR_TYPE_TOKEN;
}

bool difference_can_speculate(MlirOperation op) {
    return !ir_is(op, IR_DIVI) && !ir_is(op, IR_REMI) &&
           (ir_has_trait(op, IR_TRAIT_LANEWISE) || ir_is(op, IR_CONSTANT));
}

static bool same_results(MlirOperation op, MlirOperation twin) {
    bool same = ir_result_count(op) == ir_result_count(twin);
    for (int i = 0; same && i < ir_result_count(op); i++) {
        same = ir_type_of(ir_result(op, i)) == ir_type_of(ir_result(twin, i));
    }
    return same;
}

// Memory from an `alloca` would not outlast the arm that it was put in.
static bool can_replace(MlirOperation op, MlirOperation twin) {
    bool can = same_results(op, twin) && !ir_is(op, IR_ALLOCA) && !ir_is(twin, IR_ALLOCA);
    for (int i = 0; can && i < ir_result_count(op); i++) {
        can = difference_can_yield(ir_result(op, i));
    }
    return can;
}

static bool gains_token(MlirOperation op, MlirOperation twin) {
    int count = ir_operand_count(twin);
    return ir_operand_count(op) == count + 1 && ir_role_at(op, count) == IR_TOKEN;
}

static bool same_signature(MlirOperation op, MlirOperation twin) {
    bool same = ir_opcode(op) == ir_opcode(twin) && same_results(op, twin) &&
                (ir_operand_count(op) == ir_operand_count(twin) || gains_token(op, twin));
    for (const struct ir_attr_use *use = ir_op_table[ir_opcode(op)].attrs; same && use->attr;
         use++) {
        same = ir_attr(op, use->attr).ptr == ir_attr(twin, use->attr).ptr;
    }
    for (int i = 0; same && i < ir_operand_count(twin); i++) {
        MlirValue operand = ir_operand_at(op, i);
        MlirValue old = ir_operand_at(twin, i);
        same = ir_role_at(op, i) == ir_role_at(twin, i) &&
               (ir_type_of(operand) == ir_type_of(old) || tiling_is_alike(operand, old));
    }
    return same;
}

// Whether a value of the mutant can be chosen in place of one of the original at run time. A view
// can be if both are made by the same ops, since their operands can then be chosen instead.
static bool can_choose(const struct difference *difference, MlirValue value, MlirValue old) {
    if (difference_can_yield(value) || ir_same(difference_counterpart(difference, value), old) ||
        tiling_is_alike(value, old)) {
        return true;
    }
    MlirOperation op = ir_definer(value);
    MlirOperation maker = ir_definer(old);
    bool can = op.ptr && maker.ptr && ir_has_trait(op, IR_TRAIT_PURE) && ir_result_count(op) == 1 &&
               ir_region_count(op) == 0 && same_signature(op, maker) && !gains_token(op, maker);
    for (int i = 0; can && i < ir_operand_count(op); i++) {
        can = can_choose(difference, ir_operand_at(op, i), ir_operand_at(maker, i));
    }
    return can;
}

static bool same_arguments(MlirBlock block, MlirBlock twin) {
    bool same = ir_argument_count(block) == ir_argument_count(twin);
    for (int i = 0; same && i < ir_argument_count(block); i++) {
        same = ir_type_of(ir_argument(block, i)) == ir_type_of(ir_argument(twin, i));
    }
    return same;
}

static bool keep(struct pairing *pairing, MlirOperation op, MlirOperation twin, bool exactly);

// Pairs two blocks op for op, in order.
static bool pair_in_step(struct pairing *pairing, MlirBlock block, MlirBlock twin_block,
                         bool exactly) {
    MlirOperation twin = mlirBlockGetFirstOperation(twin_block);
    IR_EACH_OP (op, block) {
        if (!twin.ptr || !keep(pairing, op, twin, exactly)) {
            return false;
        }
        twin = mlirOperationGetNextInBlock(twin);
    }
    return !twin.ptr;
}

static bool pair_by_origin(struct pairing *pairing, MlirBlock block, MlirBlock twin_block) {
    MlirOperation last = ir_terminator(twin_block);
    int reached = 0;
    IR_EACH_OP (op, block) {
        if (ir_has_trait(op, IR_TRAIT_TERMINATOR)) {
            return keep(pairing, op, last, false);
        }
        int origin = ir_origin(op);
        if (origin <= reached || origin >= pairing->origin_count) {
            continue;
        }
        MlirOperation twin = pairing->originals[origin];
        if (!twin.ptr || twin.ptr == last.ptr ||
            mlirOperationGetBlock(twin).ptr != twin_block.ptr) {
            continue;
        }
        if (keep(pairing, op, twin, false)) {
            reached = origin;
        } else if (difference_can_speculate(op) && difference_can_speculate(twin)) {
            continue; // it stays new: both can run, and a `select` compiles sooner than an `if`
        } else if (can_replace(op, twin)) {
            map_put_pointer(&pairing->difference->twins, op.ptr, twin.ptr);
            map_add(&pairing->difference->replacements, (uintptr_t)op.ptr);
            reached = origin;
        }
    }
    return false;
}

// Pairs the op with its twin if it can be kept, and returns whether it was. With `exactly`, even
// its operands must be the twin's. That is asked of an op that makes a view, and of the body of a
// reduction, which must stay a plain combiner.
static bool keep(struct pairing *pairing, MlirOperation op, MlirOperation twin, bool exactly) {
    struct difference *difference = pairing->difference;
    map_put_pointer(&difference->twins, op.ptr, twin.ptr);
    exactly = exactly || (ir_has_trait(op, IR_TRAIT_PURE) && ir_result_count(op) == 1 &&
                          !difference_can_yield(ir_result(op, 0)));
    bool same = same_signature(op, twin) && !(exactly && gains_token(op, twin));
    for (int i = 0; same && i < ir_operand_count(twin); i++) {
        same = exactly ? same_operand(difference, op, i)
                       : can_choose(difference, ir_operand_at(op, i), ir_operand_at(twin, i));
    }
    exactly = exactly || ir_has_trait(op, IR_TRAIT_PURE);
    for (int i = 0; same && i < ir_region_count(op); i++) {
        MlirBlock block = ir_body(op, i);
        MlirBlock twin_block = ir_body(twin, i);
        same = same_arguments(block, twin_block) &&
               (exactly ? pair_in_step(pairing, block, twin_block, true)
                        : pair_by_origin(pairing, block, twin_block));
    }
    if (!same) {
        map_put_pointer(&difference->twins, op.ptr, NULL);
    }
    return same;
}

bool difference_find(struct difference *difference, const struct ir_module *original,
                     const struct ir_module *mutant) {
    *difference = (struct difference){0};
    struct pairing pairing = {difference,
                              heap_alloc((size_t)original->origin_count, sizeof(MlirOperation)),
                              original->origin_count};
    IR_EACH_NESTED_OP (op, original->op) {
        pairing.originals[ir_origin(op)] = op;
    }
    bool ok = pair_in_step(&pairing, ir_body(mutant->op, 0), ir_body(original->op, 0), false);
    free(pairing.originals);
    return ok;
}

void difference_free(struct difference *difference) {
    map_free(&difference->twins);
    map_free(&difference->replacements);
}
