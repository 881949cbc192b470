// `reduce` and `scan`. Both apply their combiner to whole arrays of pairs. A combiner made only of
// lanewise ops runs once for all the pairs, as if its scalars were tiles; any other runs for each.
// The identity is left out, as a GPU does at most shapes, so a lone lane is passed on as it is.
#include "exec/cpu/copy.h"
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/work.h"
#include "ir/walk.h"

// For each operand of the op there is one slot of each of these kinds.
enum part {
    // The arrays of pairs, and of what they combine to:
    PART_EARLIER,
    PART_LATER,
    PART_COMBINED,
    // The body's arguments, and what it yields. In a lanewise combiner these are the same three.
    PART_FIRST_ARGUMENT,
    PART_SECOND_ARGUMENT,
    PART_YIELDED,
    PART_COUNT,
};

// The operands are taken as tiles of outer by length by inner lanes.
struct fold {
    size_t outer;
    size_t length;
    size_t inner;
    int count;
    bool is_lanewise;
    const struct slot *parts;
};

static uint8_t *part_of(const struct block *block, const struct fold *fold, enum part part,
                        int operand) {
    return block->frame + fold->parts[part * fold->count + operand].offset;
}

static size_t lane_size(const struct instruction *instruction, int operand) {
    return program_lane_size(instruction->operands[operand].type);
}

static void combine_one(struct block *block, const struct instruction *instruction, size_t pair) {
    const struct fold *fold = instruction->detail;
    for (int i = 0; i < fold->count; i++) {
        size_t size = lane_size(instruction, i);
        memcpy(part_of(block, fold, PART_FIRST_ARGUMENT, i),
               part_of(block, fold, PART_EARLIER, i) + pair * size, size);
        memcpy(part_of(block, fold, PART_SECOND_ARGUMENT, i),
               part_of(block, fold, PART_LATER, i) + pair * size, size);
    }
    block_run(block, instruction + 1);
    work_heed_stop(block, instruction);
    for (int i = 0; i < fold->count; i++) {
        size_t size = lane_size(instruction, i);
        memcpy(part_of(block, fold, PART_COMBINED, i) + pair * size,
               part_of(block, fold, PART_YIELDED, i), size);
    }
}

static void combine(struct block *block, const struct instruction *instruction, size_t pairs) {
    const struct fold *fold = instruction->detail;
    block->open_combiners++;
    if (fold->is_lanewise) {
        block->width = pairs;
        block_run(block, instruction + 1);
        block->width = 1;
        work_heed_stop(block, instruction);
    } else {
        for (size_t pair = 0; pair < pairs && !machine_has_halted(block->machine); pair++) {
            combine_one(block, instruction, pair);
        }
    }
    block->open_combiners--;
    block->next = machine_has_halted(block->machine) ? NULL : instruction->target;
}

// What is left of the axis: the operand, until some of its lanes have been combined.
static const uint8_t *remainder_of(struct block *block, const struct instruction *instruction,
                                   int operand, size_t length) {
    const struct fold *fold = instruction->detail;
    return length == fold->length ? block_operand(block, instruction, operand)
                                  : part_of(block, fold, PART_COMBINED, operand);
}

// The two halves of the axis are combined until one lane is left.
static void run_reduce(struct block *block, const struct instruction *instruction) {
    const struct fold *fold = instruction->detail;
    block->next = instruction->target;
    for (size_t length = fold->length; length > 1; length /= 2) {
        for (int i = 0; i < fold->count; i++) {
            const uint8_t *left = remainder_of(block, instruction, i, length);
            size_t row = length * fold->inner * lane_size(instruction, i);
            size_t half = row / 2;
            copy_rows(part_of(block, fold, PART_EARLIER, i), half, left, row, half, fold->outer);
            copy_rows(part_of(block, fold, PART_LATER, i), half, left + half, row, half,
                      fold->outer);
        }
        combine(block, instruction, length / 2 * fold->outer * fold->inner);
    }
    for (int i = 0; i < fold->count; i++) {
        memcpy(block_result(block, instruction, i), remainder_of(block, instruction, i, 1),
               instruction->results[i].size);
    }
}

static void run_scan(struct block *block, const struct instruction *instruction) {
    const struct fold *fold = instruction->detail;
    block->next = instruction->target;
    for (size_t step = 0; step < fold->length && !machine_has_halted(block->machine); step++) {
        size_t place = instruction->attrs[IR_ATTR_REVERSE] ? fold->length - 1 - step : step;
        for (int i = 0; i < fold->count; i++) {
            size_t size = fold->inner * lane_size(instruction, i);
            const uint8_t *lanes = block_operand(block, instruction, i);
            copy_rows(part_of(block, fold, PART_LATER, i), size, lanes + place * size,
                      fold->length * size, size, fold->outer);
        }
        if (step > 0) {
            combine(block, instruction, fold->outer * fold->inner);
        }
        for (int i = 0; i < fold->count; i++) {
            size_t size = fold->inner * lane_size(instruction, i);
            const uint8_t *prefix = part_of(block, fold, step > 0 ? PART_COMBINED : PART_LATER, i);
            uint8_t *lanes = block_result(block, instruction, i);
            copy_rows(lanes + place * size, fold->length * size, prefix, size, size, fold->outer);
            memcpy(part_of(block, fold, PART_EARLIER, i), prefix, fold->outer * size);
        }
    }
}

