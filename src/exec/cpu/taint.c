// Dynamic taint analysis, in the manner of a memory sanitizer. A block that gives an undefined lane
// gets a shadow frame, with the layout of its frame. Before each instruction runs, its `taint` rule
// carries marks from the shadows of its operands to those of its results, or reports them as used.
// An op that only moves lanes is simply run a second time, on the shadow. Where it is not certain
// that a result depends on a marked lane, the mark is dropped, to avoid false reports.
#include "exec/cpu/taint.h"

#include "base/heap.h"
#include "exec/cpu/access.h"

// The mark that stands for this cause. It is 0, which marks nothing, once the table is full.
static uint8_t cause_number(struct machine *machine, const struct instruction *instruction,
                            const char *reason) {
    for (int i = machine->cause_count; i > 0; i--) {
        const struct cause *cause = &machine->causes[i - 1];
        if (cause->instruction == instruction && cause->reason == reason) {
            return (uint8_t)i;
        }
    }
    if (machine->cause_count == MACHINE_MAX_CAUSES) {
        return 0;
    }
    machine->causes[machine->cause_count++] = (struct cause){instruction, reason};
    return (uint8_t)machine->cause_count;
}

static uint8_t mark_of(const struct block *block, const struct slot *slot, size_t lane) {
    return block->shadow[slot->offset + lane * program_lane_size(slot->type)];
}

static void set_mark(struct block *block, const struct slot *slot, size_t lane, uint8_t mark) {
    if (mark && !mark_of(block, slot, lane)) {
        size_t size = program_lane_size(slot->type);
        lane_store(block->shadow + slot->offset, size, lane, mark * UINT64_C(0x0101010101010101));
    }
}

void taint_mark(struct block *block, const struct instruction *instruction, size_t lane,
                const char *reason) {
    struct machine *machine = block->machine;
    // What overflows inside a combiner depends on an order that is the compiler's to choose.
    if (block->open_combiners || !machine_lacks(machine, HAZARD_UNDEFINED)) {
        return;
    }
    if (!block->is_tainted) {
        block->shadow = heap_resize(block->shadow, machine->entry->frame_size, 1);
        memset(block->shadow, 0, machine->entry->frame_size);
        block->is_tainted = true;
        block->is_watched = true;
    }
    set_mark(block, instruction->results, lane, cause_number(machine, instruction, reason));
}

static uint8_t first_mark(const uint8_t *marks, size_t size) {
    if (size == 0 || (!marks[0] && memcmp(marks, marks + 1, size - 1) == 0)) {
        return 0;
    }
    while (!*marks) {
        marks++;
    }
    return *marks;
}

static uint8_t any_mark(const struct block *block, const struct slot *slot) {
    return first_mark(block->shadow + slot->offset, slot->size);
}

static void report(struct block *block, const struct instruction *user, uint8_t mark) {
    if (mark) {
        const struct cause *cause = &block->machine->causes[mark - 1];
        block_report(block, cause->instruction, HAZARD_UNDEFINED, "%s %s, and %s uses the result",
                     block_op_name(block, cause->instruction), cause->reason,
                     block_op_name(block, user));
    }
}

void taint_use(struct block *block, const struct instruction *instruction, int operand, size_t lane,
               size_t count) {
    const struct slot *slot = &instruction->operands[operand];
    size_t size = program_lane_size(slot->type);
    report(block, instruction,
           first_mark(block->shadow + slot->offset + lane * size, count * size));
}

// Whether a lane of the result is the same whatever that operand holds.
static bool ignores(const struct block *block, const struct instruction *instruction, int operand,
                    size_t lane) {
    const struct slot *operands = instruction->operands;
    if (instruction->opcode == IR_SELECT) {
        return operand == (block->values[operands->offset + lane] ? 2 : 1);
    }
    if (instruction->opcode != IR_ANDI && instruction->opcode != IR_ORI &&
        instruction->opcode != IR_MULI) {
        return false;
    }
    const struct slot *other = &operands[1 - operand];
    uint64_t absorbing = instruction->opcode == IR_ORI ? format_mask(other->type->format) : 0;
    return !mark_of(block, other, lane) &&
           format_load(other->type->format, block->values + other->offset, lane) == absorbing;
}

