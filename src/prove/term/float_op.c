// Rewrite rules for floats. There is no fast-math here: nothing is reassociated, and each rule
// holds under IEEE 754 for every NaN, infinity, zero and subnormal that the operands' ranges allow.
// An op that no rule fits is an uninterpreted function of its operands and attributes. The one
// freedom taken is Tile IR's own: the sign and payload of a NaN that an op computes are open.
//
// More rules hold where a use cannot tell two values apart, as a comparison cannot tell the two
// zeros. `float_op_demand` passes that likeness from a result back to its operands, much as a
// demanded-bits analysis does, and `float_op_strip` removes the ops that make no difference at it.
#include "prove/term/float_op.h"

#include "prove/range/transfer.h"
#include "prove/term/extreme.h"

#include <math.h>

static struct term draft_op(struct operation operation, const struct term *const *operands) {
    int count = 0;
    while (ir_op_table[operation.opcode].roles[count]) {
        count++;
    }
    struct label label = {operation, .kind = TERM_FLOAT_OP};
    return (struct term){label, .is_float = true, .count = count, .operands = operands};
}

// Negation only flips the sign bit, so two cancel, for zeros and NaN too.
const struct term *float_op_negate(struct graph *graph, const struct term *a) {
    if (term_is_op(a, IR_NEGF)) {
        return a->operands[0];
    }
    struct term draft = draft_op((struct operation){.opcode = IR_NEGF}, &a);
    draft.range = float_range_negate(a->range);
    return term_settle(graph, &draft);
}

static bool is_one(const struct term *term) {
    return term_is(term, TERM_CONSTANT) && term->range.low == 1;
}

static bool is_finite(const struct term *term) {
    return !term->range.nan && !float_range_has_infinity(term->range);
}

// A product by 1, or of a zero and a finite value, needs no rounding and cannot overflow.
static bool is_exact_product(const struct term *a, const struct term *b) {
    return is_one(a) || is_one(b) || (float_range_is_zero(a->range) && is_finite(b)) ||
           (float_range_is_zero(b->range) && is_finite(a));
}

// Whether adding one of the zeros to `kept` leaves it alike. It changes no value but a zero: -0 +
// +0 is +0, and +0 + -0 is -0 when rounded down.
static bool ignores_zero(const struct term *kept, struct operation operation,
                         enum likeness likeness) {
    return likeness >= LIKE_NUMBER || !float_range_has_zero(kept->range) ||
           (!kept->range.negative_zero && operation.rounding != ROUND_NEGATIVE_INF);
}

// Whether a maximum or minimum is always `kept`. It must never lose a comparison, nor tie with a
// zero of the other sign where that shows. A NaN matters on one side only: in `other` if NaNs
// propagate, and in `kept` if they are passed over.
static bool always_wins(const struct graph *graph, struct operation operation,
                        const struct term *kept, const struct term *other, enum likeness likeness) {
    unsigned orderings = logic_orderings(graph, kept, other);
    bool zeros_may_tie = float_range_has_zero(kept->range) && float_range_has_zero(other->range) &&
                         (kept->range.negative_zero || other->range.negative_zero) && kept != other;
    if (orderings & (operation.opcode == IR_MAXF ? ORDERING_LESS : ORDERING_GREATER) ||
        (orderings & ORDERING_EQUAL && zeros_may_tie && likeness < LIKE_NUMBER)) {
        return false;
    }
    bool nan_wins = operation.keeps_nan ? other->range.nan : kept->range.nan;
    return !(orderings & ORDERING_NONE) || !nan_wins || kept == other ||
           (!operation.keeps_nan && float_range_is_nan(other->range));
}

// Whether the op, which does not flush, gives the value of that operand. A NaN may come out as
// another NaN: float_op_strip allows for that.
static bool passes_on(const struct graph *graph, const struct term *term, int position,
                      enum likeness likeness) {
    struct operation operation = term->label.operation;
    const struct term *kept = term->operands[position];
    const struct term *other = term->operands[term->count == 2 ? 1 - position : 0];
    switch (operation.opcode) {
    case IR_FTOF: // exact in any rounding mode, and does not saturate
        return float_range_fits(kept->range, operation.format);
    case IR_FLOOR:
    case IR_CEIL: // integers, zeros and infinities stay as they are
        return kept->range.quantum >= 0;
    case IR_NEGF:
        return likeness == LIKE_MAGNITUDE;
    case IR_ABSF: // of what is not below zero, it changes only -0
        return likeness == LIKE_MAGNITUDE ||
               (kept->range.low >= 0 && (likeness == LIKE_NUMBER || !kept->range.negative_zero));
    case IR_MULF: // x * 1 is exact, and keeps the sign of a zero
        return is_one(other);
    case IR_DIVF: // so is x / 1, unless the division is approximate
        return position == 0 && is_one(other) && operation.rounding <= ROUND_POSITIVE_INF;
    case IR_ADDF:
        return float_range_is_zero(other->range) && ignores_zero(kept, operation, likeness);
    case IR_MAXF:
    case IR_MINF:
        return always_wins(graph, operation, kept, other, likeness);
    default:
        return false;
    }
}

