// The rules of ops that compute: lane by lane, between formats, and on matrices.
#include "ir/verify_rules.h"
#include "numeric/codec.h"

#define MODE(name) (1u << ROUND_##name)

enum {
    DIRECTED = MODE(ZERO) | MODE(NEGATIVE_INF) | MODE(POSITIVE_INF),
    IEEE = MODE(NEAREST_EVEN) | DIRECTED,
    FP8 = ELEMENT(E4M3) | ELEMENT(E5M2),
};

static bool verify_all_alike(const struct subject *subject, unsigned elements) {
    bool ok = verify_tile(subject, "result", subject->result, elements);
    for (const enum ir_role *role = ir_op_table[subject->opcode].roles; ok && *role; role++) {
        ok = verify_same(subject, ir_role_names[*role], subject->operand[*role], subject->result);
    }
    return ok;
}

bool verify_integer(const struct subject *subject) {
    if (!verify_all_alike(subject, INTEGERS)) {
        return false;
    }
    if (subject->opcode == IR_DIVI) {
        bool is_signed = ir_number(subject->op, IR_ATTR_SIGNEDNESS) == IR_SIGNED;
        return verify_choice(subject, IR_ATTR_ROUNDING,
                             is_signed ? DIRECTED : DIRECTED & ~MODE(NEGATIVE_INF));
    }
    return subject->opcode != IR_NEGI ||
           verify_choice(subject, IR_ATTR_OVERFLOW, ~(1u << IR_NO_UNSIGNED_WRAP));
}

// The approximations exist only for f32.
static unsigned float_roundings(enum ir_opcode opcode, bool is_f32) {
    unsigned approximate = is_f32 ? MODE(APPROX) : 0;
    switch (opcode) {
    case IR_DIVF:
        return IEEE | approximate | (is_f32 ? MODE(FULL) : 0);
    case IR_SQRT:
        return IEEE | approximate;
    case IR_EXP:
    case IR_TANH:
        return MODE(FULL) | approximate;
    default:
        return IEEE;
    }
}

bool verify_float(const struct subject *subject) {
    if (!verify_all_alike(subject, BASIC_FLOATS)) {
        return false;
    }
    bool is_f32 = subject->result->format == FORMAT_F32;
    if (!is_f32 && ir_attr(subject->op, IR_ATTR_FLUSH).ptr) {
        return verify_fail(subject, "flush_to_zero is only for f32");
    }
    return !ir_attr(subject->op, IR_ATTR_ROUNDING).ptr ||
           verify_choice(subject, IR_ATTR_ROUNDING, float_roundings(subject->opcode, is_f32));
}

bool verify_fpowi(const struct subject *subject) {
    return verify_tile(subject, "result", subject->result, BASIC_FLOATS) &&
           verify_same(subject, "base", subject->operand[IR_LHS], subject->result) &&
           verify_shaped(subject, "exponent", subject->operand[IR_RHS], INTEGERS & ~ELEMENT(I64),
                         subject->result);
}

bool verify_compare(const struct subject *subject) {
    const struct ir_type *lhs = subject->operand[IR_LHS];
    return verify_tile(subject, "left operand", lhs,
                       subject->opcode == IR_CMPI ? INTEGERS : BASIC_FLOATS) &&
           verify_same(subject, "right operand", subject->operand[IR_RHS], lhs) &&
           verify_shaped(subject, "result", subject->result, ELEMENT(I1), lhs);
}

bool verify_select(const struct subject *subject) {
    const struct ir_type *result = subject->result;
    return verify_tile(subject, "result", result, ANY_ELEMENT & ~ELEMENT(E2M1)) &&
           verify_shaped(subject, "condition", subject->operand[IR_CONDITION], ELEMENT(I1),
                         result) &&
           verify_same(subject, "value if true", subject->operand[IR_LHS], result) &&
           verify_same(subject, "value if false", subject->operand[IR_RHS], result);
}

// Whether every value of `from` lies within the normal range and the precision of `to`.
static bool widens(enum format from, enum format to) {
    return format_table[from].fraction_bits <= format_table[to].fraction_bits &&
           codec_largest(from) <= codec_largest(to) &&
           codec_smallest_normal(from) >= codec_smallest_normal(to);
}

static unsigned conversion_roundings(enum format from, enum format to) {
    if (to == FORMAT_E8M0) {
        return MODE(ZERO) | MODE(POSITIVE_INF);
    }
    if (format_bits(to) < 16) {
        return MODE(NEAREST_EVEN);
    }
    if (widens(from, to)) {
        return IEEE | MODE(NEAREST_AWAY);
    }
    if (from == FORMAT_F64 && to == FORMAT_F32) {
        return IEEE;
    }
    return MODE(NEAREST_EVEN) | MODE(ZERO) |
           (from == FORMAT_F32 && to == FORMAT_TF32 ? MODE(NEAREST_AWAY) : 0);
}

static bool verify_conversion(const struct subject *subject, enum format from, enum format to) {
    switch (subject->opcode) {
    case IR_BITCAST:
        return ir_stored_bits(from) == ir_stored_bits(to) ||
               verify_fail(subject, "%s and %s differ in width", format_name(from),
                           format_name(to));
    case IR_EXTI:
        return format_bits(to) > format_bits(from) || verify_fail(subject, "it must widen");
    case IR_TRUNCI:
        return format_bits(to) < format_bits(from) || verify_fail(subject, "it must narrow");
    case IR_FTOF:
        return from == to
                   ? verify_fail(subject, "it must change the format")
                   : verify_choice(subject, IR_ATTR_ROUNDING, conversion_roundings(from, to));
    case IR_FTOI:
        return verify_choice(subject, IR_ATTR_ROUNDING, MODE(INT_TO_ZERO));
    case IR_ITOF:
        return verify_choice(subject, IR_ATTR_ROUNDING, MODE(NEAREST_EVEN));
    default:
        return true;
    }
}

