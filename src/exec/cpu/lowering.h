// Private to src/exec/cpu. Turning one entry into flat code. Values are numbered here, and get
// their places in the frame at the end, when it is known which of them are alive at once.
#pragma once

#include "base/map.h"
#include "exec/cpu/program.h"

struct lowered_value {
    uint64_t size;
    uint32_t first; // the instructions between which it is alive
    uint32_t last;
    uint32_t held_until; // if not 0, a label: the end of a loop that reads it on every trip
    bool is_fixed;       // the same for every block, and alive throughout
    bool is_uniform;     // all its lanes are equal
};

// Where a `yield`, `continue` or `break` puts its operands, and where it goes next.
struct lowering_exit {
    const struct slot *slots;
    uint32_t label;
};

// Code that runs again and again: the body of a loop, or a combiner.
struct lowering_repeat {
    const struct lowering_repeat *outer;
    uint32_t start_label;
    uint32_t end_label;
};

struct lowering {
    struct cpu_program *program;
    struct program_entry entry;
    struct arena scratch;
    LIST(struct instruction) code; // on the heap; adding one moves the others
    LIST(struct lowered_value) values;
    LIST(uint32_t) labels; // the instruction that each names; label 0 is none
    struct map numbers;    // of MLIR's values
    const struct map *globals;
    size_t fixed_bytes;

    MlirOperation op; // the one that `semantics.prepare` is called for
    struct lowering_exit on_yield;
    struct lowering_exit on_continue;
    struct lowering_exit on_break;
    const struct lowering_repeat *repeat;
    int open_loops;     // `loop` ops around the op being lowered
    int open_combiners; // likewise
    uint32_t width;     // the most copies of each new value that a combiner works on at once
    // How many of these have been lowered so far:
    size_t reads;
    size_t atomic_reads;
};

// Adds the entry to the program, in which `globals` leads from a name's attribute to its number.
// Returns false if a block would need more than CPU_MAX_FRAME_BYTES.
bool lowering_add_entry(struct cpu_program *program, const struct map *globals,
                        MlirOperation entry);
void lowering_body(struct lowering *lowering, MlirBlock body);

// A new value, alive from the next instruction on: of a type, or bytes for the interpreter's own
// use.
struct slot lowering_new(struct lowering *lowering, const struct ir_type *type);
struct slot lowering_state(struct lowering *lowering, uint64_t size);
void lowering_bind(struct lowering *lowering, MlirValue value, struct slot slot);
struct slot lowering_find(struct lowering *lowering, MlirValue value);
// New values for each of the op's results.
struct slot *lowering_results(struct lowering *lowering, MlirOperation op);

// Adds an idle instruction with the op's operands and origin, so that the probes see the op.
struct instruction *lowering_visit(struct lowering *lowering, MlirOperation op);
// An instruction that is part of the op's work. The slots are copied.
struct instruction *lowering_step(struct lowering *lowering, MlirOperation op, instruction_run *run,
                                  int operand_count, const struct slot *operands, int result_count,
                                  const struct slot *results);
// For an op whose result has the bytes of its first operand.
void lowering_alias(struct lowering *lowering, MlirOperation op);
void lowering_move(struct lowering *lowering, MlirOperation op, struct slot to, struct slot from);

uint32_t lowering_label(struct lowering *lowering);
// The label names the next instruction.
void lowering_place(struct lowering *lowering, uint32_t label);

// Lowers the op's body as code that repeats. Meanwhile `exit`, the lowering's `on_continue` or
// `on_yield`, puts its operands in `slots` and goes to whatever is added next.
void lowering_begin_repeat(struct lowering *lowering, struct lowering_repeat *repeat,
                           MlirOperation op, struct lowering_exit *exit, const struct slot *slots);
// Places the repeat's end label, and returns the work of one pass through it.
uint64_t lowering_end_repeat(struct lowering *lowering);

// Zeroed room for an instruction's detail, which lives as long as the program.
#define LOWERING_DETAIL(lowering, type) ARENA_NEW(&(lowering)->program->arena, type, 1)
