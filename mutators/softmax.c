// Faults of the reduction class that lie in a softmax's use of the maximum.
#include "mutators/catalogue.h"

// An exponent of the form `minuend - maximum`.
struct shift {
    MlirOperation op; // the subtraction; null if there is none
    MlirValue minuend;
    MlirValue maximum;
};

static struct shift find_shift(MlirValue exponent, int depth) {
    MlirOperation op = match_op(exponent);
    struct shift shift = {0};
    if (ir_is(op, IR_MULF) || ir_is(op, IR_DIVF)) {
        for (int side = 0; side <= ir_is(op, IR_MULF) && depth > 0 && !shift.op.ptr; side++) {
            shift = find_shift(ir_operand_at(op, side), depth - 1);
        }
    } else if (ir_is(op, IR_SUBF) || ir_is(op, IR_ADDF) || ir_is(op, IR_FMA)) {
        MlirValue last = ir_operand_at(op, ir_operand_count(op) - 1);
        int minuend = ir_is(op, IR_FMA) && match_is_uniform(ir_operand_at(op, 0)) &&
                      !match_is_uniform(ir_operand_at(op, 1));
        shift = (struct shift){op, ir_operand_at(op, minuend), match_maximum(last)};
    }
    return shift.maximum.ptr ? shift : (struct shift){0};
}

static struct shift shift_of(MlirOperation op) {
    return ir_is(op, IR_EXP) || ir_is(op, IR_EXP2) ? find_shift(ir_operand_at(op, 0), 2)
                                                   : (struct shift){0};
}

// exp(old maximum - new maximum)
static bool is_rescale(struct shift shift) {
    return shift.op.ptr && ir_same(match_maximum(shift.minuend), shift.maximum);
}

// exp(x - max(x))
static struct shift stabilising_shift(struct site *site, MlirOperation op) {
    struct shift shift = shift_of(op);
    if (!shift.op.ptr || is_rescale(shift) || !site_could_be(site, op)) {
        return (struct shift){0};
    }
    uint64_t own = flow_of(site->flow, shift.minuend).loads;
    uint64_t maximum = flow_of(site->flow, shift.maximum).loads;
    return own == maximum || (own & maximum) ? shift : (struct shift){0};
}

// The maximum becomes zero for all its users. So the rescaling of an online softmax, a second pass
// and a log-sum-exp all stay right, and only overflow or underflow shows the fault.
void mutate_softmax_no_max_subtract(struct site *site) {
    struct shift shift = stabilising_shift(site, site->op);
    if (!shift.op.ptr) {
        return;
    }
    LIST(MlirOperation) subtractions = {0};
    MlirOperation entry = site_entry(site);
    IR_EACH_NESTED_OP (op, entry) {
        struct shift other = stabilising_shift(site, op);
        if (ir_same(other.maximum, shift.maximum)) {
            if (subtractions.count == 0 && op.ptr != site->op.ptr) {
                return; // the first exponential has made the offer
            }
            LIST_ADD(site->arena, subtractions, other.op);
        }
    }
    if (!site_offer(site, "", "%s takes the values without their maximum subtracted",
                    phrase_name(site, ir_opcode(site->op)))) {
        return;
    }
    for (size_t i = 0; i < subtractions.count; i++) {
        MlirOperation op = subtractions.items[i];
        if (!ir_is(op, IR_FMA)) {
            site_replace_value(ir_result(op, 0), ir_operand_at(op, 0));
        }
    }
    struct ir_builder builder = ir_after(ir_definer(shift.maximum));
    site_replace_value(shift.maximum, ir_make_number(&builder, ir_type_of(shift.maximum), 0));
}

void mutate_online_rescale_dropped(struct site *site) {
    for (int side = 0; side < 2 && (ir_is(site->op, IR_MULF) || ir_is(site->op, IR_FMA)); side++) {
        MlirValue total = site_operand(site, !side);
        if (!is_rescale(shift_of(match_op(site_operand(site, side)))) ||
            !site_offer(site, "", "%s is not rescaled when the maximum rises",
                        phrase_value(site, total))) {
            continue;
        }
        site_replace(site, ir_is(site->op, IR_MULF) ? total
                                                    : ir_make_binary(site->before, IR_ADDF, total,
                                                                     site_operand(site, 2)));
        return;
    }
}
