#include "prove/term/integer_op.h"

static const struct term *opaque(struct graph *graph, struct operation operation,
                                 const struct term *const *operands) {
    return term_make(graph,
                     &(struct term){.label = {.kind = TERM_INTEGER_OP, .operation = operation},
                                    .interval = interval_of_format(operation.format),
                                    .count = 2,
                                    .operands = operands});
}

static const struct term *negated(struct graph *graph, const struct term *a) {
    return poly_scale(graph, a, -1);
}

// The divisor is positive.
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
    bool is_signed =
        ir_find_attr_use(opcode, IR_ATTR_SIGNEDNESS) ? operation.is_signed : opcode != IR_MULHII;
    const struct term *value = unwrapped(graph, operation, operands, is_signed);
    if (value) {
        return integer_wrap(graph, value, operation.format);
    }
    bool signs_matter = operands[0]->interval.low < 0 || operation.format == FORMAT_I1 ||
                        (opcode != IR_SHRI && operands[1]->interval.low < 0);
    if (!signs_matter) {
        operation.is_signed = false;
        operation.rounding =
            operation.rounding == ROUND_NEGATIVE_INF ? ROUND_ZERO : operation.rounding;
    }
    return opaque(graph, operation, operands);
}

static const struct term *equals(struct graph *graph, const struct term *a, wide value) {
    return logic_compare(graph, IR_EQUAL, a, term_integer(graph, value));
}

static const struct term *overflows(struct graph *graph, struct operation operation,
                                    const struct term *const *operands, bool is_signed) {
    const struct term *exact = unwrapped(graph, operation, operands, is_signed);
    if (exact) {
        return logic_outside(graph, exact, integer_span(operation.format, is_signed));
    }
    operation.saturates = true; // sets the test apart from the op's value
    operation.is_signed = is_signed;
    struct term test = {.label = {.kind = TERM_OPAQUE, .operation = operation},
                        .interval = interval_between(0, 1),
                        .count = 2,
                        .operands = operands};
    return logic_truth(graph, term_make(graph, &test));
}

const struct term *integer_op_undefined(struct graph *graph, struct operation operation,
                                        enum ir_overflow overflow,
                                        const struct term *const *operands) {
    enum ir_opcode opcode = operation.opcode;
    const struct term *harm = term_integer(graph, 0);
    if (opcode == IR_SHLI || opcode == IR_SHRI) {
        harm = shift_overshoots(graph, operation, operands[1]);
    } else if (opcode == IR_DIVI || opcode == IR_REMI) {
        harm = equals(graph, operands[1], 0);
        if (operation.is_signed) {
            const struct term *a = integer_read(graph, operands[0], operation.source, true);
            const struct term *b = integer_read(graph, operands[1], operation.source, true);
            wide least = integer_span(operation.source, true).low;
            harm = logic_or(graph, harm,
                            logic_and(graph, equals(graph, a, least), equals(graph, b, -1)));
        }
    }
    if (overflow & IR_NO_SIGNED_WRAP) {
        harm = logic_or(graph, harm, overflows(graph, operation, operands, true));
    }
    if (overflow & IR_NO_UNSIGNED_WRAP) {
        harm = logic_or(graph, harm, overflows(graph, operation, operands, false));
    }
    return harm;
}
