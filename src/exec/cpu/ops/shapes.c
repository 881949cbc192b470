// Ops that move lanes and change none.
#include "exec/cpu/copy.h"
#include "exec/cpu/ops/semantics.h"

#include <inttypes.h>

// The bytes between neighbours along an axis.
static size_t byte_step(const struct ir_type *type, int64_t axis) {
    return program_lane_step(type, axis) * program_lane_size(type);
}

static void run_copy(struct block *block, const struct instruction *instruction) {
    copy_run(instruction->detail, block_result(block, instruction, 0),
             block_operand(block, instruction, 0));
}

static void prepare_rearrangement(struct lowering *lowering, struct instruction *instruction) {
    const struct ir_type *source = instruction->operands->type;
    const struct ir_type *result = instruction->results->type;
    struct copy_plan *plan = LOWERING_DETAIL(lowering, struct copy_plan);
    plan->size = program_lane_size(result);
    for (int axis = result->rank - 1; axis >= 0; axis--) {
        int64_t from = instruction->opcode == IR_PERMUTE
                           ? ir_array_at(lowering->op, IR_ATTR_PERMUTATION, axis)
                           : axis;
        copy_add_axis(plan,
                      (struct copy_axis){(size_t)result->shape[axis], byte_step(result, axis),
                                         source->shape[from] == 1 ? 0 : byte_step(source, from)});
    }
    instruction->detail = plan;
}

static void run_cat(struct block *block, const struct instruction *instruction) {
    int axis = instruction->attrs[IR_ATTR_DIM];
    size_t rows = instruction->lanes / program_lane_step(instruction->results->type, axis - 1);
    uint8_t *to = block_result(block, instruction, 0);
    for (int i = 0; i < 2; i++) {
        size_t size = instruction->operands[i].size / rows;
        copy_rows(to, instruction->results->size / rows, block_operand(block, instruction, i), size,
                  size, rows);
        to += size;
    }
}

struct slicing {
    struct copy_plan plan;
    const struct ir_type *whole;
    const struct ir_type *part;
};

// Where the slice starts in the whole. An index past the end wraps, once it has been reported.
static size_t slice_offset(struct block *block, const struct instruction *instruction) {
    const struct slicing *slicing = instruction->detail;
    int rank = slicing->whole->rank;
    size_t offset = 0;
    for (int axis = 0; axis < rank; axis++) {
        uint64_t index = block_scalar(block, instruction, instruction->operand_count - rank + axis);
        uint64_t count = (uint64_t)(slicing->whole->shape[axis] / slicing->part->shape[axis]);
        if (index >= count) {
            block_report(block, instruction, HAZARD_UNDEFINED,
                         "%s of slice %" PRIu64 " on axis %d, which has %" PRIu64,
                         block_op_name(block, instruction), index, axis, count);
        }
        offset +=
            index % count * (size_t)slicing->part->shape[axis] * byte_step(slicing->whole, axis);
    }
    return offset;
}

static void run_extract(struct block *block, const struct instruction *instruction) {
    const struct slicing *slicing = instruction->detail;
    const uint8_t *whole = block_operand(block, instruction, 0);
    copy_run(&slicing->plan, block_result(block, instruction, 0),
             whole + slice_offset(block, instruction));
}

static void run_insert(struct block *block, const struct instruction *instruction) {
    const struct slicing *slicing = instruction->detail;
    uint8_t *whole = block_result(block, instruction, 0);
    memcpy(whole, block_operand(block, instruction, 1), instruction->results->size);
    copy_run(&slicing->plan, whole + slice_offset(block, instruction),
             block_operand(block, instruction, 0));
}

static void prepare_slicing(struct lowering *lowering, struct instruction *instruction) {
    const struct ir_type *source = instruction->operands->type;
    const struct ir_type *result = instruction->results->type;
    struct slicing *slicing = LOWERING_DETAIL(lowering, struct slicing);
    slicing->whole = instruction->opcode == IR_EXTRACT ? source : result;
    slicing->part = instruction->opcode == IR_EXTRACT ? result : source;
    slicing->plan.size = program_lane_size(result);
    for (int axis = result->rank - 1; axis >= 0; axis--) {
        copy_add_axis(&slicing->plan,
                      (struct copy_axis){(size_t)slicing->part->shape[axis],
                                         byte_step(result, axis), byte_step(source, axis)});
    }
    instruction->detail = slicing;
    instruction->may_report = true;
}

// Lanes narrower than a byte fill it from the low end.
static void run_pack(struct block *block, const struct instruction *instruction) {
    size_t bits = (size_t)format_bits(instruction->operands->type->format);
    const uint8_t *lanes = block_operand(block, instruction, 0);
    uint8_t *bytes = block_result(block, instruction, 0);
    if (bits >= 8) {
        memcpy(bytes, lanes, instruction->results->size);
        return;
    }
    memset(bytes, 0, instruction->results->size);
    for (size_t lane = 0; lane < instruction->operands->size; lane++) {
        bytes[lane * bits / 8] |= (uint8_t)(lanes[lane] << lane * bits % 8);
    }
}

static void run_unpack(struct block *block, const struct instruction *instruction) {
    size_t bits = (size_t)format_bits(instruction->results->type->format);
    const uint8_t *bytes = block_operand(block, instruction, 0);
    uint8_t *lanes = block_result(block, instruction, 0);
    if (bits >= 8) {
        memcpy(lanes, bytes, instruction->results->size);
        return;
    }
    for (size_t lane = 0; lane < instruction->lanes; lane++) {
        lanes[lane] = bytes[lane * bits / 8] >> lane * bits % 8 & ((1U << bits) - 1);
    }
}

MIXED_LOOP(select_8, uint8_t, uint8_t, uint8_t, 1, uint8_t, x ? y : z)
MIXED_LOOP(select_16, uint8_t, uint16_t, uint16_t, 1, uint16_t, x ? y : z)
MIXED_LOOP(select_32, uint8_t, uint32_t, uint32_t, 1, uint32_t, x ? y : z)
MIXED_LOOP(select_64, uint8_t, uint64_t, uint64_t, 1, uint64_t, x ? y : z)

static void prepare_select(struct lowering *lowering, struct instruction *instruction) {
    (void)lowering;
    static lane_loop *const loops[] = {select_8, select_16, select_32, select_64};
    instruction->loop = loops[lane_size_log2(program_lane_size(instruction->results->type))];
}

const struct semantics cpu_reshape = {.lower = lowering_alias};
const struct semantics cpu_broadcast = {
    .run = run_copy, .taint = TAINT_MOVES, .prepare = prepare_rearrangement};
const struct semantics cpu_permute = {
    .run = run_copy, .taint = TAINT_MOVES, .prepare = prepare_rearrangement};
const struct semantics cpu_cat = {.run = run_cat, .taint = TAINT_MOVES};
const struct semantics cpu_extract = {
    .run = run_extract, .taint = TAINT_MOVES, .prepare = prepare_slicing};
const struct semantics cpu_insert = {
    .run = run_insert, .taint = TAINT_MOVES, .prepare = prepare_slicing};
const struct semantics cpu_pack = {.run = run_pack, .taint = TAINT_NONE};
const struct semantics cpu_unpack = {.run = run_unpack, .taint = TAINT_NONE};
const struct semantics cpu_select = {.run = block_run_lanes, .prepare = prepare_select};
