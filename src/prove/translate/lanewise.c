// Lanewise ops as terms, and which of their lanes are undefined.
#include "prove/term/integer_op.h"
#include "prove/translate/translator.h"

// The other attributes of lanewise ops are read where they apply: a predicate and its ordering in
// `compare`, and overflow flags in `value_of`.
struct operation translator_operation(MlirOperation op) {
    enum ir_opcode opcode = ir_opcode(op);
    struct operation operation = {.opcode = (uint8_t)opcode,
                                  .format = (uint8_t)ir_type_of(ir_result(op, 0))->format,
                                  .source = (uint8_t)ir_type_of(ir_operand_at(op, 0))->format};
    for (const struct ir_attr_use *use = ir_op_table[opcode].attrs; use->attr; use++) {
        int64_t number = ir_number(op, use->attr);
        operation.rounding = use->attr == IR_ATTR_ROUNDING ? (uint8_t)number : operation.rounding;
        operation.is_signed |= use->attr == IR_ATTR_SIGNEDNESS && number == IR_SIGNED;
        operation.flushes |= use->attr == IR_ATTR_FLUSH && number;
        operation.keeps_nan |= use->attr == IR_ATTR_PROPAGATE_NAN && number;
        operation.saturates |= use->attr == IR_ATTR_SATURATING && number;
    }
    return operation;
}

static const struct term *compare(struct graph *graph, MlirOperation op, struct operation operation,
                                  const struct term *const *x) {
    static const unsigned orderings[] = {
        [IR_EQUAL] = ORDERING_EQUAL,     [IR_NOT_EQUAL] = ORDERING_LESS | ORDERING_GREATER,
        [IR_LESS] = ORDERING_LESS,       [IR_LESS_EQUAL] = ORDERING_LESS | ORDERING_EQUAL,
        [IR_GREATER] = ORDERING_GREATER, [IR_GREATER_EQUAL] = ORDERING_GREATER | ORDERING_EQUAL,
    };
    enum ir_predicate predicate = (enum ir_predicate)ir_number(op, IR_ATTR_PREDICATE);
    if (operation.opcode == IR_CMPF) {
        unsigned unordered = ir_number(op, IR_ATTR_ORDERED) ? 0 : ORDERING_NONE;
        return logic_order(graph, orderings[predicate] | unordered,
                           float_op_strip(graph, x[0], LIKE_NUMBER),
                           float_op_strip(graph, x[1], LIKE_NUMBER));
    }
    // Equality is the same in both readings.
    bool is_signed = operation.is_signed || predicate <= IR_NOT_EQUAL;
    return logic_compare(graph, predicate, integer_read(graph, x[0], operation.source, is_signed),
                         integer_read(graph, x[1], operation.source, is_signed));
}

static const struct term *signed_rhs(struct graph *graph, MlirOperation op, const struct term **x) {
    return integer_read(graph, x[1], ir_type_of(ir_operand_at(op, 1))->format, true);
}

// Only what has been recorded on a GPU is assumed, which leaves out the other small formats. An
// approximate `tanh` is the hardware's own, and may be off by hundreds of ulps.
static bool is_taken_to_saturate(const struct translator *translator, struct operation operation) {
    unsigned lifted = translator->request->environment->lifted;
    if (operation.opcode == IR_FTOF) {
        return !(lifted & ASSUME_SATURATION) && operation.rounding == ROUND_NEAREST_EVEN &&
               (operation.format == FORMAT_E4M3 || operation.format == FORMAT_E5M2);
    }
    return !(lifted & ASSUME_BOUNDED) && operation.rounding != ROUND_APPROX;
}

