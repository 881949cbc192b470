// Ops that take no operands.
#include "base/heap.h"
#include "exec/cpu/copy.h"
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/races.h"
#include "exec/memory/poison.h"

static void run_splat(struct block *block, const struct instruction *instruction) {
    size_t size = program_lane_size(instruction->results->type);
    copy_fill(block_result(block, instruction, 0), lane_load(instruction->detail, size, 0), size,
              block_lanes(block, instruction));
}

static void run_constant(struct block *block, const struct instruction *instruction) {
    memcpy(block_result(block, instruction, 0), instruction->detail, instruction->results->size);
}

static void prepare_constant(struct lowering *lowering, struct instruction *instruction) {
    struct ir_dense dense = ir_dense(lowering->op);
    instruction->run = dense.count == 1 ? run_splat : run_constant;
    instruction->detail = arena_copy(&lowering->program->arena, dense.elements,
                                     dense.count * format_size(dense.format));
}

static void run_iota(struct block *block, const struct instruction *instruction) {
    void *lanes = block_result(block, instruction, 0);
    size_t size = program_lane_size(instruction->results->type);
    for (size_t lane = 0; lane < instruction->lanes; lane++) {
        lane_store(lanes, size, lane, lane);
    }
}

static void run_grid_query(struct block *block, const struct instruction *instruction) {
    const uint32_t *answer =
        instruction->opcode == IR_GET_TILE_BLOCK_ID ? block->id : block->machine->step->grid;
    for (int axis = 0; axis < 3; axis++) {
        block_give(block, instruction, axis, answer[axis]);
    }
}

static void run_get_global(struct block *block, const struct instruction *instruction) {
    const struct machine *machine = block->machine;
    size_t index = machine->first_global + *(const uint64_t *)instruction->detail;
    block_give(block, instruction, 0, machine->regions.items[index].base);
}

static void prepare_get_global(struct lowering *lowering, struct instruction *instruction) {
    uint64_t *number = LOWERING_DETAIL(lowering, uint64_t);
    map_find(lowering->globals, (uintptr_t)ir_attr(lowering->op, IR_ATTR_NAME).ptr, number);
    instruction->detail = number;
}

struct allocation {
    size_t number;
    size_t offset; // from the end of the frame
    size_t size;
    uint64_t alignment;
};

static void run_alloca(struct block *block, const struct instruction *instruction) {
    const struct allocation *allocation = instruction->detail;
    struct machine *machine = block->machine;
    size_t index = block->first_alloca + allocation->number;
    struct region *region = &machine->regions.items[index];
    region->base = region_base(index, allocation->alignment);
    region->size = allocation->size;
    region->bytes = block->values + machine->entry->frame_size + allocation->offset;
    region->written = memset(heap_resize(region->written, region->size + 1, 1), 0, region->size);
    region->kind = REGION_ALLOCA;
    region->format = instruction->results->type->format;
    region->name = "alloca";
    region->first_event = races_next_event(machine->races);
    poison_fill(region->format, machine->image.count + allocation->number, 0, region->bytes,
                region->size);
    block_give(block, instruction, 0, region->base);
}

static void prepare_alloca(struct lowering *lowering, struct instruction *instruction) {
    uint64_t count = (uint64_t)ir_number(lowering->op, IR_ATTR_ELEMENTS);
    count = count > CPU_MAX_FRAME_BYTES ? CPU_MAX_FRAME_BYTES + 1 : count;
    struct allocation *allocation = LOWERING_DETAIL(lowering, struct allocation);
    *allocation = (struct allocation){
        .number = lowering->entry.alloca_count++,
        .offset = lowering->entry.alloca_bytes,
        .size = count * format_size(instruction->results->type->format),
        .alignment = (uint64_t)ir_number(lowering->op, IR_ATTR_ALIGNMENT),
    };
    lowering->entry.alloca_bytes += (allocation->size + 7) / 8 * 8;
    instruction->detail = allocation;
    instruction->work += count;
}

const struct semantics cpu_constant = {.prepare = prepare_constant};
const struct semantics cpu_iota = {.run = run_iota};
const struct semantics cpu_get_tile_block_id = {.run = run_grid_query};
const struct semantics cpu_get_num_tile_blocks = {.run = run_grid_query};
const struct semantics cpu_get_global = {.run = run_get_global, .prepare = prepare_get_global};
const struct semantics cpu_alloca = {.run = run_alloca, .prepare = prepare_alloca};
