// Reductions, scans and matrix products as folds. A combiner that is one commutative op with a
// neutral identity gives a fold of that op, which has rules and a range. Any other is translated
// once, for arbitrary arguments, and becomes part of the term.
#include "ir/walk.h"
#include "prove/term/fold.h"
#include "prove/translate/translator.h"

#include <float.h>
#include <math.h>

// The one op of a combiner that applies it to its two arguments, or a null op.
static MlirOperation plain_combiner(MlirOperation op) {
    MlirBlock body = ir_body(op, 0);
    MlirOperation only = mlirBlockGetFirstOperation(body);
    MlirOperation yield = mlirOperationGetNextInBlock(only);
    if (ir_result_count(op) != 1 || !ir_has_trait(only, IR_TRAIT_COMMUTES) ||
        !ir_is(yield, IR_YIELD) || !ir_same(ir_operand_at(yield, 0), ir_result(only, 0))) {
        return (MlirOperation){NULL};
    }
    MlirValue a = ir_operand_at(only, 0);
    MlirValue b = ir_operand_at(only, 1);
    bool takes_both =
        !ir_same(a, b) && ir_argument_owner(a).ptr == op.ptr && ir_argument_owner(b).ptr == op.ptr;
    return takes_both ? only : (MlirOperation){NULL};
}

// A backend may mix the identity in any number of times, and a GPU does at some shapes. So a proof
// passes over only an identity that would change no number.
static bool is_neutral(enum ir_opcode opcode, const struct term *identity,
                       const struct term *body) {
    switch (opcode) {
    case IR_ADDF:
        return term_is(identity, TERM_CONSTANT) && identity->range.positive_zero;
    case IR_MULF:
        return term_is(identity, TERM_CONSTANT) && identity->range.low == 1;
    case IR_MAXF:
        return term_is(identity, TERM_CONSTANT) && identity->range.low == -INFINITY;
    case IR_MINF:
        return term_is(identity, TERM_CONSTANT) && identity->range.low == INFINITY;
    case IR_MAXI:
        return identity->interval.high <= body->interval.low;
    case IR_MINI:
        return identity->interval.low >= body->interval.high;
    case IR_ANDI:
        return (body->interval.ones & ~identity->interval.low) == 0;
    case IR_MULI:
        return term_is_integer(identity, 1);
    default:
        return opcode != IR_MULHII && term_is_integer(identity, 0);
    }
}

static const struct term *identity_of(struct graph *graph, MlirOperation op, int index) {
    enum format format = ir_type_of(ir_result(op, index))->format;
    return term_of_bits(graph, format,
                        (uint64_t)ir_array_at(op, IR_ATTR_IDENTITIES, index) & format_mask(format));
}

static bool fold_plainly(struct translator *translator, MlirOperation op, struct label label,
                         const struct term *const *operands) {
    struct graph *graph = translator->graph;
    MlirOperation combiner = plain_combiner(op);
    if (!combiner.ptr) {
        return false;
    }
    struct operation operation = translator_operation(combiner);
    enum format format = operation.format;
    const struct term *x[] = {operands[FOLD_FIRST], operands[FOLD_LAST], operands[FOLD_BODY]};
    const struct term *identity = identity_of(graph, op, 0);
    if (operation.opcode == IR_MAXI || operation.opcode == IR_MINI) {
        x[FOLD_BODY] = integer_read(graph, x[FOLD_BODY], format, operation.is_signed);
        identity = integer_read(graph, identity, format, operation.is_signed);
    }
    if (!is_neutral(operation.opcode, identity, x[FOLD_BODY]) ||
        ir_number(combiner, IR_ATTR_OVERFLOW) > IR_MAY_WRAP) {
        return false;
    }
    operation.is_signed = false;
    operation.source = label.operation.source;
    label.operation = operation;
    const struct term *fold = fold_make(graph, label, COUNT_OF(x), x);
    translator_result(translator, op, fold->is_float ? fold : integer_wrap(graph, fold, format));
    return true;
}

