// Lowering turns an entry's nested ops into one flat array of instructions, so that a run never
// touches MLIR. It is one pass in the order of the text. An instruction holds the function that
// runs it (call threading), and regions become jumps to labels. Each value records the first and
// last instruction that uses it, from which frame.c gives it a place. A pure op whose operands are
// the same for every block is hoisted: it runs once for each frame, and not for each block. An op
// that needs no work at run time, such as a `reshape`, still leaves an idle instruction for the
// probes to see; other runs skip those.
#include "exec/cpu/lowering.h"

#include "exec/cpu/copy.h"
#include "exec/cpu/frame.h"
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/work.h"
#include "ir/walk.h"

#include <stdlib.h>

enum {
    // Hoisted values never share a place, so too many of them would crowd the cache.
    MOST_FIXED_BYTES = 1024 * 1024,
    INSTRUCTION_WORK = 32,    // what any instruction costs, in lanes
    LEAST_UNIFORM_LANES = 64, // fewer are computed as fast as they are filled
};

static const struct semantics *const semantics_table[IR_OPCODE_COUNT] = {
#define IR_OP(name, mnemonic, ...) &cpu_##mnemonic,
#include "ir/ops.def"
#undef IR_OP
};

static uint64_t size_of(const struct ir_type *type) {
    switch (type->kind) {
    case IR_TYPE_TILE:
        return (uint64_t)type->lanes * program_lane_size(type);
    case IR_TYPE_TOKEN:
        return sizeof(uint32_t);
    default:
        return (1 + 2 * (uint64_t)type->rank) * sizeof(uint64_t);
    }
}

struct slot lowering_state(struct lowering *lowering, uint64_t size) {
    uint32_t here = (uint32_t)lowering->code.count;
    uint32_t number = (uint32_t)lowering->values.count;
    size = size > CPU_MAX_FRAME_BYTES ? CPU_MAX_FRAME_BYTES + 1 : size;
    LIST_ADD(&lowering->scratch, lowering->values,
             (struct lowered_value){.size = size * lowering->width, .first = here, .last = here});
    return (struct slot){.size = (uint32_t)size, .value = number};
}

struct slot lowering_new(struct lowering *lowering, const struct ir_type *type) {
    struct slot slot = lowering_state(lowering, size_of(type));
    slot.type = type;
    return slot;
}

void lowering_bind(struct lowering *lowering, MlirValue value, struct slot slot) {
    map_put(&lowering->numbers, (uintptr_t)value.ptr, slot.value);
}

struct slot lowering_find(struct lowering *lowering, MlirValue value) {
    uint64_t number = 0;
    map_find(&lowering->numbers, (uintptr_t)value.ptr, &number);
    const struct ir_type *type = ir_type_of(value);
    return (struct slot){.size = (uint32_t)size_of(type), .value = (uint32_t)number, .type = type};
}

struct slot *lowering_results(struct lowering *lowering, MlirOperation op) {
    int count = ir_result_count(op);
    struct slot *results = ARENA_NEW(&lowering->program->arena, struct slot, count);
    for (int i = 0; i < count; i++) {
        results[i] = lowering_new(lowering, ir_type_of(ir_result(op, i)));
        lowering_bind(lowering, ir_result(op, i), results[i]);
    }
    return results;
}

// A value that was born before a loop and is read inside it must live until the loop ends.
static void keep_alive(struct lowering *lowering, int count, const struct slot *slots) {
    for (int i = 0; i < count; i++) {
        struct lowered_value *value = &lowering->values.items[slots[i].value];
        value->last = (uint32_t)lowering->code.count;
        for (const struct lowering_repeat *repeat = lowering->repeat;
             repeat && lowering->labels.items[repeat->start_label] > value->first;
             repeat = repeat->outer) {
            value->held_until = repeat->end_label;
        }
    }
}

static struct instruction *append(struct lowering *lowering, MlirOperation op, int operand_count,
                                  struct slot *operands, int result_count, struct slot *results) {
    keep_alive(lowering, operand_count, operands);
    keep_alive(lowering, result_count, results);
    bool gives_tile = result_count && results->type && results->type->kind == IR_TYPE_TILE;
    uint32_t lanes = gives_tile ? (uint32_t)results->type->lanes : 1;
    LIST_PUSH(lowering->code, (struct instruction){
                                  .run = block_idle,
                                  .lanes = lanes,
                                  .operands = operands,
                                  .results = results,
                                  .operand_count = (uint16_t)operand_count,
                                  .result_count = (uint16_t)result_count,
                                  .work = INSTRUCTION_WORK + (uint64_t)lanes,
                                  .taint = TAINT_NONE,
                                  .opcode = ir_opcode(op),
                                  .location = ir_location_of(op),
                              });
    return &lowering->code.items[lowering->code.count - 1];
}

static struct instruction *append_op(struct lowering *lowering, MlirOperation op, int result_count,
                                     struct slot *results) {
    int count = ir_operand_count(op);
    struct slot *operands = ARENA_NEW(&lowering->program->arena, struct slot, count);
    for (int i = 0; i < count; i++) {
        operands[i] = lowering_find(lowering, ir_operand_at(op, i));
    }
    struct instruction *instruction = append(lowering, op, count, operands, result_count, results);
    instruction->origin = ir_origin(op);
    return instruction;
}

