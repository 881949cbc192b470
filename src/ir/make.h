// Shorthands that build one common op, or a few, and return the result.
#pragma once

#include "ir/builder.h"

// An op with one result of that type, and one operand for each of its first roles.
MlirValue ir_make(const struct ir_builder *builder, enum ir_opcode opcode,
                  const struct ir_type *type, int count, const MlirValue *operands);

// Sets an attribute on the op that gives `value`, and returns `value`.
MlirValue ir_with(MlirValue value, enum ir_attr attr, int64_t number);

// The result has the type of the first operand. Signedness, where the op has it, is signed.
MlirValue ir_make_unary(const struct ir_builder *builder, enum ir_opcode opcode, MlirValue source);
MlirValue ir_make_binary(const struct ir_builder *builder, enum ir_opcode opcode, MlirValue lhs,
                         MlirValue rhs);
// A signed `cmpi` or an ordered `cmpf`.
MlirValue ir_make_compare(const struct ir_builder *builder, enum ir_predicate predicate,
                          MlirValue lhs, MlirValue rhs);
MlirValue ir_make_select(const struct ir_builder *builder, MlirValue condition, MlirValue if_true,
                         MlirValue if_false);
// Converts the value with whichever op fits, reading integers as signed; no op if none is needed.
MlirValue ir_make_convert(const struct ir_builder *builder, MlirValue source, enum format format);
MlirValue ir_make_bitcast(const struct ir_builder *builder, MlirValue source, enum format format);

// The same value in every lane. `ir_make_number` rounds it to the type.
MlirValue ir_make_bits(const struct ir_builder *builder, const struct ir_type *type, uint64_t bits);
MlirValue ir_make_number(const struct ir_builder *builder, const struct ir_type *type,
                         double number);

// Each builds nothing where the shape is already right.
MlirValue ir_make_reshape(const struct ir_builder *builder, MlirValue source, int rank,
                          const int64_t *shape);
// A value of one lane, copied into the shape of `like`.
MlirValue ir_make_splat(const struct ir_builder *builder, MlirValue source,
                        const struct ir_type *like);
// A tile of integers whose lanes hold their own index along `axis`.
MlirValue ir_make_lane_index(const struct ir_builder *builder, const struct ir_type *type,
                             int axis);
// The bitwise or of a tile of integers along `axis`, which the result lacks.
MlirValue ir_make_or_along(const struct ir_builder *builder, MlirValue tile, int axis);

// `break`, `continue`, `return` or `yield`.
MlirOperation ir_make_terminator(const struct ir_builder *builder, enum ir_opcode opcode, int count,
                                 const MlirValue *values);
