// Pattern matching on the def-use graph. Front ends put reshapes, broadcasts and conversions
// between the ops that an author wrote, so each matcher looks through those. Constants are found by
// a small constant folder, and equal values by structural comparison. A search that can branch
// stops at MATCH_DEPTH, so that a deep graph cannot take exponential time.
#include "mutate/match.h"

#include "base/list.h"
#include "ir/module.h"
#include "mutate/carry.h"
#include "numeric/codec.h"

#include <math.h>

static bool only_moves_lanes(MlirOperation op) {
    return ir_is(op, IR_RESHAPE) || ir_is(op, IR_BROADCAST) || ir_is(op, IR_ASSUME);
}

static MlirValue skip_shapes(MlirValue value) {
    while (only_moves_lanes(ir_definer(value))) {
        value = ir_operand_at(ir_definer(value), 0);
    }
    return value;
}

static uint64_t convert(MlirOperation op, uint64_t bits) {
    enum format from = ir_type_of(ir_operand_at(op, 0))->format;
    enum format to = ir_type_of(ir_result(op, 0))->format;
    if (format_is_float(from)) {
        double number = codec_decode(from, bits);
        return codec_encode(to, ir_is(op, IR_NEGF) ? -number : number, ROUND_NEAREST_EVEN);
    }
    bool is_signed = ir_number(op, IR_ATTR_SIGNEDNESS) == IR_SIGNED;
    if (format_is_float(to)) {
        double number = is_signed ? (double)format_signed(from, bits) : (double)bits;
        return codec_encode(to, number, ROUND_NEAREST_EVEN);
    }
    return (is_signed ? (uint64_t)format_signed(from, bits) : bits) & format_mask(to);
}

static bool fold(MlirValue value, uint64_t *bits, int depth);

static bool fold_arithmetic(MlirOperation op, uint64_t *bits, int depth) {
    uint64_t lhs = 0;
    uint64_t rhs = 0;
    bool has_lhs = fold(ir_operand_at(op, 0), &lhs, depth);
    bool has_rhs = fold(ir_operand_at(op, 1), &rhs, depth);
    bool has_zero = (has_lhs && lhs == 0) || (has_rhs && rhs == 0);
    *bits = (ir_is(op, IR_ADDI) ? lhs + rhs : lhs * rhs) &
            format_mask(ir_type_of(ir_result(op, 0))->format);
    return (has_lhs && has_rhs) || (has_zero && ir_is(op, IR_MULI));
}

static bool fold(MlirValue value, uint64_t *bits, int depth) {
    MlirOperation op = ir_definer(skip_shapes(value));
    switch (ir_opcode(op)) {
    case IR_CONSTANT:
        *bits = ir_dense_bits(ir_dense(op), 0);
        return ir_dense(op).count == 1;
    case IR_EXTI:
    case IR_TRUNCI:
    case IR_ITOF:
    case IR_FTOF:
    case IR_NEGF:
        if (depth == 0 || !fold(ir_operand_at(op, 0), bits, depth - 1)) {
            return false;
        }
        *bits = convert(op, *bits);
        return true;
    case IR_ADDI:
    case IR_MULI:
        return depth > 0 && fold_arithmetic(op, bits, depth / 2);
    default:
        return false;
    }
}

bool match_bits(MlirValue value, uint64_t *bits) {
    return fold(value, bits, MATCH_DEPTH);
}

double match_number(MlirValue value) {
    uint64_t bits;
    if (!match_bits(value, &bits)) {
        return NAN;
    }
    enum format format = ir_type_of(value)->format;
    return format_is_float(format) ? codec_decode(format, bits)
                                   : (double)format_signed(format, bits);
}

MlirValue match_unchanged_operand(MlirOperation op) {
    static const struct {
        enum ir_opcode opcode;
        double neutral;
    } neutrals[] = {
        {IR_ADDI, 0}, {IR_SUBI, 0}, {IR_MULI, 1}, {IR_DIVI, 1}, {IR_ANDI, -1}, {IR_ORI, 0},
        {IR_XORI, 0}, {IR_SHLI, 0}, {IR_SHRI, 0}, {IR_MULF, 1}, {IR_DIVF, 1},  {IR_OFFSET, 0},
    };
    enum ir_opcode opcode = ir_opcode(op);
    for (size_t i = 0; i < COUNT_OF(neutrals); i++) {
        if (neutrals[i].opcode != opcode) {
            continue;
        }
        if (match_number(ir_operand_at(op, 1)) == neutrals[i].neutral) {
            return ir_operand_at(op, 0);
        }
        if (ir_has_trait(op, IR_TRAIT_COMMUTES) &&
            match_number(ir_operand_at(op, 0)) == neutrals[i].neutral) {
            return ir_operand_at(op, 1);
        }
    }
    return (MlirValue){NULL};
}

