// Private to src/exec/cpu. A lowered module: flat code whose values lie at fixed places in a frame.
#pragma once

#include "base/list.h"
#include "exec/cpu/interpreter.h"
#include "exec/cpu/lanes.h"
#include "exec/cpu/region.h"

struct block;
struct instruction;

// Where a value lies in the frame. A tile is unpacked and row-major, a pointer takes 8 bytes, a
// token is a node of the race finder, and a view is its base, its sizes, then its strides.
struct slot {
    uint32_t offset;
    uint32_t size;
    uint32_t value;             // its number while lowering
    const struct ir_type *type; // NULL for the interpreter's own state
};

// How undefined lanes pass through an instruction: see taint.h.
enum taint_rule {
    TAINT_USES,    // a mark in any lane of any operand is reported
    TAINT_NONE,    // marks are ignored, and the results are defined
    TAINT_LANES,   // a lane of the result takes the marks of that lane of the operands
    TAINT_MOVES,   // marks move as the lanes do
    TAINT_FOLDS,   // marks are gathered along the axis of a `reduce` or `scan`
    TAINT_PRODUCT, // the result takes the accumulator's marks
    TAINT_ACCESS,  // as TAINT_USES, but for the lanes that are masked off
};

typedef void instruction_run(struct block *block, const struct instruction *instruction);

struct instruction {
    instruction_run *run;
    uint32_t advance; // to the next instruction that is not idle
    uint32_t lanes;   // of the first result
    struct slot *operands;
    struct slot *results;
    lane_loop *loop;
    const void *detail; // whatever else `run` needs
    const struct instruction *target;
    uint16_t operand_count;
    uint16_t result_count;
    // What running it costs against the limit of work, in lanes. A loop's last instruction has the
    // cost of a whole trip.
    uint64_t work;

    // If not NULL, this runs once for each frame, before its first block, and `run` is idle.
    instruction_run *hoisted;
    bool may_report; // it may find harm, so it is never hoisted
    enum taint_rule taint;
    enum ir_opcode opcode;
    int origin; // the op's; where an op became several instructions, the later ones have 0
    const struct ir_location *location;
    uint16_t attrs[IR_ATTR_COUNT]; // flags, enums and axes
    uint32_t label;                // while lowering, the label that becomes `target`; 0 for none
};

struct program_entry {
    const char *name;
    struct instruction *code;
    size_t size;
    struct slot *arguments;
    size_t argument_count;
    size_t frame_size;
    size_t alloca_count;
    size_t alloca_bytes;
    uint64_t work; // of one block, not counting further trips of its loops
};

struct cpu_program {
    struct arena arena;
    LIST(struct program_entry) entries;
    LIST(struct region) globals; // as each starts, with the base that it would have at index 0
};

// The bytes of one lane of a tile.
static inline size_t program_lane_size(const struct ir_type *type) {
    return type->is_pointer ? sizeof(uint64_t) : format_size(type->format);
}

// The lanes between neighbours along an axis of a tile.
static inline size_t program_lane_step(const struct ir_type *type, int64_t axis) {
    size_t lanes = 1;
    for (int64_t inner = axis + 1; inner < type->rank; inner++) {
        lanes *= (size_t)type->shape[inner];
    }
    return lanes;
}

static inline bool slot_is_token(const struct slot *slot) {
    return slot->type && slot->type->kind == IR_TYPE_TOKEN;
}