// `undefined` is left alone if the op is always defined.
static const struct term *value_of(struct translator *translator, MlirOperation op,
                                   const struct term **x, const struct term **undefined) {
    struct graph *graph = translator->graph;
    struct operation operation = translator_operation(op);
    switch (operation.opcode) {
    case IR_SELECT:
        return logic_select(graph, logic_truth(graph, x[0]), x[1], x[2]);
    case IR_CMPI:
    case IR_CMPF:
        return logic_number(graph, logic_decide(graph, compare(graph, op, operation, x)));
    case IR_OFFSET:
        x[1] = integer_bytes(graph, signed_rhs(graph, op, x), operation.format);
        *undefined = logic_outside(graph, x[1], interval_of_format(FORMAT_I64));
        return poly_plus(graph, x[0], x[1]);
    case IR_INT_TO_PTR:
    case IR_PTR_TO_PTR:
        return x[0];
    case IR_PTR_TO_INT:
        // The distance between two buffers can now lead from one into the other.
        translator->trace.read = STORAGES_ANY;
        translator->trace.written = STORAGES_ANY;
        return integer_wrap(graph, x[0], FORMAT_I64);
    case IR_ITOF:
        x[0] = integer_read(graph, x[0], operation.source, operation.is_signed);
        return float_op_value(graph, operation, x);
    case IR_FPOWI:
        x[1] = signed_rhs(graph, op, x);
        break;
    case IR_FTOF:
    case IR_SIN:
    case IR_COS:
    case IR_TANH:
        operation.saturates = is_taken_to_saturate(translator, operation);
        break;
    case IR_FTOI:
        *undefined = float_op_undefined(graph, operation, x[0]);
        break;
    case IR_BITCAST:
        translator->trace.inspects_bits |= x[0]->is_float;
        return float_op_value(graph, operation, x);
    default:
        break;
    }
    if (x[0]->is_float) {
        return float_op_value(graph, operation, x);
    }
    bool has_flags = ir_find_attr_use(operation.opcode, IR_ATTR_OVERFLOW);
    enum ir_overflow overflow = has_flags ? ir_number(op, IR_ATTR_OVERFLOW) : IR_MAY_WRAP;
    *undefined = integer_op_undefined(graph, operation, overflow, x);
    return integer_op_value(graph, operation, x);
}

// Whether a lane of the result depends on that operand's. As in the interpreter, it does not on the
// arm that a select passes over, nor beside a defined operand that absorbs it, as 0 does in a
// product.
static const struct term *is_demanded(struct translator *translator, MlirOperation op,
                                      int position) {
    struct graph *graph = translator->graph;
    enum ir_opcode opcode = ir_opcode(op);
    if (opcode == IR_SELECT && position > 0) {
        const struct term *chosen =
            logic_truth(graph, translator_operand(translator, op, IR_CONDITION));
        return position == 1 ? chosen : logic_not(graph, chosen);
    }
    if (opcode != IR_ANDI && opcode != IR_ORI && opcode != IR_MULI) {
        return term_integer(graph, 1);
    }
    MlirValue other = ir_operand_at(op, 1 - position);
    const struct term *absorbing =
        term_of_bits(graph, ir_type_of(other)->format, opcode == IR_ORI ? UINT64_MAX : 0);
    return logic_or(
        graph, translator_taint(translator, other),
        logic_compare(graph, IR_NOT_EQUAL, translator_term(translator, other), absorbing));
}

static const struct term *inherited_taint(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct term *taint = term_integer(graph, 0);
    for (int i = 0; i < ir_operand_count(op); i++) {
        const struct term *each = translator_taint(translator, ir_operand_at(op, i));
        if (!term_is_integer(each, 0)) {
            taint = logic_or(graph, taint, logic_and(graph, each, is_demanded(translator, op, i)));
        }
    }
    return taint;
}

void translate_lanewise(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    const struct term *x[3] = {0};
    for (int i = ir_operand_count(op) - 1; i >= 0; i--) {
        x[i] = translator_term(translator, ir_operand_at(op, i));
    }
    const struct term *undefined = NULL;
    translator_result(translator, op, value_of(translator, op, x, &undefined));
    bool is_defined = !undefined || logic_holds(graph, logic_not(graph, undefined));
    if (translator->taints.count > 0 || !is_defined) {
        const struct term *taint = inherited_taint(translator, op);
        translator_set_taint(translator, ir_result(op, 0),
                             is_defined ? taint : logic_or(graph, taint, undefined));
    }
}
