#include "ir/op.h"

#include "base/list.h"
#include "numeric/codec.h"

// The vocabulary of ops.def.
// clang-format off
#define STRUCTURE  IR_TRAIT_EFFECT
#define CONTROL    0
#define ALLOCATES  0
#define TERMINATOR (IR_TRAIT_TERMINATOR | IR_TRAIT_EFFECT)
#define EFFECT     IR_TRAIT_EFFECT
#define PURE       IR_TRAIT_PURE
#define LANES      (PURE | IR_TRAIT_LANEWISE)
#define COMMUTES   (LANES | IR_TRAIT_COMMUTES)
#define READS      IR_TRAIT_READS
#define WRITES     (IR_TRAIT_WRITES | IR_TRAIT_EFFECT)
#define UPDATES    (READS | WRITES)
#define MULTICAST  IR_TRAIT_MULTICAST
#define ANY        IR_ANY_RESULTS

#define IR_NONE IR_ROLE_NONE

#define REQUIRED(attr)                 {IR_ATTR_##attr, 1, IR_ABSENT, false}
#define OPTIONAL(attr, since)          {IR_ATTR_##attr, since, IR_ABSENT, true}
#define DEFAULTED(attr, value, since)  {IR_ATTR_##attr, since, value, false}
#define USE_BARE                       {IR_ATTR_NONE, 0, 0, false}
#define USE_ALIGNMENT                  DEFAULTED(ALIGNMENT, 0, 1)
#define USE_ARGUMENTS                  OPTIONAL(ARGUMENTS, 5)
#define USE_ASSUMPTION                 REQUIRED(ASSUMPTION)
#define USE_CONSTANT                   DEFAULTED(CONSTANT, false, 3)
#define USE_DIM                        REQUIRED(DIM)
#define USE_ELEMENTS                   REQUIRED(ELEMENTS)
#define USE_FAST_ACC                   DEFAULTED(FAST_ACC, false, 3)
#define USE_FLUSH                      DEFAULTED(FLUSH, false, 1)
#define USE_HINTS                      OPTIONAL(HINTS, 1)
#define USE_IDENTITIES                 REQUIRED(IDENTITIES)
#define USE_INBOUNDS                   USE_INBOUNDS_SINCE(4)
#define USE_INBOUNDS_SINCE(since)      DEFAULTED(INBOUNDS, 0, since)
#define USE_MESSAGE                    REQUIRED(MESSAGE)
#define USE_MODE                       REQUIRED(MODE)
#define USE_NAME                       REQUIRED(NAME)
#define USE_OPTIONAL_SCOPE             OPTIONAL(SCOPE, 1)
#define USE_ORDER                      DEFAULTED(ORDER, IR_WEAK, 1)
#define USE_ORDERED                    DEFAULTED(ORDERED, true, 1)
#define USE_OVERFLOW                   USE_OVERFLOW_SINCE(1)
#define USE_OVERFLOW_SINCE(since)      DEFAULTED(OVERFLOW, IR_MAY_WRAP, since)
#define USE_PERMUTATION                REQUIRED(PERMUTATION)
#define USE_PREDICATE                  REQUIRED(PREDICATE)
#define USE_PRODUCER                   OPTIONAL(PRODUCER, 3)
#define USE_PROPAGATE_NAN              DEFAULTED(PROPAGATE_NAN, false, 1)
#define USE_REDUCTION                  DEFAULTED(REDUCTION, IR_REDUCTION_ADD, 5)
#define USE_REVERSE                    DEFAULTED(REVERSE, false, 1)
#define USE_RHS_SIGNEDNESS             REQUIRED(RHS_SIGNEDNESS)
#define USE_ROUNDING                   USE_ROUNDING_OR(NEAREST_EVEN, 1)
#define USE_ROUNDING_OR(mode, since)   DEFAULTED(ROUNDING, ROUND_##mode, since)
#define USE_SATURATING                 DEFAULTED(SATURATING, false, 4)
#define USE_SCOPE                      REQUIRED(SCOPE)
#define USE_SHARED                     DEFAULTED(SHARED, false, 3)
#define USE_SIGNEDNESS                 REQUIRED(SIGNEDNESS)
#define USE_TYPE                       REQUIRED(TYPE)
#define USE_UNSIGNED                   DEFAULTED(UNSIGNED, false, 2)
#define USE_VALUE                      REQUIRED(VALUE)
#define USE_VISIBILITY                 DEFAULTED(VISIBILITY, IR_PUBLIC, 3)