static MlirValue passed_operand(MlirOperation op) {
    return only_moves_lanes(op) || ir_is(op, IR_FTOF) ? ir_operand_at(op, 0)
                                                      : match_unchanged_operand(op);
}

bool match_is_transparent(MlirOperation op) {
    return passed_operand(op).ptr;
}

MlirValue match_source(MlirValue value) {
    for (MlirValue next = value; next.ptr; next = passed_operand(ir_definer(value))) {
        value = next;
    }
    return value;
}

MlirValue match_index_source(MlirValue value) {
    value = match_source(value);
    while (ir_is(ir_definer(value), IR_EXTI) || ir_is(ir_definer(value), IR_TRUNCI)) {
        value = match_source(ir_operand_at(ir_definer(value), 0));
    }
    return value;
}

bool match_is_uniform(MlirValue value) {
    return value.ptr &&
           (match_is_constant(value) || ir_type_of(match_index_source(value))->lanes == 1);
}

static bool same(MlirValue a, MlirValue b, int depth) {
    if (ir_same(a, b)) {
        return true;
    }
    MlirOperation first = ir_definer(a);
    MlirOperation second = ir_definer(b);
    if (depth == 0 || !ir_has_trait(first, IR_TRAIT_PURE) || ir_region_count(first) > 0 ||
        ir_opcode(first) != ir_opcode(second) || ir_value_index(a) != ir_value_index(b) ||
        ir_operand_count(first) != ir_operand_count(second) ||
        !hash_equal(ir_op_hash(first), ir_op_hash(second))) {
        return false;
    }
    for (int i = 0; i < ir_operand_count(first); i++) {
        if (!same(ir_operand_at(first, i), ir_operand_at(second, i), depth - 1)) {
            return false;
        }
    }
    return true;
}

bool match_same(MlirValue a, MlirValue b) {
    return a.ptr && b.ptr && same(a, b, MATCH_DEPTH);
}

MlirOperation match_sole_user(MlirValue value) {
    for (;;) {
        MlirOperation user = {NULL};
        IR_EACH_USE (use, value) {
            if (user.ptr && user.ptr != mlirOpOperandGetOwner(use).ptr) {
                return (MlirOperation){NULL};
            }
            user = mlirOpOperandGetOwner(use);
        }
        if (!match_is_transparent(user)) {
            return user;
        }
        value = ir_result(user, 0);
    }
}

static bool any_use(MlirValue value, bool (*test)(MlirOperation, enum ir_role), int depth) {
    IR_EACH_USE (use, value) {
        MlirOperation user = mlirOpOperandGetOwner(use);
        if (depth > 0 && match_is_transparent(user)
                ? any_use(ir_result(user, 0), test, depth - 1)
                : test(user, ir_role_at(user, (int)mlirOpOperandGetOperandNumber(use)))) {
            return true;
        }
    }
    return false;
}

bool match_any_use(MlirValue value, bool (*test)(MlirOperation user, enum ir_role role)) {
    return value.ptr && any_use(value, test, MATCH_DEPTH);
}

static bool sees_sign(MlirOperation user, enum ir_role role) {
    switch (ir_opcode(user)) {
    case IR_ABSF:
    case IR_ABSI:
    case IR_COS:
    case IR_COSH:
        return false;
    case IR_MULF:
    case IR_MULI:
    case IR_FMA:
        return role == IR_ACC || !match_same(ir_operand_at(user, 0), ir_operand_at(user, 1));
    default:
        return true;
    }
}

// Masked lanes are often set to zero before they are squared.
static bool sees_sign_past_select(MlirOperation user, enum ir_role role) {
    return ir_is(user, IR_SELECT) && role != IR_CONDITION
               ? match_any_use(ir_result(user, 0), sees_sign)
               : sees_sign(user, role);
}

bool match_sign_is_lost(MlirValue value) {
    return value.ptr && !match_any_use(value, sees_sign_past_select);
}

MlirOperation match_combiner(MlirOperation op) {
    if ((!ir_is(op, IR_REDUCE) && !ir_is(op, IR_SCAN)) || ir_operand_count(op) != 1) {
        return (MlirOperation){NULL};
    }
    MlirOperation combiner = ir_definer(ir_operand_at(ir_terminator(ir_body(op, 0)), 0));
    bool is_plain = ir_has_trait(combiner, IR_TRAIT_COMMUTES) &&
                    ir_argument_owner(ir_operand_at(combiner, 0)).ptr == op.ptr &&
                    ir_argument_owner(ir_operand_at(combiner, 1)).ptr == op.ptr;
    return is_plain ? combiner : (MlirOperation){NULL};
}

