#include "engine/input_order.h"

static MlirOperation source_of(MlirValue value) {
    return ir_definer(value).ptr ? ir_definer(value) : ir_argument_owner(value);
}

static bool values_correspond(MlirValue original, MlirValue mutated) {
    return !ir_definer(original).ptr == !ir_definer(mutated).ptr &&
           ir_origin(source_of(original)) == ir_origin(source_of(mutated)) &&
           ir_value_index(original) == ir_value_index(mutated) &&
           ir_type_of(original) == ir_type_of(mutated);
}

static bool blocks_agree(MlirBlock original, MlirBlock mutated, const struct cpu_probe *probes);

// The body of a `reduce` or `scan` counts as entered, since a fast path may never step through it.
static bool was_never_entered(MlirOperation op, int region, const struct cpu_probe *probes) {
    if (!ir_is(op, IR_IF) && !ir_is(op, IR_FOR)) {
        return false;
    }
    IR_EACH_OP (inner, ir_body(op, region)) {
        if (probes[ir_origin(inner)].visits > 0) {
            return false;
        }
    }
    return true;
}

static bool ops_agree(MlirOperation original, MlirOperation mutated,
                      const struct cpu_probe *probes) {
    bool agree = ir_operand_count(original) == ir_operand_count(mutated) &&
                 hash_equal(ir_op_hash(original), ir_op_hash(mutated));
    for (int i = 0; agree && i < ir_operand_count(original); i++) {
        agree = ir_role_at(original, i) == ir_role_at(mutated, i) &&
                values_correspond(ir_operand_at(original, i), ir_operand_at(mutated, i));
    }
    for (int i = 0; agree && i < ir_region_count(original); i++) {
        agree = was_never_entered(original, i, probes) ||
                blocks_agree(ir_body(original, i), ir_body(mutated, i), probes);
    }
    return agree;
}

static bool blocks_agree(MlirBlock original, MlirBlock mutated, const struct cpu_probe *probes) {
    MlirOperation twin = mlirBlockGetFirstOperation(mutated);
    IR_EACH_OP (op, original) {
        if (twin.ptr && ir_origin(twin) == ir_origin(op)) {
            if (!ops_agree(op, twin, probes)) {
                return false;
            }
            twin = mlirOperationGetNextInBlock(twin);
        } else if (ir_has_effect(op)) {
            return false;
        }
    }
    return !twin.ptr;
}

// False only if every change lies in a block that the original never entered on this input. The
// mutant then does exactly what the original did.
static bool may_differ(const struct bench_input *input, const struct mutant *mutant) {
    const struct variant *variant = &mutant->variant;
    const struct cpu_probe *probes = input->probes[variant->module_index];
    if (!variant->module || probes[mutant->blamed].visits > 0) {
        return true;
    }
    const struct subject *subject = input->oracle.workload->subject;
    return !blocks_agree(ir_body(subject->modules.items[variant->module_index]->op, 0),
                         ir_body(variant->module->op, 0), probes);
}

size_t input_order(const struct bench *bench, const struct mutant *mutant, size_t *order) {
    const struct bench_input *inputs = bench->inputs.items;
    size_t count = 0;
    for (size_t i = 0; i < bench->inputs.count; i++) {
        if (!may_differ(&inputs[i], mutant)) {
            continue;
        }
        size_t at = count++;
        for (; at > 0 && inputs[order[at - 1]].coverage < inputs[i].coverage; at--) {
            order[at] = order[at - 1];
        }
        order[at] = i;
    }
    return count;
}