// `operands` has the bodies, and room for the rest.
static void fold_generally(struct translator *translator, MlirOperation op, struct label label,
                           const struct term **operands) {
    struct graph *graph = translator->graph;
    int count = ir_result_count(op);
    MlirBlock body = ir_body(op, 0);
    for (int i = 0; i < ir_argument_count(body); i++) {
        struct label argument = {.kind = TERM_ARGUMENT, .index = (uint32_t)i};
        enum format format = ir_type_of(ir_argument(body, i))->format;
        translator_define(translator, ir_argument(body, i),
                          term_any(graph, argument, format, NULL, NULL));
    }
    size_t known_count = translator->trace.undefined.count;
    // Inside another combiner, the arguments of the two would be the same terms.
    translator->trace.is_lost |= ir_enclosing(op, IR_REDUCE).ptr || ir_enclosing(op, IR_SCAN).ptr;
    bool yields = term_is_integer(translate_block(translator, body, term_integer(graph, 1)), 1);
    translator->trace.is_lost |= !yields;
    if (translator->trace.is_lost) {
        return;
    }
    for (int i = 0; i < count; i++) {
        operands[FOLD_BODY + count + i] = translator->yielded[i];
        operands[FOLD_BODY + 2 * count + i] = identity_of(graph, op, i);
    }
    const struct term *fold = NULL;
    for (int i = 0; i < count; i++) {
        label.index = (uint32_t)i;
        label.operation.opcode = IR_NO_OP;
        label.operation.format = (uint8_t)ir_type_of(ir_result(op, i))->format;
        fold = fold_make(graph, label, FOLD_BODY + 3 * count, operands);
        translator_define(translator, ir_result(op, i), fold);
    }
    // Whether the combiner has undefined behaviour depends on all that it is given.
    for (size_t i = known_count; i < translator->trace.undefined.count; i++) {
        struct event *event = &translator->trace.undefined.items[i];
        struct label test = {.key = event->guard->hash};
        event->guard = logic_and(graph, translator->guard, logic_opaque(graph, test, fold, NULL));
    }
}

void translate_reduction(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    int count = ir_result_count(op);
    int axis = (int)ir_number(op, IR_ATTR_DIM);
    const struct ir_type *type = ir_type_of(ir_operand_at(op, 0));
    const struct term **tiles = translator_operands(translator, op, (struct ir_span){0, count});
    struct label label = {.level = (uint16_t)fold_level(graph, count, tiles),
                          .extent = type->shape[axis]};
    const struct term **operands =
        ARENA_NEW(&graph->arena, const struct term *, FOLD_BODY + 3 * count);
    operands[FOLD_FIRST] = term_integer(graph, 0);
    operands[FOLD_LAST] = term_integer(graph, label.extent - 1);
    struct lane lane = lanes_own(graph, ir_type_of(ir_result(op, 0)));
    if (ir_is(op, IR_SCAN)) {
        bool is_reversed = ir_number(op, IR_ATTR_REVERSE);
        label.operation.source = is_reversed ? FOLD_REVERSE_SCAN : FOLD_SCAN;
        operands[is_reversed ? FOLD_FIRST : FOLD_LAST] = lane.at[axis];
    } else {
        memmove(lane.at + axis + 1, lane.at + axis,
                (size_t)(type->rank - 1 - axis) * sizeof *lane.at);
    }
    lane.at[axis] = fold_position(graph, label);
    for (int i = 0; i < count; i++) {
        operands[FOLD_BODY + i] = lanes_read(graph, tiles[i], type, &lane);
    }
    if (!fold_plainly(translator, op, label, operands)) {
        fold_generally(translator, op, label, operands);
    }
}

