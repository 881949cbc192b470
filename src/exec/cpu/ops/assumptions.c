// `assume` costs a device nothing and may miscompile if it is false, so here it is checked.
#include "exec/cpu/ops/semantics.h"

#include <inttypes.h>

struct assumed {
    struct ir_assumption assumption;
    enum format format; // an address is an i64
    size_t lanes;
    uint64_t increment; // between neighbours in a `div_by` group
};

static int64_t value_at(const struct assumed *assumed, const void *lanes, size_t lane) {
    return format_signed(assumed->format, lane_load(lanes, format_size(assumed->format), lane));
}

static bool is_divisible(const struct assumed *assumed, const struct ir_type *type,
                         const void *lanes, size_t lane) {
    const struct ir_assumption *assumption = &assumed->assumption;
    uint64_t value = (uint64_t)value_at(assumed, lanes, lane);
    if (assumption->has_every && assumption->every > 1) {
        size_t step = program_lane_step(type, assumption->along);
        if (lane / step % (size_t)type->shape[assumption->along] % (size_t)assumption->every) {
            return value == (uint64_t)value_at(assumed, lanes, lane - step) + assumed->increment;
        }
    }
    return (value & (assumption->divisor - 1)) == 0;
}

static bool is_like_its_group(const struct assumed *assumed, const struct ir_type *type,
                              const void *lanes, size_t lane) {
    size_t first = lane;
    for (int axis = 0; axis < assumed->assumption.group_count; axis++) {
        size_t step = program_lane_step(type, axis);
        int64_t group = assumed->assumption.groups[axis];
        first -= group > 1 ? lane / step % (size_t)type->shape[axis] % (size_t)group * step : 0;
    }
    return value_at(assumed, lanes, lane) == value_at(assumed, lanes, first);
}

// What is wrong with a lane, or NULL.
static const char *fault_of(const struct assumed *assumed, const struct ir_type *type,
                            const void *lanes, size_t lane) {
    const struct ir_assumption *assumption = &assumed->assumption;
    if (assumption->kind == IR_DIVISIBLE) {
        return is_divisible(assumed, type, lanes, lane) ? NULL : "div_by";
    }
    if (assumption->kind == IR_SAME_ELEMENTS) {
        return is_like_its_group(assumed, type, lanes, lane) ? NULL : "same_elements";
    }
    int64_t value = value_at(assumed, lanes, lane);
    bool is_outside = (assumption->has_lower && value < assumption->lower) ||
                      (assumption->has_upper && value > assumption->upper);
    return is_outside ? "bounded" : NULL;
}

static void run_assume(struct block *block, const struct instruction *instruction) {
    const struct assumed *assumed = instruction->detail;
    const struct ir_type *type = instruction->operands->type;
    const void *lanes = block_operand(block, instruction, 0);
    for (size_t lane = 0; lane < assumed->lanes; lane++) {
        const char *fault = fault_of(assumed, type, lanes, lane);
        if (fault && ir_type_is_number(type)) {
            block_report(block, instruction, HAZARD_UNDEFINED,
                         "assume %s is false of %" PRId64 " in lane %zu", fault,
                         value_at(assumed, lanes, lane), lane);
        } else if (fault) {
            block_report(block, instruction, HAZARD_UNDEFINED,
                         "assume %s is false of the address in lane %zu", fault, lane);
        }
    }
}

static void lower_assume(struct lowering *lowering, MlirOperation op) {
    lowering_alias(lowering, op);
    struct instruction *instruction = &lowering->code.items[lowering->code.count - 1];
    const struct ir_type *type = instruction->operands->type;
    struct assumed *assumed = LOWERING_DETAIL(lowering, struct assumed);
    *assumed = (struct assumed){
        .assumption = ir_assumption(op),
        .format = ir_type_is_number(type) ? type->format : FORMAT_I64,
        .lanes = type->kind == IR_TYPE_TILE ? (size_t)type->lanes : 1,
        .increment = type->is_pointer ? format_size(type->format) : 1,
    };
    instruction->run = run_assume;
    instruction->detail = assumed;
    instruction->work += assumed->lanes;
}

const struct semantics cpu_assume = {.lower = lower_assume};