struct instruction *lowering_visit(struct lowering *lowering, MlirOperation op) {
    return append_op(lowering, op, 0, NULL);
}

struct instruction *lowering_step(struct lowering *lowering, MlirOperation op, instruction_run *run,
                                  int operand_count, const struct slot *operands, int result_count,
                                  const struct slot *results) {
    struct arena *arena = &lowering->program->arena;
    struct slot *own_operands = arena_copy(arena, operands, operand_count * sizeof *operands);
    struct slot *own_results = arena_copy(arena, results, result_count * sizeof *results);
    struct instruction *instruction =
        append(lowering, op, operand_count, own_operands, result_count, own_results);
    instruction->run = run;
    return instruction;
}

void lowering_alias(struct lowering *lowering, MlirOperation op) {
    lowering_bind(lowering, ir_result(op, 0), lowering_visit(lowering, op)->operands[0]);
}

static void run_move(struct block *block, const struct instruction *instruction) {
    memcpy(block_result(block, instruction, 0), block_operand(block, instruction, 0),
           instruction->operands->size * block->width);
}

void lowering_move(struct lowering *lowering, MlirOperation op, struct slot to, struct slot from) {
    lowering_step(lowering, op, run_move, 1, &from, 1, &to)->taint = TAINT_MOVES;
}

uint32_t lowering_label(struct lowering *lowering) {
    LIST_ADD(&lowering->scratch, lowering->labels, 0);
    return (uint32_t)lowering->labels.count - 1;
}

void lowering_place(struct lowering *lowering, uint32_t label) {
    lowering->labels.items[label] = (uint32_t)lowering->code.count;
}

void lowering_begin_repeat(struct lowering *lowering, struct lowering_repeat *repeat,
                           MlirOperation op, struct lowering_exit *exit, const struct slot *slots) {
    struct lowering_exit outer = *exit;
    repeat->outer = lowering->repeat;
    repeat->start_label = lowering_label(lowering);
    lowering_place(lowering, repeat->start_label);
    lowering->repeat = repeat;
    *exit = (struct lowering_exit){slots, lowering_label(lowering)};
    lowering_body(lowering, ir_body(op, 0));
    lowering_place(lowering, exit->label);
    *exit = outer;
}

static uint64_t work_since(const struct lowering *lowering, size_t start) {
    uint64_t work = 0;
    for (size_t i = start; i < lowering->code.count && work < CPU_MAX_WORK; i++) {
        const struct instruction *instruction = &lowering->code.items[i];
        bool jumps_back = instruction->label && lowering->labels.items[instruction->label] <= i;
        work += instruction->run == block_idle || jumps_back ? 1 : instruction->work;
    }
    return work;
}

uint64_t lowering_end_repeat(struct lowering *lowering) {
    const struct lowering_repeat *repeat = lowering->repeat;
    lowering_place(lowering, repeat->end_label);
    lowering->repeat = repeat->outer;
    return INSTRUCTION_WORK + work_since(lowering, lowering->labels.items[repeat->start_label]);
}

static void run_uniform(struct block *block, const struct instruction *instruction) {
    const struct instruction *first_lane = instruction->detail;
    first_lane->run(block, first_lane);
    void *lanes = block_result(block, instruction, 0);
    size_t size = program_lane_size(instruction->results->type);
    copy_fill(lanes, lane_load(lanes, size, 0), size, instruction->lanes);
}

// Front ends broadcast scalars before they do index arithmetic on them. A lanewise op on such tiles
// computes one lane, and fills the others with it.
static void exploit_uniformity(struct lowering *lowering, struct instruction *instruction) {
    struct lowered_value *values = lowering->values.items;
    bool is_lanewise = instruction->taint == TAINT_LANES && !instruction->may_report;
    bool is_uniform = !lowering->open_combiners && instruction->result_count == 1 &&
                      (is_lanewise || instruction->opcode == IR_BROADCAST);
    for (int i = 0; is_uniform && i < instruction->operand_count; i++) {
        const struct slot *operand = &instruction->operands[i];
        is_uniform = values[operand->value].is_uniform || operand->type->lanes == 1;
    }
    if (!is_uniform) {
        return;
    }
    values[instruction->results->value].is_uniform = true;
    if (is_lanewise && instruction->lanes >= LEAST_UNIFORM_LANES) {
        struct instruction *first_lane =
            arena_copy(&lowering->program->arena, instruction, sizeof *instruction);
        first_lane->lanes = 1;
        instruction->run = run_uniform;
        instruction->detail = first_lane;
    }
}

