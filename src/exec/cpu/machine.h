// Private to src/exec/cpu. The state of one run, and of each block that has started and not ended.
#pragma once

#include "exec/cpu/program.h"
#include "exec/cpu/region.h"
#include "subject/vocabulary.h"

enum {
    MACHINE_MAX_CAUSES = 255,
};

// An op that gave an undefined lane.
struct cause {
    const struct instruction *instruction;
    const char *reason;
};

struct machine {
    const struct cpu_request *request;
    struct outcome *outcome; // the run has halted once this has a finding
    struct image image;
    // The case's storages, then each module's globals, then each block's allocations.
    LIST(struct region) regions;
    uint64_t version; // goes up whenever memory may have changed
    uint64_t work;
    uint64_t work_limit;
    uint64_t next_look;  // the work past which the limit and the request's stop are looked at
    bool has_sampled;    // to foresee the work
    struct races *races; // NULL unless they are being looked for
    struct buffer printed;
    void *scratch;
    size_t scratch_size;
    int cause_count;
    struct cause causes[MACHINE_MAX_CAUSES];

    // Of the launch under way:
    const struct plan_step *step;
    const struct program_entry *entry;
    const struct vocabulary *vocabulary;
    size_t first_global; // among the regions
    struct cpu_probe *probes;
    int forced_yields; // how many more acquires make their block yield
};

enum block_state {
    BLOCK_RUNNING,
    BLOCK_YIELDED, // it may be waiting for another
    BLOCK_STUCK,   // it will go round and round until memory changes
};

struct block {
    uint8_t *frame;
    const struct instruction *next; // NULL stops the block
    size_t width;                   // the copies of each value that a combiner is working on
    bool is_watched;                // by probes, or because it is tainted
    bool is_tainted;
    int open_combiners;
    struct machine *machine;
    // Always the values. `frame` is too, except while a move is replayed on `shadow`.
    uint8_t *values;
    uint8_t *shadow;

    uint32_t id[3];
    uint64_t trips;
    size_t first_alloca; // among the regions

    enum block_state state;
    const struct instruction *waits_at; // the last that it ran, while it is not running
    const struct instruction *resumes_at;
    uint64_t stuck_version;
};

// Runs every block of the machine's launch, unless the run halts first.
void machine_launch(struct machine *machine);

static inline bool machine_has_halted(const struct machine *machine) {
    return machine->outcome->finding != FINDING_NOT_RUN;
}

// Whether the run has seen no hazard of that kind so far. Only the first is kept.
static inline bool machine_lacks(const struct machine *machine, enum hazard hazard) {
    return !machine->outcome->hazards[hazard].text[0];
}

// Releases all regions but the first `count`.
void machine_keep_regions(struct machine *machine, size_t count);

// Aligned room that lasts until the next call.
void *machine_scratch(struct machine *machine, size_t size);

void block_run(struct block *block, const struct instruction *first);
void block_idle(struct block *block, const struct instruction *instruction);
// Goes to the instruction's target. With no target, block_run returns.
void block_jump(struct block *block, const struct instruction *instruction);
// Calls the instruction's lane loop on its first three operands.
void block_run_lanes(struct block *block, const struct instruction *instruction);

// Lets other blocks run. This one later goes on from `block->next`.
void block_pause(struct block *block, const struct instruction *instruction,
                 enum block_state state);

// Ends the run.
void block_halt(struct block *block, const struct instruction *instruction, enum finding finding,
                const char *format, ...) __attribute__((format(printf, 4, 5)));
void block_report(struct block *block, const struct instruction *instruction, enum hazard hazard,
                  const char *format, ...) __attribute__((format(printf, 4, 5)));
void block_describe(const struct block *block, const struct instruction *instruction,
                    struct incident *incident, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
// What the kernel's author calls the instruction's op.
const char *block_op_name(const struct block *block, const struct instruction *instruction);

static inline void *block_operand(const struct block *block, const struct instruction *instruction,
                                  int index) {
    return block->frame + instruction->operands[index].offset;
}

static inline void *block_result(const struct block *block, const struct instruction *instruction,
                                 int index) {
    return block->frame + instruction->results[index].offset;
}

// The bits of an operand of one lane, or of a token.
static inline uint64_t block_scalar(const struct block *block,
                                    const struct instruction *instruction, int index) {
    const struct slot *slot = &instruction->operands[index];
    return lane_load(block->values + slot->offset, slot->size, 0);
}

static inline void block_give(const struct block *block, const struct instruction *instruction,
                              int index, uint64_t bits) {
    const struct slot *slot = &instruction->results[index];
    bool is_bit = slot->type->format == FORMAT_I1 && ir_type_is_number(slot->type);
    lane_store(block->frame + slot->offset, slot->size, 0, is_bit ? bits & 1 : bits);
}

static inline size_t block_lanes(const struct block *block, const struct instruction *instruction) {
    return instruction->lanes * block->width;
}
