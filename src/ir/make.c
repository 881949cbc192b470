#include "ir/make.h"

#include "numeric/codec.h"

MlirValue ir_make(const struct ir_builder *builder, enum ir_opcode opcode,
                  const struct ir_type *type, int count, const MlirValue *operands) {
    struct ir_draft draft = {.opcode = opcode};
    for (int i = 0; i < count; i++) {
        ir_draft_add(&draft, ir_op_table[opcode].roles[i], operands[i]);
    }
    ir_draft_result(&draft, type);
    draft.attrs[IR_ATTR_SIGNEDNESS] = ir_number_attr(builder->context, IR_SIGNED);
    return ir_result(ir_build(builder, &draft), 0);
}

MlirValue ir_with(MlirValue value, enum ir_attr attr, int64_t number) {
    ir_set_number(ir_definer(value), attr, number);
    return value;
}

MlirValue ir_make_unary(const struct ir_builder *builder, enum ir_opcode opcode, MlirValue source) {
    return ir_make(builder, opcode, ir_type_of(source), 1, &source);
}

MlirValue ir_make_binary(const struct ir_builder *builder, enum ir_opcode opcode, MlirValue lhs,
                         MlirValue rhs) {
    return ir_make(builder, opcode, ir_type_of(lhs), 2, (MlirValue[]){lhs, rhs});
}

MlirValue ir_make_compare(const struct ir_builder *builder, enum ir_predicate predicate,
                          MlirValue lhs, MlirValue rhs) {
    const struct ir_type *type = ir_type_of(lhs);
    MlirValue result = ir_make(builder, ir_type_is_float(type) ? IR_CMPF : IR_CMPI,
                               ir_type_as(type, FORMAT_I1), 2, (MlirValue[]){lhs, rhs});
    return ir_with(result, IR_ATTR_PREDICATE, predicate);
}

MlirValue ir_make_select(const struct ir_builder *builder, MlirValue condition, MlirValue if_true,
                         MlirValue if_false) {
    return ir_make(builder, IR_SELECT, ir_type_of(if_true), 3,
                   (MlirValue[]){condition, if_true, if_false});
}

static enum ir_opcode conversion(enum format from, enum format to) {
    if (format_is_float(from)) {
        return format_is_float(to) ? IR_FTOF : IR_FTOI;
    }
    if (format_is_float(to)) {
        return IR_ITOF;
    }
    return format_bits(to) > format_bits(from) ? IR_EXTI : IR_TRUNCI;
}

MlirValue ir_make_convert(const struct ir_builder *builder, MlirValue source, enum format format) {
    const struct ir_type *type = ir_type_of(source);
    if (type->format == format) {
        return source;
    }
    return ir_make(builder, conversion(type->format, format), ir_type_as(type, format), 1, &source);
}

MlirValue ir_make_bitcast(const struct ir_builder *builder, MlirValue source, enum format format) {
    return ir_make(builder, IR_BITCAST, ir_type_as(ir_type_of(source), format), 1, &source);
}

MlirValue ir_make_bits(const struct ir_builder *builder, const struct ir_type *type,
                       uint64_t bits) {
    bits &= format_mask(type->format);
    struct ir_draft draft = {.opcode = IR_CONSTANT};
    ir_draft_result(&draft, type);
    draft.attrs[IR_ATTR_VALUE] =
        ir_dense_attr(builder->context, (struct ir_dense){type->format, 1, &bits});
    return ir_result(ir_build(builder, &draft), 0);
}

MlirValue ir_make_number(const struct ir_builder *builder, const struct ir_type *type,
                         double number) {
    return ir_make_bits(builder, type,
                        format_is_float(type->format)
                            ? codec_encode(type->format, number, ROUND_NEAREST_EVEN)
                            : (uint64_t)(int64_t)number);
}

static MlirValue make_shaped(const struct ir_builder *builder, enum ir_opcode opcode,
                             MlirValue source, int rank, const int64_t *shape) {
    const struct ir_type *type = ir_type_shaped(ir_type_of(source), rank, shape);
    return type == ir_type_of(source) ? source : ir_make(builder, opcode, type, 1, &source);
}

MlirValue ir_make_reshape(const struct ir_builder *builder, MlirValue source, int rank,
                          const int64_t *shape) {
    return make_shaped(builder, IR_RESHAPE, source, rank, shape);
}

// Lays `source` along one axis of `like`, and copies it along the others.
static MlirValue spread(const struct ir_builder *builder, MlirValue source,
                        const struct ir_type *like, int axis) {
    int64_t thin[IR_MAX_RANK];
    for (int i = 0; i < like->rank; i++) {
        thin[i] = i == axis ? like->shape[i] : 1;
    }
    MlirValue shaped = ir_make_reshape(builder, source, like->rank, thin);
    return make_shaped(builder, IR_BROADCAST, shaped, like->rank, like->shape);
}

MlirValue ir_make_splat(const struct ir_builder *builder, MlirValue source,
                        const struct ir_type *like) {
    return spread(builder, source, like, -1);
}

MlirValue ir_make_lane_index(const struct ir_builder *builder, const struct ir_type *type,
                             int axis) {
    const struct ir_type *line = ir_type_shaped(type, 1, &type->shape[axis]);
    return spread(builder, ir_make(builder, IR_IOTA, line, 0, NULL), type, axis);
}

MlirValue ir_make_or_along(const struct ir_builder *builder, MlirValue tile, int axis) {
    const struct ir_type *type = ir_type_of(tile);
    int64_t shape[IR_MAX_RANK];
    for (int i = 0; i < type->rank - 1; i++) {
        shape[i] = type->shape[i + (i >= axis)];
    }
    struct ir_draft draft = {.opcode = IR_REDUCE};
    ir_draft_add(&draft, IR_VALUES, tile);
    ir_draft_result(&draft, ir_type_shaped(type, type->rank - 1, shape));
    draft.attrs[IR_ATTR_DIM] = ir_number_attr(builder->context, axis);
    draft.attrs[IR_ATTR_IDENTITIES] = ir_array_attr(builder->context, 1, &(int64_t){0});
    MlirOperation reduction = ir_build(builder, &draft);

    struct ir_builder inside = ir_at_end(ir_body(reduction, 0));
    const struct ir_type *scalar = ir_type_scalar(builder->context, type->format);
    MlirValue lane = ir_add_argument(inside.block, scalar);
    MlirValue others = ir_add_argument(inside.block, scalar);
    MlirValue either = ir_make_binary(&inside, IR_ORI, lane, others);
    ir_make_terminator(&inside, IR_YIELD, 1, &either);
    return ir_result(reduction, 0);
}

MlirOperation ir_make_terminator(const struct ir_builder *builder, enum ir_opcode opcode, int count,
                                 const MlirValue *values) {
    struct ir_draft draft = {.opcode = opcode};
    for (int i = 0; i < count; i++) {
        ir_draft_add(&draft, IR_VALUES, values[i]);
    }
    return ir_build(builder, &draft);
}
