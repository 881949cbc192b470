#include "engine/findings/indices.h"

#include "mutate/view.h"
#include "numeric/codec.h"

#include <math.h>

enum {
    MOST_STEPS = 256, // values are not remembered, and may be shared
};

static const struct index_range unknown = {NAN, NAN};

struct evaluation {
    const struct plan_step *launch;
    int steps;
};

static struct index_range evaluate(struct evaluation *evaluation, MlirValue value);

static struct index_range point(double value) {
    return (struct index_range){value, value};
}

static struct index_range of_argument(struct evaluation *evaluation, MlirValue value) {
    MlirOperation owner = ir_argument_owner(value);
    if (ir_is(owner, IR_ENTRY)) {
        enum format format = ir_type_of(value)->format;
        uint64_t bits =
            evaluation->launch->arguments[ir_value_index(value)].bits & format_mask(format);
        return point(format_is_float(format) ? codec_decode(format, bits)
                                             : (double)format_signed(format, bits));
    }
    if (!ir_is(owner, IR_FOR) || ir_value_index(value) != 0) {
        return unknown;
    }
    struct index_range lower = evaluate(evaluation, ir_operand(owner, IR_LOWER));
    struct index_range upper = evaluate(evaluation, ir_operand(owner, IR_UPPER));
    struct index_range step = evaluate(evaluation, ir_operand(owner, IR_STEP));
    double stride = lower.low == lower.high && step.low == step.high && step.low > 0 ? step.low : 1;
    double last = lower.low + floor((upper.high - 1 - lower.low) / stride) * stride;
    return isnan(last) ? unknown : (struct index_range){lower.low, fmax(lower.low, last)};
}

static struct index_range of_shape_query(struct evaluation *evaluation, MlirOperation op,
                                         int axis) {
    const struct ir_type *type = ir_type_of(ir_operand_at(op, 0));
    struct tensor tensor = view_tensor(ir_operand_at(op, 0));
    bool counts_tiles = ir_is(op, IR_GET_INDEX_SPACE_SHAPE);
    if (!tensor.op.ptr || (counts_tiles && type->kind != IR_TYPE_PARTITION_VIEW)) {
        return unknown;
    }
    struct extent extent = tensor.sizes[counts_tiles ? type->dim_map[axis] : axis];
    struct index_range size =
        extent.value.ptr ? evaluate(evaluation, extent.value) : point((double)extent.fixed);
    double tile = counts_tiles ? (double)type->shape[axis] : 1;
    return (struct index_range){ceil(size.low / tile), ceil(size.high / tile)};
}

static struct index_range of_binary(MlirOperation op, struct index_range a, struct index_range b) {
    bool is_natural = a.low >= 0 && b.low >= 0;
    if (isnan(a.low) || isnan(b.low)) {
        return unknown;
    }
    switch (ir_opcode(op)) {
    case IR_ADDI:
        return (struct index_range){a.low + b.low, a.high + b.high};
    case IR_SUBI:
        return (struct index_range){a.low - b.high, a.high - b.low};
    case IR_MINI:
        return (struct index_range){fmin(a.low, b.low), fmin(a.high, b.high)};
    case IR_MAXI:
        return (struct index_range){fmax(a.low, b.low), fmax(a.high, b.high)};
    case IR_MULI:
        return is_natural ? (struct index_range){a.low * b.low, a.high * b.high} : unknown;
    case IR_DIVI: {
        double (*rounded)(double) =
            ir_number(op, IR_ATTR_ROUNDING) == ROUND_POSITIVE_INF ? ceil : floor;
        return is_natural && b.low > 0
                   ? (struct index_range){rounded(a.low / b.high), rounded(a.high / b.low)}
                   : unknown;
    }
    case IR_REMI:
        return !is_natural || b.low == 0 ? unknown
               : a.low == a.high && b.low == b.high
                   ? point(fmod(a.low, b.low))
                   : (struct index_range){0, fmin(a.high, b.high - 1)};
    default:
        return unknown;
    }
}

static struct index_range evaluate(struct evaluation *evaluation, MlirValue value) {
    value = match_index_source(value);
    MlirOperation op = ir_definer(value);
    if (evaluation->steps++ > MOST_STEPS || !ir_type_is_number(ir_type_of(value))) {
        return unknown;
    }
    if (!op.ptr) {
        return of_argument(evaluation, value);
    }
    switch (ir_opcode(op)) {
    case IR_CONSTANT:
        return point(match_number(value));
    case IR_IOTA:
        return (struct index_range){0, (double)ir_type_of(value)->lanes - 1};
    case IR_GET_TILE_BLOCK_ID:
        return (struct index_range){0, evaluation->launch->grid[ir_value_index(value)] - 1.0};
    case IR_GET_NUM_TILE_BLOCKS:
        return point(evaluation->launch->grid[ir_value_index(value)]);
    case IR_GET_TENSOR_SHAPE:
    case IR_GET_INDEX_SPACE_SHAPE:
        return of_shape_query(evaluation, op, ir_value_index(value));
    case IR_SELECT:
        op = match_floored_remainder(op);
        return op.ptr ? evaluate(evaluation, ir_result(op, 0)) : unknown;
    default:
        if (ir_operand_count(op) != 2 || !ir_has_trait(op, IR_TRAIT_LANEWISE)) {
            return unknown;
        }
        struct index_range left = evaluate(evaluation, ir_operand_at(op, 0));
        return of_binary(op, left, evaluate(evaluation, ir_operand_at(op, 1)));
    }
}

struct index_range indices_range(const struct plan_step *launch, MlirValue value) {
    return evaluate(&(struct evaluation){launch, 0}, value);
}

double indices_number(const struct plan_step *launch, MlirValue value) {
    struct index_range range = indices_range(launch, value);
    return range.low == range.high ? range.low : NAN;
}

double indices_trips(const struct plan_step *launch, MlirOperation loop) {
    double length = indices_range(launch, ir_operand(loop, IR_UPPER)).high -
                    indices_range(launch, ir_operand(loop, IR_LOWER)).low;
    double step = indices_range(launch, ir_operand(loop, IR_STEP)).low;
    return step > 0 ? ceil(length / step) : NAN;
}