static const struct term *passed_operand(const struct graph *graph, const struct term *term,
                                         enum likeness likeness) {
    // A matrix product of exact zeros adds a zero to its accumulator. But `fast_acc`, which is
    // ROUND_ZERO here, cuts the accumulator short whatever it adds.
    if (term_is(term, TERM_PRODUCTS) && term->label.operation.rounding != ROUND_ZERO &&
        float_range_is_zero(term->operands[1]->range) &&
        ignores_zero(term->operands[0], term->label.operation, likeness)) {
        return term->operands[0];
    }
    if (!term_is(term, TERM_FLOAT_OP) || term->label.operation.flushes) {
        return NULL;
    }
    for (int i = 0; i < term->count; i++) {
        if (passes_on(graph, term, i, likeness)) {
            return term->operands[i];
        }
    }
    return NULL;
}

const struct term *float_op_strip(struct graph *graph, const struct term *term,
                                  enum likeness likeness) {
    // An op may change the bits of a NaN that it passes on, so where bits count there must be none.
    const struct term *kept;
    while ((kept = passed_operand(graph, term, likeness)) &&
           (likeness > LIKE_BITS || !kept->range.nan)) {
        term = kept;
    }
    // Values that are alike get one representative.
    if (likeness >= LIKE_NUMBER && float_range_is_zero(term->range)) {
        return term_float(graph, 0);
    }
    if (likeness >= LIKE_VALUE && float_range_is_nan(term->range)) {
        return term_of_bits(graph, FORMAT_F64, UINT64_MAX);
    }
    if (likeness == LIKE_MAGNITUDE && term_is(term, TERM_CONSTANT)) {
        return term_float(graph, fabs(term->range.low));
    }
    return term;
}

enum likeness float_op_demand(const struct term *term, int position, enum likeness likeness) {
    struct operation operation = term->label.operation;
    const struct term *const *x = term->operands;
    // An op computes a new NaN, so the bits of its operand's do not count. `odd` is for an op whose
    // magnitude depends only on its operands' magnitudes, which rounding up or down would spoil.
    // `plain` is for one in which the sign of a zero reaches only the sign of a zero result.
    enum likeness odd = likeness == LIKE_BITS ? LIKE_VALUE : likeness;
    enum likeness plain = odd == LIKE_MAGNITUDE ? LIKE_NUMBER : odd;
    odd = float_op_is_symmetric(operation) ? odd : plain;
    switch (operation.opcode) {
    case IR_BITCAST:
    case IR_FPOWF: // pow(NaN, 0) is 1 only for a quiet NaN
        return LIKE_BITS;
    case IR_NEGF:
        return likeness;
    case IR_ABSF:
        return likeness == LIKE_BITS && x[0]->range.nan ? LIKE_BITS : LIKE_MAGNITUDE;
    case IR_EXP:
    case IR_EXP2:
    case IR_LOG:
    case IR_LOG2:
    case IR_COS:
    case IR_COSH:
    case IR_FTOI: // each gives the same at both zeros
        return LIKE_NUMBER;
    case IR_MULF: // a square loses the sign before it is rounded
        return x[0] == x[1] ? LIKE_MAGNITUDE : odd;
    case IR_FTOF:
        return format_table[operation.format].has_sign ? odd : LIKE_VALUE;
    case IR_DIVF: // the sign of a zero divisor is that of an infinity
        return position == 0 || !float_range_has_zero(x[1]->range) ? odd : LIKE_VALUE;
    case IR_FMA:
        return position < 2 && x[0] == x[1] ? LIKE_MAGNITUDE : plain;

    case IR_ATAN2:
    case IR_FPOWI:
    case IR_RSQRT: // each gives different numbers at the two zeros
        return LIKE_VALUE;
    default:
        return plain;
    }
}

