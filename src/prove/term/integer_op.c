// An integer op is: read the operands as signed or unsigned numbers, compute exactly, and wrap. So
// overflow is modelled and never assumed away. An op that may be undefined has no such form, and
// stays an uninterpreted function of its operands. `nsw` and `nuw` flags never change a value: they
// only add to the condition for undefined behaviour.
#include "prove/term/integer_op.h"

static const struct term *negated(struct graph *graph, const struct term *a) {
    return poly_scale(graph, a, -1);
}

// The divisor is positive. Rounding up is (a + d - 1) / d. Rounding towards zero is rounding down
// where a >= 0, and -(-a / d) elsewhere. A remainder has the sign of the dividend likewise.
static const struct term *divide(struct graph *graph, struct operation operation,
                                 const struct term *a, const struct term *divisor) {
    bool is_quotient = operation.opcode == IR_DIVI;
    if (is_quotient && operation.rounding == ROUND_POSITIVE_INF) {
        return integer_divide(graph, poly_offset(graph, poly_plus(graph, a, divisor), -1), divisor);
    }
    const struct term *(*part)(struct graph *, const struct term *, const struct term *) =
        is_quotient ? integer_divide : integer_remainder;
    const struct term *nonnegative = logic_nonnegative(graph, a);
    if ((is_quotient && operation.rounding == ROUND_NEGATIVE_INF) ||
        logic_holds(graph, nonnegative)) {
        return part(graph, a, divisor);
    }
    return logic_select(graph, nonnegative, part(graph, a, divisor),
                        negated(graph, part(graph, negated(graph, a), divisor)));
}

static const struct term *shift_overshoots(struct graph *graph, struct operation operation,
                                           const struct term *amount) {
    return logic_outside(graph, amount, interval_between(0, format_bits(operation.format) - 1));
}

// The result before it wraps, with the operands read one way; NULL if it has no form.
static const struct term *unwrapped(struct graph *graph, struct operation operation,
                                    const struct term *const *operands, bool is_signed) {
    enum ir_opcode opcode = operation.opcode;
    const struct term *a = integer_read(graph, operands[0], operation.source, is_signed);
    if (!ir_takes_role(opcode, IR_RHS)) {
        if (opcode == IR_ABSI) {
            return integer_extreme(graph, IR_MAXI, a, negated(graph, a));
        }
        return opcode == IR_NEGI ? negated(graph, a) : a;
    }
    if (opcode == IR_SHLI || opcode == IR_SHRI) {
        if (!logic_holds(graph,
                         logic_not(graph, shift_overshoots(graph, operation, operands[1])))) {
            return NULL;
        }
        // The amount is in range, so a shift is a product or a floored quotient.
        const struct term *power = integer_power_of_two(graph, operands[1]);
        return opcode == IR_SHLI ? poly_times(graph, a, power) : integer_divide(graph, a, power);
    }
    const struct term *b = integer_read(graph, operands[1], operation.source, is_signed);
    switch (opcode) {
    case IR_ADDI:
        return poly_plus(graph, a, b);
    case IR_SUBI:
        return poly_minus(graph, a, b);
    case IR_MULI:
        return poly_times(graph, a, b);
    case IR_MULHII:
        return integer_divide(graph, poly_times(graph, a, b),
                              term_integer(graph, (wide)1 << format_bits(operation.format)));
    case IR_MAXI:
    case IR_MINI:
        return integer_extreme(graph, opcode, a, b);
    default:
        return logic_holds(graph, logic_truth(graph, b)) ? divide(graph, operation, a, b) : NULL;
    }
}

const struct term *integer_op_value(struct graph *graph, struct operation operation,
                                    const struct term *const *operands) {
    enum ir_opcode opcode = operation.opcode;
    if (opcode == IR_ANDI || opcode == IR_ORI || opcode == IR_XORI) {
        return integer_bitwise(graph, opcode, operands[0], operands[1]);
    }
    // An op with no signedness wraps to the same bits in both readings, or is signed like `absi`,
    // or unsigned like `mulhii`.
    bool is_signed =
        ir_find_attr_use(opcode, IR_ATTR_SIGNEDNESS) ? operation.is_signed : opcode != IR_MULHII;
    const struct term *value = unwrapped(graph, operation, operands, is_signed);
    if (value) {
        return integer_wrap(graph, value, operation.format);
    }
    bool signs_matter = operands[0]->interval.low < 0 || operation.format == FORMAT_I1 ||
                        (opcode != IR_SHRI && operands[1]->interval.low < 0);
    // Both readings of the operands agree, and a quotient that is not negative is floored by
    // rounding towards zero.
    if (!signs_matter) {
        operation.is_signed = false;
        operation.rounding =
            operation.rounding == ROUND_NEGATIVE_INF ? ROUND_ZERO : operation.rounding;
    }
    return term_any(graph, (struct label){operation, .kind = TERM_INTEGER_OP}, operation.format,
                    operands[0], operands[1]);
}

static const struct term *overflows(struct graph *graph, struct operation operation,
                                    const struct term *const *operands, bool is_signed) {
    const struct term *exact = unwrapped(graph, operation, operands, is_signed);
    if (exact) {
        return logic_outside(graph, exact, interval_of_reading(operation.format, is_signed));
    }
    operation.saturates = true; // sets the test apart from the op's value
    operation.is_signed = is_signed;
    return logic_opaque(graph, (struct label){.operation = operation}, operands[0], operands[1]);
}

const struct term *integer_op_undefined(struct graph *graph, struct operation operation,
                                        enum ir_overflow overflow,
                                        const struct term *const *operands) {
    enum ir_opcode opcode = operation.opcode;
    const struct term *undefined = term_integer(graph, 0);
    if (opcode == IR_SHLI || opcode == IR_SHRI) {
        undefined = shift_overshoots(graph, operation, operands[1]);
    } else if (opcode == IR_DIVI || opcode == IR_REMI) {
        undefined = logic_compare_to(graph, IR_EQUAL, operands[1], 0);
        if (operation.is_signed) {
            const struct term *a = integer_read(graph, operands[0], operation.source, true);
            const struct term *b = integer_read(graph, operands[1], operation.source, true);
            wide least = interval_of_reading(operation.source, true).low;
            const struct term *wraps = logic_and(graph, logic_compare_to(graph, IR_EQUAL, a, least),
                                                 logic_compare_to(graph, IR_EQUAL, b, -1));
            undefined = logic_or(graph, undefined, wraps);
        }
    }
    if (overflow & IR_NO_SIGNED_WRAP) {
        undefined = logic_or(graph, undefined, overflows(graph, operation, operands, true));
    }
    if (overflow & IR_NO_UNSIGNED_WRAP) {
        undefined = logic_or(graph, undefined, overflows(graph, operation, operands, false));
    }
    return undefined;
}