// Hoists a pure instruction whose operands are the same for every block, so that it runs once.
static void hoist(struct lowering *lowering, struct instruction *instruction) {
    struct lowered_value *values = lowering->values.items;
    size_t bytes = lowering->fixed_bytes;
    bool is_fixed = !instruction->may_report && !lowering->open_combiners &&
                    instruction->opcode != IR_GET_TILE_BLOCK_ID &&
                    ir_op_table[instruction->opcode].traits & IR_TRAIT_PURE;
    for (int i = 0; i < instruction->operand_count; i++) {
        is_fixed = is_fixed && values[instruction->operands[i].value].is_fixed;
    }
    for (int i = 0; i < instruction->result_count; i++) {
        bytes += instruction->results[i].size;
    }
    if (!is_fixed || bytes > MOST_FIXED_BYTES) {
        return;
    }
    for (int i = 0; i < instruction->result_count; i++) {
        values[instruction->results[i].value].is_fixed = true;
    }
    lowering->fixed_bytes = bytes;
    instruction->hoisted = instruction->run;
    instruction->run = block_idle;
}

static void lower_op(struct lowering *lowering, MlirOperation op) {
    const struct ir_op_info *info = &ir_op_table[ir_opcode(op)];
    const struct semantics *semantics = semantics_table[info - ir_op_table];
    if (semantics->lower) {
        semantics->lower(lowering, op);
        return;
    }
    struct slot *results = lowering_results(lowering, op);
    struct instruction *instruction = append_op(lowering, op, ir_result_count(op), results);
    instruction->run = semantics->run;
    instruction->detail = semantics->detail;
    instruction->taint = info->traits & IR_TRAIT_LANEWISE ? TAINT_LANES : semantics->taint;
    for (const struct ir_attr_use *use = info->attrs; use->attr; use++) {
        if (ir_attr_table[use->attr].kind <= IR_KIND_AXES) {
            instruction->attrs[use->attr] = (uint16_t)ir_number(op, use->attr);
        }
    }
    if (semantics->prepare) {
        lowering->op = op;
        semantics->prepare(lowering, instruction);
    }
    exploit_uniformity(lowering, instruction);
    hoist(lowering, instruction);
}

static void run_look(struct block *block, const struct instruction *instruction) {
    work_heed_stop(block, instruction);
}

// A body's work is charged all at once, so a long one has instructions that look at the stop.
void lowering_body(struct lowering *lowering, MlirBlock body) {
    uint64_t unheeded = 0;
    IR_EACH_OP (op, body) {
        if (unheeded > WORK_BETWEEN_LOOKS && !lowering->open_combiners) {
            lowering_step(lowering, op, run_look, 0, NULL, 0, NULL)->work = 0;
            unheeded = 0;
        }
        size_t start = lowering->code.count;
        lower_op(lowering, op);
        unheeded += work_since(lowering, start);
    }
}

static void place_slots(size_t count, struct slot *slots, const uint32_t *offsets) {
    for (size_t i = 0; i < count; i++) {
        slots[i].offset = offsets[slots[i].value];
    }
}

static void link_code(struct lowering *lowering, const uint32_t *offsets) {
    struct program_entry *entry = &lowering->entry;
    place_slots(entry->argument_count, entry->arguments, offsets);
    for (size_t i = entry->size; i-- > 0;) {
        struct instruction *instruction = &entry->code[i];
        place_slots(instruction->operand_count, instruction->operands, offsets);
        place_slots(instruction->result_count, instruction->results, offsets);
        bool skips = i + 1 < entry->size && instruction[1].run == block_idle;
        instruction->advance = skips ? instruction[1].advance + 1 : 1;
        if (instruction->label) {
            instruction->target = &entry->code[lowering->labels.items[instruction->label]];
        }
    }
}

static void bind_arguments(struct lowering *lowering, MlirBlock body) {
    struct program_entry *entry = &lowering->entry;
    entry->argument_count = (size_t)ir_argument_count(body);
    entry->arguments = ARENA_NEW(&lowering->program->arena, struct slot, entry->argument_count);
    for (int i = 0; i < ir_argument_count(body); i++) {
        entry->arguments[i] = lowering_new(lowering, ir_type_of(ir_argument(body, i)));
        lowering->values.items[entry->arguments[i].value].is_fixed = true;
        lowering_bind(lowering, ir_argument(body, i), entry->arguments[i]);
    }
}

bool lowering_add_entry(struct cpu_program *program, const struct map *globals,
                        MlirOperation entry) {
    struct lowering lowering = {.program = program, .globals = globals, .width = 1};
    lowering_label(&lowering);
    bind_arguments(&lowering, ir_body(entry, 0));
    lowering_body(&lowering, ir_body(entry, 0));

    uint32_t *offsets = ARENA_NEW(&lowering.scratch, uint32_t, lowering.values.count);
    lowering.entry.name = arena_string(&program->arena, ir_string(entry, IR_ATTR_NAME).data);
    lowering.entry.frame_size = frame_lay_out(&lowering, offsets);
    lowering.entry.code = lowering.code.items;
    lowering.entry.size = lowering.code.count;
    lowering.entry.work = work_since(&lowering, 0);
    link_code(&lowering, offsets);
    LIST_ADD(&program->arena, program->entries, lowering.entry);
    map_free(&lowering.numbers);
    arena_free(&lowering.scratch);
    return lowering.entry.frame_size + lowering.entry.alloca_bytes <= CPU_MAX_FRAME_BYTES;
}