static const struct term *bitcast(struct graph *graph, struct operation operation,
                                  const struct term *a) {
    enum format from = operation.source;
    enum format to = operation.format;
    if (from == to) {
        return a;
    }
    if (term_is(a, TERM_CONSTANT)) {
        uint64_t bits = a->is_float
                            ? codec_encode(from, a->range.negative_zero ? -0.0 : a->range.low,
                                           ROUND_NEAREST_EVEN)
                            : (uint64_t)a->interval.low & format_mask(from);
        return term_of_bits(graph, to, bits);
    }
    // Two casts keep the bits, unless a tf32 in between loses its low ones.
    if (term_is_op(a, IR_BITCAST) && a->label.operation.format == from && from != FORMAT_TF32) {
        operation.source = a->label.operation.source;
        return bitcast(graph, operation, a->operands[0]);
    }
    struct term draft = draft_op(operation, &a);
    term_set_format(&draft, to);
    // The sign bit is clear: this excludes -0, and NaN, whose sign is open.
    if (a->is_float && !draft.is_float && format_table[from].has_sign && !a->range.nan &&
        !float_range_may_be_negative(a->range)) {
        draft.interval = interval_between(0, draft.interval.high);
    }
    return term_make(graph, &draft);
}

// The integers that a float rounds to, or no bounds if there may be none.
static struct interval truncated(struct float_range a) {
    if (a.nan || !(a.low > -0x1p100 && a.high < 0x1p100)) {
        return interval_any();
    }
    return interval_between((wide)a.low, (wide)a.high);
}

static const struct term *to_integer(struct graph *graph, struct operation operation,
                                     const struct term *a) {
    enum format format = operation.format;
    // To saturate is to clamp, where a double holds both ends. A GPU converts to i1 in its own way.
    if (operation.saturates && !a->range.nan && format != FORMAT_I1 && format != FORMAT_I64) {
        struct interval ends = interval_of_reading(format, operation.is_signed);
        a = extreme_clamp(graph, a, (double)ends.low, (double)ends.high);
    }
    a = float_op_strip(graph, a, LIKE_NUMBER);
    struct term draft = draft_op(operation, &a);
    draft.label.operation.source = 0;
    term_set_format(&draft, format);
    struct interval range = truncated(a->range);
    if (operation.rounding != ROUND_INT_TO_ZERO ||
        !interval_within(range, interval_of_reading(format, operation.is_signed))) {
        return term_make(graph, &draft);
    }
    // An integer that was converted exactly comes back as it was.
    if (term_is_op(a, IR_ITOF) &&
        float_range_fits(float_range_of_interval(a->operands[0]->interval),
                         a->label.operation.format)) {
        return integer_wrap(graph, a->operands[0], format);
    }
    // In range, neither the width nor the sign nor saturation matters.
    if (range.high <= INT64_MAX) {
        draft.label.operation = (struct operation){
            IR_FTOI, FORMAT_I64, .rounding = ROUND_INT_TO_ZERO, .is_signed = true};
        draft.interval = range;
    }
    return integer_wrap(graph, term_settle(graph, &draft), format);
}

// Undefined for a NaN, and from the first float on each side whose integer part does not fit.
const struct term *float_op_undefined(struct graph *graph, struct operation operation,
                                      const struct term *operand) {
    if (operation.saturates) {
        return term_integer(graph, 0);
    }
    operand = float_op_strip(graph, operand, LIKE_NUMBER);
    struct interval span = interval_of_reading(operation.format, operation.is_signed);
    double below = fmin((double)span.low - 1, nextafter((double)span.low, -INFINITY));
    return logic_or(
        graph, logic_order(graph, ~(unsigned)ORDERING_GREATER, operand, term_float(graph, below)),
        logic_order(graph, ~(unsigned)ORDERING_LESS, operand,
                    term_float(graph, (double)(span.high + 1))));
}

// The operand is the number itself, whichever way the op reads its bits. An exact conversion has
// the same value in every format.
static const struct term *from_integer(struct graph *graph, struct operation operation,
                                       const struct term *a) {
    operation.source = 0;
    operation.is_signed = false;
    struct float_range exact = float_range_of_interval(a->interval);
    if (float_range_fits(exact, operation.format)) {
        operation.format = FORMAT_F64;
    }
    struct term draft = draft_op(operation, &a);
    draft.range = transfer_op(&draft.label.operation, &exact);
    return term_settle(graph, &draft);
}