// Calls `spread` for each marked lane of each operand.
static void each_mark(struct block *block, const struct instruction *instruction,
                      void (*spread)(struct block *, const struct instruction *, int, size_t)) {
    for (int i = 0; i < instruction->operand_count; i++) {
        const struct slot *slot = &instruction->operands[i];
        size_t lanes = any_mark(block, slot) ? (size_t)slot->type->lanes : 0;
        for (size_t lane = 0; lane < lanes; lane++) {
            if (mark_of(block, slot, lane)) {
                spread(block, instruction, i, lane);
            }
        }
    }
}

static void spread_lane(struct block *block, const struct instruction *instruction, int operand,
                        size_t lane) {
    if (!ignores(block, instruction, operand, lane)) {
        set_mark(block, instruction->results, lane,
                 mark_of(block, &instruction->operands[operand], lane));
    }
}

// Only the operand's own result is marked, and in a scan only the lane itself: whether the others
// depend on it is up to the combiner.
static void spread_fold(struct block *block, const struct instruction *instruction, int operand,
                        size_t lane) {
    const struct slot *slot = &instruction->operands[operand];
    int axis = instruction->attrs[IR_ATTR_DIM];
    size_t inner = program_lane_step(slot->type, axis);
    size_t folded = lane / (inner * (size_t)slot->type->shape[axis]) * inner + lane % inner;
    set_mark(block, &instruction->results[operand], instruction->opcode == IR_SCAN ? lane : folded,
             mark_of(block, slot, lane));
}

// A marked factor may meet a zero, so only the accumulator's marks are sure to matter.
static void spread_product(struct block *block, const struct instruction *instruction) {
    memcpy(block->shadow + instruction->results->offset,
           block->shadow + instruction->operands[2].offset, instruction->results->size);
}

static void spread_moves(struct block *block, const struct instruction *instruction) {
    int tiles = instruction->opcode == IR_EXTRACT ? 1 : 2;
    for (int i = tiles; i < instruction->operand_count; i++) {
        report(block, instruction, any_mark(block, &instruction->operands[i]));
    }
    block->frame = block->shadow;
    instruction->run(block, instruction);
    block->frame = block->values;
}

// Reports any mark in the operands. An access checks its pointers and values itself, with
// taint_use, since marks in the lanes that it masks off do not count.
static void use_operands(struct block *block, const struct instruction *instruction) {
    const struct access_form *form =
        instruction->taint == TAINT_ACCESS ? instruction->detail : NULL;
    for (int i = 0; i < instruction->operand_count; i++) {
        if (!form || (i != form->at[IR_POINTER] && i != form->at[IR_VALUE] &&
                      i != form->at[IR_COMPARAND] && i != form->at[IR_PADDING])) {
            report(block, instruction, any_mark(block, &instruction->operands[i]));
        }
    }
}

void taint_spread(struct block *block, const struct instruction *instruction) {
    if (instruction->taint == TAINT_USES || instruction->taint == TAINT_ACCESS) {
        use_operands(block, instruction);
    }
    for (int i = 0; i < instruction->result_count; i++) {
        memset(block->shadow + instruction->results[i].offset, 0, instruction->results[i].size);
    }
    if (instruction->taint == TAINT_LANES) {
        each_mark(block, instruction, spread_lane);
    } else if (instruction->taint == TAINT_FOLDS) {
        each_mark(block, instruction, spread_fold);
    } else if (instruction->taint == TAINT_MOVES) {
        spread_moves(block, instruction);
    } else if (instruction->taint == TAINT_PRODUCT) {
        spread_product(block, instruction);
    }
}
