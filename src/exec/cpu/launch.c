// A cooperative scheduler for the blocks of one launch. Blocks start in order, and each runs until
// it ends or seems to wait for another. Once no more can start, those that wait take turns,
// round-robin. If every one is stuck and memory has not changed, that is a deadlock, and it is
// reported as a timeout. A block that ends hands its frame to the next, with the hoisted values
// still in it.
#include "base/die.h"
#include "base/hash.h"
#include "exec/cpu/frame.h"
#include "exec/cpu/work.h"

#include <stdlib.h>

enum {
    MOST_WAITING_BYTES = 1 << 30,
    // A broken lock does no harm unless it is contended, so a block yields after each of the first
    // few acquires of a launch. To yield after every acquire would take quadratic time.
    FORCED_YIELDS = 4,
};

struct launch {
    struct machine *machine;
    uint32_t next_id[3];
    size_t most_waiting;
    LIST(struct block *) waiting;
    LIST(struct block *) spare; // frames of blocks that have ended
};

static void *allocate_aligned(size_t size) {
    void *bytes =
        aligned_alloc(FRAME_ALIGNMENT, (size + FRAME_ALIGNMENT) & -(size_t)FRAME_ALIGNMENT);
    if (!bytes) {
        DIE("out of memory");
    }
    return bytes;
}

void *machine_scratch(struct machine *machine, size_t size) {
    if (size > machine->scratch_size) {
        free(machine->scratch);
        machine->scratch = allocate_aligned(size);
        machine->scratch_size = size;
    }
    return machine->scratch;
}

void machine_keep_regions(struct machine *machine, size_t count) {
    while (machine->regions.count > count) {
        region_release(&machine->regions.items[--machine->regions.count]);
    }
}

static void pass_arguments(const struct machine *machine, uint8_t *frame) {
    REQUIRE(machine->step->argument_count == machine->entry->argument_count);
    for (size_t i = 0; i < machine->entry->argument_count; i++) {
        const struct plan_argument *argument = &machine->step->arguments[i];
        const struct slot *slot = &machine->entry->arguments[i];
        uint64_t bits = argument->bits;
        if (argument->is_pointer) {
            bits = machine->regions.items[argument->storage].base + (uint64_t)argument->offset;
        } else if (ir_type_is_number(slot->type)) {
            bits &= format_mask(slot->type->format);
        }
        memcpy(frame + slot->offset, &bits, slot->size < sizeof bits ? slot->size : sizeof bits);
    }
}

// The block's frame and allocations follow it in memory.
static struct block *create_block(struct machine *machine) {
    const struct program_entry *entry = machine->entry;
    size_t head = (sizeof(struct block) + FRAME_ALIGNMENT) & -(size_t)FRAME_ALIGNMENT;
    struct block *block = allocate_aligned(head + entry->frame_size + entry->alloca_bytes);
    uint8_t *frame = (uint8_t *)block + head;
    *block = (struct block){
        .frame = frame,
        .values = frame,
        .width = 1,
        .machine = machine,
        .first_alloca = machine->regions.count,
    };
    for (size_t i = 0; i < entry->alloca_count; i++) {
        LIST_PUSH(machine->regions, (struct region){0});
    }
    pass_arguments(machine, frame);
    for (size_t i = 0; i < entry->size; i++) {
        if (entry->code[i].hoisted) {
            entry->code[i].hoisted(block, &entry->code[i]);
        }
    }
    return block;
}

// Returns whether the block has more to do.
static bool run_from(struct launch *launch, struct block *block, const struct instruction *first) {
    block->state = BLOCK_RUNNING;
    block_run(block, first);
    struct outcome *outcome = launch->machine->outcome;
    outcome->trips = block->trips > outcome->trips ? block->trips : outcome->trips;
    if (block->state == BLOCK_RUNNING) {
        LIST_PUSH(launch->spare, block);
    }
    return block->state != BLOCK_RUNNING;
}

static bool can_start(const struct launch *launch) {
    uint32_t sampled = launch->machine->request->sampled_blocks;
    return launch->next_id[2] < launch->machine->step->grid[2] &&
           (!sampled || launch->machine->outcome->blocks < sampled) &&
           launch->waiting.count < launch->most_waiting && !machine_has_halted(launch->machine);
}

static void start_block(struct launch *launch) {
    struct machine *machine = launch->machine;
    struct block *block =
        launch->spare.count ? launch->spare.items[--launch->spare.count] : create_block(machine);
    memcpy(block->id, launch->next_id, sizeof block->id);
    for (int axis = 0; ++launch->next_id[axis] == machine->step->grid[axis] && axis < 2; axis++) {
        launch->next_id[axis] = 0;
    }
    for (int axis = 0; machine->request->edges_only && axis < 3; axis++) {
        uint32_t size = machine->step->grid[axis];
        launch->next_id[axis] =
            launch->next_id[axis] == 2 && size > 2 ? size - 1 : launch->next_id[axis];
    }
    for (uint64_t axis = 0; machine->request->sampled_blocks && axis < 3; axis++) {
        uint64_t draw = hash_mix(3 * machine->outcome->blocks + axis + 1);
        block->id[axis] = (uint32_t)(draw % machine->step->grid[axis]);
    }
    block->trips = 0;
    block->is_tainted = false;
    block->is_watched = machine->probes;
    if (run_from(launch, block, work_start_block(block) ? machine->entry->code : NULL)) {
        LIST_PUSH(launch->waiting, block);
    }
}

// Returns whether any block could go on.
static bool take_turns(struct launch *launch) {
    bool any_ran = false;
    size_t kept = 0;
    for (size_t i = 0; i < launch->waiting.count; i++) {
        struct block *block = launch->waiting.items[i];
        bool is_ready =
            !machine_has_halted(launch->machine) &&
            (block->state == BLOCK_YIELDED || block->stuck_version != launch->machine->version);
        any_ran = any_ran || is_ready;
        if (!is_ready || run_from(launch, block, block->resumes_at)) {
            launch->waiting.items[kept++] = block;
        }
    }
    launch->waiting.count = kept;
    return any_ran;
}

static void destroy_blocks(struct block **blocks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(blocks[i]->shadow);
        free(blocks[i]);
    }
    free(blocks);
}

void machine_launch(struct machine *machine) {
    if (!machine->step->grid[0] || !machine->step->grid[1]) {
        return;
    }
    machine->forced_yields = FORCED_YIELDS;
    size_t region_count = machine->regions.count;
    size_t fit = MOST_WAITING_BYTES / (machine->entry->frame_size + machine->entry->alloca_bytes);
    struct launch launch = {
        .machine = machine,
        .most_waiting = fit < CPU_MAX_WAITING_BLOCKS ? fit : CPU_MAX_WAITING_BLOCKS,
    };
    do {
        while (can_start(&launch)) {
            start_block(&launch);
        }
    } while (take_turns(&launch));

    if (launch.waiting.count && !machine_has_halted(machine)) {
        struct block *block = launch.waiting.items[0];
        machine->outcome->trips = machine->request->fuel;
        block_halt(block, block->waits_at, FINDING_TIMEOUT,
                   "the loop never ends: it waits for memory that no block will change");
    }
    destroy_blocks(launch.waiting.items, launch.waiting.count);
    destroy_blocks(launch.spare.items, launch.spare.count);
    machine_keep_regions(machine, region_count);
}