static const struct term *arithmetic(struct graph *graph, struct operation operation,
                                     const struct term *const *given) {
    operation.source = 0;
    struct term draft = draft_op(operation, given);
    const struct term *x[3] = {given[0]};
    for (int i = 0; i < draft.count; i++) {
        x[i] = given[i]->is_float
                   ? float_op_strip(graph, given[i], float_op_demand(&draft, i, LIKE_BITS))
                   : given[i];
    }
    draft.operands = x;
    enum ir_opcode opcode = operation.opcode;
    // (-a) * b = -(a * b), and likewise for division: the sign of the result is the XOR of the
    // signs, for zeros too, and symmetric rounding, overflow and flushing ignore it.
    bool is_odd = (opcode == IR_MULF || opcode == IR_DIVF) && float_op_is_symmetric(operation);
    for (int i = 0; i < draft.count && is_odd; i++) {
        if (term_is_op(x[i], IR_NEGF)) {
            x[i] = x[i]->operands[0];
            return float_op_negate(graph, arithmetic(graph, operation, x));
        }
    }
    // These commute exactly. That includes `maxf` and `minf`, which put -0 below +0.
    if (ir_op_table[opcode].traits & IR_TRAIT_COMMUTES || opcode == IR_FMA) {
        term_sort(x, 2, false);
    }
    // x + -x is +0, except that it is NaN for an infinity and -0 when rounded down.
    if (opcode == IR_ADDF && is_finite(x[0]) && operation.rounding != ROUND_NEGATIVE_INF &&
        float_op_negate(graph, x[0]) == x[1]) {
        return term_float(graph, 0);
    }
    // With an exact product, fusing saves no rounding.
    if (opcode == IR_FMA && !operation.flushes && is_exact_product(x[0], x[1])) {
        struct operation multiply = {.opcode = IR_MULF, .format = operation.format};
        operation.opcode = IR_ADDF;
        return arithmetic(graph, operation,
                          (const struct term *[]){arithmetic(graph, multiply, x), x[2]});
    }
    struct float_range ranges[3];
    for (int i = 0; i < draft.count; i++) {
        ranges[i] = x[i]->is_float ? x[i]->range : float_range_of_interval(x[i]->interval);
    }
    // x * x = |x| * |x|, whose range is tighter.
    if ((opcode == IR_MULF || opcode == IR_FMA) && x[0] == x[1]) {
        ranges[0] =
            transfer_op(&(struct operation){.opcode = IR_ABSF, .format = FORMAT_F64}, ranges);
        ranges[1] = ranges[0];
    }
    draft.range = transfer_op(&draft.label.operation, ranges);
    return float_op_strip(graph, term_settle(graph, &draft), LIKE_BITS);
}

// A maximum or minimum that does not flush gives one of its operands, whatever its format.
static const struct term *extreme(struct graph *graph, struct operation operation,
                                  const struct term *const *operands) {
    // With no NaN there is none to propagate.
    operation.keeps_nan &= operands[0]->range.nan || operands[1]->range.nan;
    if (operation.flushes) {
        transfer_op(&operation, (struct float_range[]){operands[0]->range, operands[1]->range});
    }
    if (operation.flushes) {
        return arithmetic(graph, operation, operands);
    }
    operation.format = FORMAT_F64;
    const struct term *simpler = extreme_simplify(graph, operation, operands);
    return simpler ? simpler : arithmetic(graph, operation, operands);
}

// An `ftof` that saturates is a clamp and then a plain one, except for a NaN.
static const struct term *to_float(struct graph *graph, struct operation operation,
                                   const struct term *a) {
    if (operation.saturates && !a->range.nan) {
        double largest = codec_largest(operation.format);
        a = extreme_clamp(graph, a, -largest, largest);
        operation.saturates = false;
    }
    return arithmetic(graph, operation, &a);
}

const struct term *float_op_value(struct graph *graph, struct operation operation,
                                  const struct term *const *operands) {
    switch (operation.opcode) {
    case IR_NEGF:
        return float_op_negate(graph, operands[0]);
    case IR_SUBF: // IEEE 754 defines a - b as a + -b, in every rounding mode
        operation.opcode = IR_ADDF;
        const struct term *x[] = {operands[0], float_op_negate(graph, operands[1])};
        return arithmetic(graph, operation, x);
    case IR_BITCAST:
        return bitcast(graph, operation, operands[0]);
    case IR_FTOI:
        return to_integer(graph, operation, operands[0]);
    case IR_ITOF:
        return from_integer(graph, operation, operands[0]);
    case IR_FTOF:
        return to_float(graph, operation, operands[0]);
    case IR_MAXF:
    case IR_MINF:
        return extreme(graph, operation, operands);
    default:
        return arithmetic(graph, operation, operands);
    }
}
