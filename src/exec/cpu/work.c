// Work that is sure to come is foreseen exactly: the code of the blocks that are left, and the
// trips of a `for`. The rest is estimated. The first blocks may be the heaviest, so an estimate
// from them counts only if blocks from all over the grid bear it out.
#include "exec/cpu/work.h"

#include <inttypes.h>

enum {
    FIRST_SHARE = 128, // of the limit, which is spent before any estimate
    SAMPLE_SHARE = 32, // of the limit, which a sample may spend
    SAMPLED_BLOCKS = 32,
};

static const double sampling_margin = 1.25;

static bool halt(struct block *block, const struct instruction *instruction) {
    struct machine *machine = block->machine;
    machine->outcome->is_past_work_limit |= !machine_has_halted(machine);
    block_halt(block, instruction, FINDING_TIMEOUT,
               "the run passes the interpreter's limit of %" PRIu64 " lanes of work",
               machine->work_limit);
    return false;
}

// cpu_run discards the finding.
bool work_heed_stop(struct block *block, const struct instruction *instruction) {
    if (!stop_is_set(block->machine->request->stop)) {
        return true;
    }
    block_halt(block, instruction, FINDING_TIMEOUT, "stopped");
    return false;
}

static bool look(struct block *block, const struct instruction *instruction) {
    struct machine *machine = block->machine;
    if (machine->work > machine->work_limit) {
        return halt(block, instruction);
    }
    uint64_t left = machine->work_limit - machine->work;
    machine->next_look = machine->work + (left < WORK_BETWEEN_LOOKS ? left : WORK_BETWEEN_LOOKS);
    return work_heed_stop(block, instruction);
}

bool work_charge(struct block *block, const struct instruction *instruction, uint64_t work) {
    block->machine->work += work;
    return block->machine->work <= block->machine->next_look || look(block, instruction);
}

static bool can_afford(const struct machine *machine, double work) {
    return machine->work_limit == UINT64_MAX ||
           (double)machine->work + work <= (double)machine->work_limit;
}

static double sample_work_of_block(const struct machine *machine) {
    const struct cpu_request *whole = machine->request;
    struct cpu_request request = {
        .workload = whole->workload,
        .programs = whole->programs,
        .plan = whole->plan,
        .fuel = whole->fuel,
        .work = machine->work_limit / SAMPLE_SHARE + 1,
        .zero_unspecified = whole->zero_unspecified,
        .sampled_blocks = SAMPLED_BLOCKS,
        .stop = whole->stop,
    };
    struct outcome outcome;
    cpu_run(&request, &outcome);
    return outcome.blocks ? (double)outcome.work / (double)outcome.blocks : 0;
}

static bool can_afford_blocks(struct machine *machine) {
    const uint32_t *grid = machine->step->grid;
    double started = (double)machine->outcome->blocks;
    double left = (double)grid[0] * grid[1] * grid[2] - started;
    if (!can_afford(machine, left * (double)machine->entry->work)) {
        return false;
    }
    if (machine->has_sampled || machine->work <= machine->work_limit / FIRST_SHARE ||
        can_afford(machine, left * (double)machine->work / started)) {
        return true;
    }
    machine->has_sampled = true;
    return can_afford(machine, left * sample_work_of_block(machine) / sampling_margin);
}

bool work_start_block(struct block *block) {
    struct machine *machine = block->machine;
    if (machine->request->foresees && !can_afford_blocks(machine)) {
        return halt(block, machine->entry->code);
    }
    machine->outcome->blocks++;
    return work_charge(block, machine->entry->code, machine->entry->work);
}

bool work_expect_trips(struct block *block, const struct instruction *instruction, uint64_t trips) {
    const struct cpu_request *request = block->machine->request;
    uint64_t fuel = request->fuel - block->trips;
    double work = (double)(trips < fuel ? trips : fuel) * (double)instruction->work;
    return !request->foresees || can_afford(block->machine, work) || halt(block, instruction);
}
