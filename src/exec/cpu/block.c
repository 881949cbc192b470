// The dispatch loop of one block, and how a block stops or reports harm.
#include "exec/cpu/machine.h"
#include "exec/cpu/taint.h"

#include <inttypes.h>
#include <stdio.h>

static void probe(const struct block *block, const struct instruction *instruction) {
    struct cpu_probe *probe = &block->machine->probes[instruction->origin];
    probe->visits += block->width;
    for (int i = 0; i < instruction->operand_count; i++) {
        const struct slot *slot = &instruction->operands[i];
        if (!slot_is_token(slot)) {
            struct hash hash = hash_bytes(block->frame + slot->offset, slot->size * block->width);
            probe->operands = hash_mix(probe->operands + hash.low);
        }
    }
}

static void watch(struct block *block, const struct instruction *instruction) {
    if (block->machine->probes) {
        block->next = instruction + 1;
        if (instruction->origin) {
            probe(block, instruction);
        }
    }
    if (block->is_tainted && !block->open_combiners && !instruction->hoisted) {
        taint_spread(block, instruction);
    }
}

void block_run(struct block *block, const struct instruction *first) {
    for (const struct instruction *at = first; at; at = block->next) {
        block->next = at + at->advance;
        if (block->is_watched) {
            watch(block, at);
        }
        at->run(block, at);
    }
}

void block_idle(struct block *block, const struct instruction *instruction) {
    (void)block;
    (void)instruction;
}

void block_jump(struct block *block, const struct instruction *instruction) {
    block->next = instruction->target;
}

void block_run_lanes(struct block *block, const struct instruction *instruction) {
    int last = instruction->operand_count - 1;
    instruction->loop(block_lanes(block, instruction), block_result(block, instruction, 0),
                      block_operand(block, instruction, 0),
                      block_operand(block, instruction, last > 0),
                      block_operand(block, instruction, last));
}

__attribute__((format(printf, 4, 0))) static void describe(struct incident *incident,
                                                           const struct block *block,
                                                           const struct instruction *instruction,
                                                           const char *format, va_list arguments) {
    const uint32_t *grid = block->machine->step->grid;
    incident->location = instruction->location;
    size_t length = (size_t)vsnprintf(incident->text, sizeof incident->text, format, arguments);
    if (length < sizeof incident->text && (grid[0] | grid[1] | grid[2]) > 1) {
        snprintf(incident->text + length, sizeof incident->text - length,
                 ", in block (%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", block->id[0], block->id[1],
                 block->id[2]);
    }
}

void block_pause(struct block *block, const struct instruction *instruction,
                 enum block_state state) {
    block->state = state;
    block->waits_at = instruction;
    block->resumes_at = block->next;
    block->stuck_version = block->machine->version;
    block->next = NULL;
}

void block_halt(struct block *block, const struct instruction *instruction, enum finding finding,
                const char *format, ...) {
    block->next = NULL;
    if (machine_has_halted(block->machine)) {
        return;
    }
    block->machine->outcome->finding = finding;
    va_list arguments;
    va_start(arguments, format);
    describe(&block->machine->outcome->evidence, block, instruction, format, arguments);
    va_end(arguments);
}

void block_report(struct block *block, const struct instruction *instruction, enum hazard hazard,
                  const char *format, ...) {
    if (!machine_lacks(block->machine, hazard)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    describe(&block->machine->outcome->hazards[hazard], block, instruction, format, arguments);
    va_end(arguments);
}

void block_describe(const struct block *block, const struct instruction *instruction,
                    struct incident *incident, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(incident, block, instruction, format, arguments);
    va_end(arguments);
}

const char *block_op_name(const struct block *block, const struct instruction *instruction) {
    return vocabulary_op(block->machine->vocabulary, instruction->opcode);
}