// The factor that the result's lane meets at position `k`. One scale may serve several positions.
static const struct term *factor_of(struct translator *translator, MlirOperation op,
                                    enum ir_role role, struct label label) {
    struct graph *graph = translator->graph;
    MlirValue value = ir_operand(op, role);
    const struct ir_type *type = ir_type_of(value);
    int axis = type->rank - (role == IR_LHS || role == IR_LHS_SCALE ? 1 : 2);
    struct lane lane = lanes_own(graph, ir_type_of(ir_result(op, 0)));
    lane.at[axis] = integer_divide(graph, fold_position(graph, label),
                                   term_integer(graph, label.extent / type->shape[axis]));
    return lanes_read(graph, translator_term(translator, value), type, &lane);
}

static const struct term *integer_factor(struct translator *translator, MlirOperation op,
                                         enum ir_role role, struct label label) {
    enum ir_attr signedness = role == IR_LHS ? IR_ATTR_SIGNEDNESS : IR_ATTR_RHS_SIGNEDNESS;
    return integer_read(translator->graph, factor_of(translator, op, role, label),
                        ir_type_of(ir_operand(op, role))->format,
                        ir_number(op, signedness) == IR_SIGNED);
}

// A backend may apply each scale to its factor first, in f32. Where that can overflow, it matters
// which factor a scale belongs to.
static const struct term *float_product(struct translator *translator, MlirOperation op,
                                        struct label label) {
    struct graph *graph = translator->graph;
    const struct term *a = factor_of(translator, op, IR_LHS, label);
    const struct term *b = factor_of(translator, op, IR_RHS, label);
    if (ir_is(op, IR_MMAF)) {
        return fold_multiply(graph, FORMAT_F64, a, b);
    }
    const struct term *s = factor_of(translator, op, IR_LHS_SCALE, label);
    const struct term *t = factor_of(translator, op, IR_RHS_SCALE, label);
    bool fits = fmax(a->range.peak * s->range.peak, b->range.peak * t->range.peak) <= FLT_MAX;
    enum format format = fits ? FORMAT_F64 : FORMAT_F32;
    return fold_multiply(graph, FORMAT_F64, fold_multiply(graph, format, a, fits ? b : s),
                         fold_multiply(graph, format, fits ? s : b, t));
}

void translate_product(struct translator *translator, MlirOperation op) {
    struct graph *graph = translator->graph;
    int count = ir_operand_count(op);
    const struct term **tiles = translator_operands(translator, op, (struct ir_span){0, count});
    const struct ir_type *left = ir_type_of(ir_operand(op, IR_LHS));
    const struct term *accumulator = translator_operand(translator, op, IR_ACC);
    enum format format = ir_type_of(ir_result(op, 0))->format;
    struct label label = {.level = (uint16_t)fold_level(graph, count, tiles),
                          .extent = left->shape[left->rank - 1],
                          .operation = {.format = (uint8_t)format}};
    if (ir_is(op, IR_MMAI)) {
        label.operation.opcode = IR_ADDI;
        const struct term *operands[] = {
            term_integer(graph, 0), term_integer(graph, label.extent - 1),
            poly_times(graph, integer_factor(translator, op, IR_LHS, label),
                       integer_factor(translator, op, IR_RHS, label))};
        const struct term *sum = fold_make(graph, label, COUNT_OF(operands), operands);
        translator_result(translator, op,
                          integer_wrap(graph, poly_plus(graph, accumulator, sum), format));
        return;
    }
    const struct term *product = float_product(translator, op, label);
    // The format of the factors decides which unit adds them up, and so how it rounds.
    label.operation.opcode = (uint8_t)ir_opcode(op);
    label.operation.source = (uint8_t)left->format;
    // `fast_acc` drops the low bits of the sum.
    label.operation.rounding =
        ir_number(op, IR_ATTR_FAST_ACC) > 0 ? ROUND_ZERO : ROUND_NEAREST_EVEN;
    translator_result(translator, op, fold_products(graph, label, accumulator, product));
}