// PREFIXED(P, a, b) is {Pa, Pb}.
#define EACH_1(p, a)      p##a
#define EACH_2(p, a, ...) p##a, EACH_1(p, __VA_ARGS__)
#define EACH_3(p, a, ...) p##a, EACH_2(p, __VA_ARGS__)
#define EACH_4(p, a, ...) p##a, EACH_3(p, __VA_ARGS__)
#define EACH_5(p, a, ...) p##a, EACH_4(p, __VA_ARGS__)
#define EACH_6(p, a, ...) p##a, EACH_5(p, __VA_ARGS__)
#define SEVENTH(a, b, c, d, e, f, g, ...) g
#define PREFIXED(p, ...) \
    {SEVENTH(__VA_ARGS__, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, _)(p, __VA_ARGS__)}
#define ROLES(...) PREFIXED(IR_, __VA_ARGS__)
#define USES(...)  PREFIXED(USE_, __VA_ARGS__)

const struct ir_op_info ir_op_table[IR_OPCODE_COUNT] = {
#define IR_OP(name, mnemonic, opcode, since, form, traits, results, regions, roles, attrs) \
    {#mnemonic, "cuda_tile." #mnemonic, opcode, since, traits, results, regions, ROLES roles, \
     USES attrs},
#include "ir/ops.def"
#undef IR_OP
};
// clang-format on

const char *const ir_role_names[IR_ROLE_COUNT] = {
#define IR_ROLE(name, noun) [IR_##name] = (noun),
#include "ir/roles.def"
#undef IR_ROLE
};

enum ir_opcode ir_find_opcode(const char *mnemonic) {
    const struct ir_op_info *row = ARRAY_FIND_NAMED(ir_op_table, mnemonic);
    return row ? (enum ir_opcode)(row - ir_op_table) : IR_NO_OP;
}

const struct ir_attr_use *ir_find_attr_use(enum ir_opcode opcode, enum ir_attr attr) {
    for (const struct ir_attr_use *use = ir_op_table[opcode].attrs; use->attr; use++) {
        if (use->attr == attr) {
            return use;
        }
    }
    return NULL;
}

bool ir_takes_role(enum ir_opcode opcode, enum ir_role role) {
    const enum ir_role *each = ir_op_table[opcode].roles;
    while (*each && *each != role) {
        each++;
    }
    return *each;
}

struct ir_segments ir_implied_segments(enum ir_opcode opcode, int operand_count) {
    const enum ir_role *roles = ir_op_table[opcode].roles;
    struct ir_segments segments = {0};
    for (; roles[segments.count]; segments.count++) {
        segments.sizes[segments.count] =
            roles[segments.count + 1] ? 1 : operand_count - segments.count;
    }
    return segments;
}

struct ir_segments ir_segments(MlirOperation op) {
    struct ir_segments segments = ir_implied_segments(ir_opcode(op), ir_operand_count(op));
    MlirAttribute listed = ir_named(op, IR_SEGMENTS_NAME);
    for (int i = 0; listed.ptr && i < segments.count; i++) {
        segments.sizes[i] = mlirDenseI32ArrayGetElement(listed, i);
    }
    return segments;
}

struct ir_span ir_operands(MlirOperation op, enum ir_role role) {
    struct ir_segments segments = ir_segments(op);
    const enum ir_role *roles = ir_op_table[ir_opcode(op)].roles;
    for (int i = 0, first = 0; roles[i]; first += segments.sizes[i++]) {
        if (roles[i] == role) {
            return (struct ir_span){first, segments.sizes[i]};
        }
    }
    return (struct ir_span){0, 0};
}

MlirValue ir_operand(MlirOperation op, enum ir_role role) {
    struct ir_span span = ir_operands(op, role);
    return span.count ? ir_operand_at(op, span.first) : (MlirValue){NULL};
}

enum ir_role ir_role_at(MlirOperation op, int position) {
    struct ir_segments segments = ir_segments(op);
    int i = 0;
    while (i < segments.count && position >= segments.sizes[i]) {
        position -= segments.sizes[i++];
    }
    return ir_op_table[ir_opcode(op)].roles[i];
}
