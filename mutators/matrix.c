// Faults in matrix products.
#include "mutators/catalogue.h"

static bool is_product(MlirOperation op) {
    return ir_is(op, IR_MMAF) || ir_is(op, IR_MMAI) || ir_is(op, IR_MMAF_SCALED);
}

void mutate_mma_accumulator_dropped(struct site *site) {
    if (is_product(site->op) && match_number(ir_operand(site->op, IR_ACC)) != 0 &&
        site_offer(site, "", "%s is added to zero, not to its accumulator",
                   phrase_op(site, site->op))) {
        ir_set_operand(site->op, IR_ACC, ir_make_number(site->before, site_type(site), 0));
    }
}

// Swaps the last two axes, which have one size.
static MlirValue transposed(const struct ir_builder *builder, MlirValue matrix) {
    int rank = ir_type_of(matrix)->rank;
    int64_t order[IR_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        order[axis] = axis < rank - 2 ? axis : 2 * rank - 3 - axis;
    }
    MlirValue result = ir_make_unary(builder, IR_PERMUTE, matrix);
    ir_set_attr(ir_definer(result), IR_ATTR_PERMUTATION,
                ir_array_attr(builder->context, rank, order));
    return result;
}

void mutate_mma_operand_transposed(struct site *site) {
    for (int side = 0; side < 2 && is_product(site->op); side++) {
        MlirValue matrix = site_operand(site, side);
        const struct ir_type *type = ir_type_of(matrix);
        int64_t columns = type->shape[type->rank - 1];
        if (columns > 1 && columns == type->shape[type->rank - 2] && !match_is_uniform(matrix) &&
            site_offer(site, phrase_key(site, side), "the %s operand of %s is transposed",
                       side ? "right" : "left", phrase_op(site, site->op))) {
            site_set_operand(site, side, transposed(site->before, matrix));
            return;
        }
    }
}

void mutate_mma_scale_dropped(struct site *site) {
    for (int side = 0; side < 2 && ir_is(site->op, IR_MMAF_SCALED); side++) {
        enum ir_role role = side ? IR_RHS_SCALE : IR_LHS_SCALE;
        MlirValue scale = ir_operand(site->op, role);
        if (match_number(scale) != 1 &&
            site_offer(site, phrase_key(site, side), "%s is not scaled by %s",
                       phrase_value(site, site_operand(site, side)), phrase_value(site, scale))) {
            ir_set_operand(site->op, role, ir_make_number(site->before, ir_type_of(scale), 1));
            return;
        }
    }
}