static bool is_lanewise(MlirOperation owner) {
    IR_EACH_OP (op, ir_body(owner, 0)) {
        bool is_scalar = ir_result_count(op) == 1 && ir_type_of(ir_result(op, 0))->lanes == 1;
        bool fits =
            ir_has_trait(op, IR_TRAIT_LANEWISE) || ir_is(op, IR_CONSTANT) || ir_is(op, IR_RESHAPE);
        if (!(fits && is_scalar) && !ir_is(op, IR_YIELD)) {
            return false;
        }
        for (int i = 0; i < ir_operand_count(op); i++) {
            MlirValue value = ir_operand_at(op, i);
            MlirOperation definer = ir_definer(value);
            if ((definer.ptr ? ir_parent(definer) : ir_argument_owner(value)).ptr != owner.ptr) {
                return false;
            }
        }
    }
    return true;
}

static struct fold *describe_fold(struct lowering *lowering, MlirOperation op) {
    const struct ir_type *type = ir_type_of(ir_operand_at(op, 0));
    int axis = (int)ir_number(op, IR_ATTR_DIM);
    struct fold *fold = LOWERING_DETAIL(lowering, struct fold);
    *fold = (struct fold){.length = (size_t)type->shape[axis],
                          .inner = program_lane_step(type, axis),
                          .count = ir_operand_count(op)};
    fold->outer = (size_t)type->lanes / fold->length / fold->inner;
    fold->is_lanewise = is_lanewise(op);
    return fold;
}

// Leaves the lowering at the width of the body's values.
static struct slot *make_parts(struct lowering *lowering, MlirOperation op,
                               const struct fold *fold) {
    size_t pairs = fold->outer * fold->inner * (ir_is(op, IR_SCAN) ? 1 : (fold->length + 1) / 2);
    lowering->width = pairs < CPU_MAX_FRAME_BYTES ? (uint32_t)pairs : CPU_MAX_FRAME_BYTES;
    struct slot *parts = ARENA_NEW(&lowering->scratch, struct slot, PART_COUNT * fold->count);
    int arrays = PART_FIRST_ARGUMENT * fold->count;
    for (int i = 0; i < arrays; i++) {
        MlirValue argument = ir_argument(ir_body(op, 0), 2 * (i % fold->count));
        parts[i] = lowering_new(lowering, ir_type_of(argument));
    }
    lowering->width = fold->is_lanewise ? lowering->width : 1;
    for (int i = 0; i < arrays; i++) {
        parts[arrays + i] = fold->is_lanewise ? parts[i] : lowering_new(lowering, parts[i].type);
    }
    for (int i = 0; i < 2 * fold->count; i++) {
        lowering_bind(lowering, ir_argument(ir_body(op, 0), i),
                      parts[arrays + i % 2 * fold->count + i / 2]);
    }
    return parts;
}

static void lower_fold(struct lowering *lowering, MlirOperation op) {
    struct fold *fold = describe_fold(lowering, op);
    struct lowering_repeat repeat = {.end_label = lowering_label(lowering)};
    struct slot *results = lowering_results(lowering, op);
    struct slot *parts = make_parts(lowering, op, fold);
    size_t position = lowering->code.count;
    const struct slot *operands = lowering_visit(lowering, op)->operands;

    lowering->open_combiners++;
    lowering_begin_repeat(lowering, &repeat, op, &lowering->on_yield,
                          parts + PART_YIELDED * fold->count);
    lowering->open_combiners--;
    int part_count = PART_COUNT * fold->count;
    fold->parts = lowering_step(lowering, op, block_jump, part_count, parts, 0, NULL)->operands;
    // The op reads its operands and writes its results between runs of the body. This idle
    // instruction keeps them alive to its end, so that no value of the body shares their places.
    struct instruction *end =
        lowering_step(lowering, op, block_idle, fold->count, operands, fold->count, results);
    lowering_end_repeat(lowering);
    lowering->width = 1;

    struct instruction *head = &lowering->code.items[position];
    head->run = ir_is(op, IR_SCAN) ? run_scan : run_reduce;
    head->results = end->results;
    head->result_count = end->result_count;
    head->detail = fold;
    head->taint = TAINT_FOLDS;
    head->label = repeat.end_label;
    head->work = (uint64_t)operands->type->lanes * (lowering->code.count - position);
    head->attrs[IR_ATTR_DIM] = (uint16_t)ir_number(op, IR_ATTR_DIM);
    head->attrs[IR_ATTR_REVERSE] = ir_is(op, IR_SCAN) && ir_number(op, IR_ATTR_REVERSE);
}

const struct semantics cpu_reduce = {.lower = lower_fold};
const struct semantics cpu_scan = {.lower = lower_fold};