bool verify_convert(const struct subject *subject) {
    static const struct {
        unsigned from, to;
    } elements[IR_OPCODE_COUNT] = {
        [IR_BITCAST] = {NUMBERS, NUMBERS},
        [IR_EXTI] = {INTEGERS | ELEMENT(I4), INTEGERS | ELEMENT(I4)},
        [IR_TRUNCI] = {INTEGERS | ELEMENT(I4), INTEGERS | ELEMENT(I4)},
        [IR_FTOF] = {FLOATS, FLOATS},
        [IR_FTOI] = {FLOATS, INTEGERS},
        [IR_ITOF] = {INTEGERS, FLOATS & ~ELEMENT(E8M0)},
        [IR_INT_TO_PTR] = {ELEMENT(I64), POINTERS},
        [IR_PTR_TO_INT] = {POINTERS, ELEMENT(I64)},
        [IR_PTR_TO_PTR] = {POINTERS, POINTERS},
    };
    const struct ir_type *source = subject->operand[IR_SOURCE];
    return verify_tile(subject, "source", source, elements[subject->opcode].from) &&
           verify_shaped(subject, "result", subject->result, elements[subject->opcode].to,
                         source) &&
           verify_conversion(subject, source->format, subject->result->format);
}

// A batch of rows-by-columns matrices, with the rank and batch of the left operand.
static bool verify_matrix(const struct subject *subject, enum ir_role role, unsigned elements,
                          int64_t rows, int64_t columns) {
    const struct ir_type *lhs = subject->operand[IR_LHS];
    const struct ir_type *type = subject->operand[role];
    int64_t shape[] = {lhs->shape[0], rows, columns};
    const int64_t *wanted = shape + 3 - lhs->rank;
    return verify_tile(subject, ir_role_names[role], type, elements) &&
           ((type->rank == lhs->rank &&
             memcmp(type->shape, wanted, (size_t)lhs->rank * sizeof *wanted) == 0) ||
            verify_same(subject, ir_role_names[role], type,
                        ir_type_shaped(type, lhs->rank, wanted)));
}

static unsigned accumulators(enum ir_opcode opcode, enum format input) {
    if (opcode == IR_MMAI) {
        return ELEMENT(I32);
    }
    if (input == FORMAT_F64) {
        return ELEMENT(F64);
    }
    bool may_be_half = opcode == IR_MMAF && (FP8 | ELEMENT(F16)) >> input & 1;
    return ELEMENT(F32) | (may_be_half ? ELEMENT(F16) : 0);
}

static bool verify_scales(const struct subject *subject, int64_t m, int64_t k, int64_t n) {
    const struct ir_type *lhs = subject->operand[IR_LHS];
    const struct ir_type *scale = subject->operand[IR_LHS_SCALE];
    bool is_fp4 = lhs->format == FORMAT_E2M1;
    unsigned elements = ELEMENT(E8M0) | (is_fp4 ? ELEMENT(E4M3) | ELEMENT(E5M3) : 0);
    int64_t blocks = scale->rank ? scale->shape[scale->rank - 1] : 1;
    if (!verify_matrix(subject, IR_LHS_SCALE, elements, m, blocks) ||
        !verify_matrix(subject, IR_RHS_SCALE, 1u << scale->format, blocks, n)) {
        return false;
    }
    bool allows_32 = scale->format != FORMAT_E4M3;
    const char *fp4_sizes = allows_32 ? "16 or 32" : "16";
    return (is_fp4 && k == 16 * blocks) || (allows_32 && k == 32 * blocks) ||
           verify_fail(subject, "each scale must cover %s elements", is_fp4 ? fp4_sizes : "32");
}

bool verify_mma(const struct subject *subject) {
    static const unsigned inputs[IR_OPCODE_COUNT] = {
        [IR_MMAF] = BASIC_FLOATS | ELEMENT(TF32) | FP8,
        [IR_MMAI] = ELEMENT(I8),
        [IR_MMAF_SCALED] = FP8 | ELEMENT(E2M1),
    };
    const struct ir_type *lhs = subject->operand[IR_LHS];
    const struct ir_type *rhs = subject->operand[IR_RHS];
    if (!verify_tile(subject, "left operand", lhs, inputs[subject->opcode])) {
        return false;
    }
    if ((lhs->rank != 2 && lhs->rank != 3) || rhs->rank != lhs->rank) {
        return verify_fail(subject, "the operands must all have rank 2, or all rank 3");
    }
    int64_t m = lhs->shape[lhs->rank - 2];
    int64_t k = lhs->shape[lhs->rank - 1];
    int64_t n = rhs->shape[rhs->rank - 1];
    return verify_matrix(subject, IR_RHS, 1u << lhs->format, k, n) &&
           verify_matrix(subject, IR_ACC, accumulators(subject->opcode, lhs->format), m, n) &&
           verify_same(subject, "result", subject->result, subject->operand[IR_ACC]) &&
           (subject->opcode != IR_MMAF_SCALED || verify_scales(subject, m, k, n));
}
