// Private to the verifier: the op under test, and the checks that its rules are written in. Each
// returns false with the error set, so a rule is a chain of them.
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "ir/module.h"

// An op whose operands are in scope, and whose operands, results and attributes are as many as the
// op table says. Every type has been verified.
struct subject {
    const struct ir_module *module;
    const struct map *symbols; // from a name's attribute to its entry or global
    struct error *error;
    MlirOperation op;
    enum ir_opcode opcode;
    const struct ir_type *result;                 // the first, or NULL
    const struct ir_type *operand[IR_ROLE_COUNT]; // the first of each role, or NULL
};

typedef bool verify_rule(const struct subject *subject);

// One rule for each form of ops.def. Three forms differ only in their syntax.
#define verify_fence verify_token
#define verify_dependency verify_token
#define IR_OP(name, mnemonic, opcode, since, form, ...) verify_rule verify_##form;
#include "ir/ops.def"
#undef IR_OP

// A set of element types: a bit for each format, and one for pointers.
#define ELEMENT(format) (1u << FORMAT_##format)
enum {
    POINTERS = 1u << FORMAT_COUNT,
    INTEGERS = ELEMENT(I1) | ELEMENT(I8) | ELEMENT(I16) | ELEMENT(I32) | ELEMENT(I64),
    BASIC_FLOATS = ELEMENT(F16) | ELEMENT(BF16) | ELEMENT(F32) | ELEMENT(F64),
    FLOATS = POINTERS - (ELEMENT(I64) << 1),
    NUMBERS = INTEGERS | FLOATS,
    ANY_ELEMENT = NUMBERS | ELEMENT(I4) | POINTERS,
};

// Gives the error the place of the op.
bool verify_locate(const struct ir_module *module, MlirOperation op, struct error *error);
bool verify_fail(const struct subject *subject, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// `what` names the operand or result that has `type`. A NULL type passes: that operand is absent.
bool verify_tile(const struct subject *subject, const char *what, const struct ir_type *type,
                 unsigned elements);
bool verify_scalar(const struct subject *subject, const char *what, const struct ir_type *type,
                   unsigned elements);
bool verify_same(const struct subject *subject, const char *what, const struct ir_type *type,
                 const struct ir_type *wanted);
bool verify_is_token(const struct subject *subject, const char *what, const struct ir_type *type);
// Unless it `is_right`, says that the type must be a `wanted`. This one needs a type.
bool verify_kind(const struct subject *subject, const char *what, const struct ir_type *type,
                 bool is_right, const char *wanted);
// A tile of those elements, in the shape of `like`.
bool verify_shaped(const struct subject *subject, const char *what, const struct ir_type *type,
                   unsigned elements, const struct ir_type *like);
// The enum must be one of those with a bit in `choices`.
bool verify_choice(const struct subject *subject, enum ir_attr attr, unsigned choices);
bool verify_count(const struct subject *subject, const char *what, int count, int wanted);

// An entry or global must have its name to itself.
bool verify_symbol(const struct subject *subject);
// The rules that a type must keep wherever it stands.
bool verify_type(const struct subject *subject, const struct ir_type *type);

static inline bool verify_is_power_of_two(int64_t number) {
    return number > 0 && (number & (number - 1)) == 0;
}

static inline const struct ir_type *verify_operand_type(const struct subject *subject, int index) {
    return ir_type_of(ir_operand_at(subject->op, index));
}

static inline const struct ir_type *verify_result_type(const struct subject *subject, int index) {
    return ir_type_of(ir_result(subject->op, index));
}