static MlirValue find_maximum(MlirValue value, int depth);

static MlirValue maximum_among(MlirOperation op, int first, int depth) {
    MlirValue found = {NULL};
    for (int i = first; i < ir_operand_count(op) && !found.ptr; i++) {
        found = find_maximum(ir_operand_at(op, i), depth);
    }
    return found;
}

static bool is_running_maximum(MlirOperation op) {
    for (int side = 0; side < 2; side++) {
        MlirValue next = carry_update(match_source(ir_operand_at(op, side)));
        if (match_op(next).ptr == op.ptr) {
            return true;
        }
    }
    return false;
}

static MlirValue find_maximum(MlirValue value, int depth) {
    value = match_source(value);
    MlirOperation op = ir_definer(value);
    if (!value.ptr || depth == 0) {
        return (MlirValue){NULL};
    }
    switch (ir_opcode(op)) {
    case IR_REDUCE:
        return ir_is(match_combiner(op), IR_MAXF) ? value : (MlirValue){NULL};
    case IR_MAXF:
        return is_running_maximum(op) || maximum_among(op, 0, depth - 1).ptr ? value
                                                                             : (MlirValue){NULL};
    case IR_MULF:
    case IR_NEGF:
        return maximum_among(op, 0, depth - 1);
    case IR_DIVF:
        return find_maximum(ir_operand_at(op, 0), depth - 1);
    case IR_SELECT: // a guard against a row of minus infinity
        return maximum_among(op, 1, depth - 1);
    default:
        return find_maximum(carry_update(value), depth - 1);
    }
}

MlirValue match_maximum(MlirValue value) {
    return find_maximum(value, MATCH_DEPTH);
}

MlirOperation match_floored_remainder(MlirOperation op) {
    if (!ir_is(op, IR_SELECT)) {
        return (MlirOperation){NULL};
    }
    MlirOperation test = ir_definer(ir_operand_at(op, 0));
    MlirOperation sum = ir_definer(ir_operand_at(op, 1));
    MlirOperation remainder = ir_definer(ir_operand_at(op, 2));
    bool matches = (ir_is(remainder, IR_REMI) || ir_is(remainder, IR_REMF)) &&
                   (ir_is(sum, IR_ADDI) || ir_is(sum, IR_ADDF)) && ir_is(test, IR_ANDI) &&
                   ir_is(ir_definer(ir_operand_at(test, 0)), IR_XORI) &&
                   ir_same(ir_operand_at(sum, 0), ir_result(remainder, 0)) &&
                   match_same(ir_operand_at(sum, 1), ir_operand_at(remainder, 1));
    return matches ? remainder : (MlirOperation){NULL};
}

MlirOperation match_exit(MlirOperation op, int arm) {
    MlirOperation last = ir_is(op, IR_IF) ? ir_terminator(ir_body(op, arm)) : (MlirOperation){NULL};
    return ir_is(last, IR_YIELD) ? (MlirOperation){NULL} : last;
}

bool match_is_loop_test(MlirOperation op) {
    if (!ir_is(op, IR_IF) || !ir_is(ir_enclosing_loop(op), IR_LOOP)) {
        return false;
    }
    // An arm that yields goes on to the end of the block around it.
    bool breaks[2];
    for (int arm = 0; arm < 2; arm++) {
        MlirOperation last = match_exit(op, arm);
        breaks[arm] = ir_is(last.ptr ? last : ir_terminator(mlirOperationGetBlock(op)), IR_BREAK);
    }
    return breaks[0] != breaks[1];
}

bool match_is_first_trip_flag(MlirValue value) {
    struct carry carry = carry_of(value);
    if (!ir_is(carry.loop, IR_LOOP) || match_number(carry_initial(carry)) != 1) {
        return false;
    }
    MlirOperation test = match_sole_user(value);
    return ir_is(test, IR_CMPI) && ir_number(test, IR_ATTR_PREDICATE) == IR_NOT_EQUAL &&
           match_number(ir_operand_at(test, 1)) == 0 && match_number(carry_next(carry)) == 0;
}

int64_t match_slice_count(MlirOperation op, int axis) {
    int64_t source = ir_type_of(ir_operand_at(op, 0))->shape[axis];
    int64_t result = ir_type_of(ir_result(op, 0))->shape[axis];
    return ir_is(op, IR_EXTRACT) ? source / result : result / source;
}

bool match_dominates(MlirOperation earlier, MlirOperation op) {
    if (!earlier.ptr) {
        return false;
    }
    while (op.ptr && mlirOperationGetBlock(op).ptr != mlirOperationGetBlock(earlier).ptr) {
        op = ir_parent(op);
    }
    return op.ptr && ir_origin(earlier) < ir_origin(op);
}
