// Dynamic race detection by happens-before, with shadow memory. Every access adds a node to a
// graph, whose parents are the token that it waits for and the releases that it acquires. A shadow
// cell for each element remembers the last weak write, the last atomic write and two reads. A new
// access races with a remembered one if either writes, they are not both atomic, and a search back
// through the graph does not find it. Vector clocks would not do, since the accesses of one block
// are not ordered among themselves. The graph is split into chains, so most searches end at their
// first step.
#include "exec/cpu/races.h"

#include "base/heap.h"
#include "exec/cpu/ops/semantics.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Past any of these the search gives up, and finds nothing more.
enum {
    MOST_NODES = 1 << 22, // of one launch
    MOST_CELLS = 1 << 24, // of one region
    MOST_STEPS = 1 << 28, // through the graph
};

struct node {
    uint32_t parents[2];
    // Nodes of one chain are ordered as their numbers are, which cuts most searches short.
    uint32_t chain;
    uint32_t visited_by;  // the last search to come here
    uint32_t cleared_for; // the last event that was found not to race with this one
    uint32_t block[3];
    bool is_continued;                     // a child has already joined its chain
    const struct instruction *instruction; // NULL for a join
};

struct race_cell {
    uint32_t weak_write;
    uint32_t atomic_write;
    uint32_t first_read; // since the last weak write
    uint32_t last_read;
};

struct races {
    uint32_t first; // the number of nodes.items[0]; lower numbers are of earlier launches
    LIST(struct node) nodes;
    LIST(uint32_t) stack;
    struct map released; // from an address to all that has been released there
    uint32_t searches;
    uint64_t steps;
    bool has_given_up;
};

struct races *races_create(void) {
    struct races *races = heap_alloc(1, sizeof *races);
    races->first = 1;
    return races;
}

void races_destroy(struct races *races) {
    if (races) {
        free(races->nodes.items);
        free(races->stack.items);
        map_free(&races->released);
        free(races);
    }
}

uint32_t races_next_event(const struct races *races) {
    return races ? races->first + (uint32_t)races->nodes.count : 0;
}

void races_forget(struct races *races) {
    if (races) {
        races->first = races_next_event(races);
        races->nodes.count = 0;
        races->has_given_up |= races->first > INT32_MAX;
        map_free(&races->released);
    }
}

static struct node *node_of(const struct races *races, uint32_t number) {
    return &races->nodes.items[number - races->first];
}

static uint32_t add_node(struct races *races, struct node node) {
    races->has_given_up |= races->nodes.count >= MOST_NODES;
    if (races->has_given_up) {
        return 0;
    }
    uint32_t number = races_next_event(races);
    node.chain = number;
    for (int i = 0; i < 2 && node.chain == number; i++) {
        struct node *parent = node.parents[i] ? node_of(races, node.parents[i]) : NULL;
        if (parent && !parent->is_continued) {
            parent->is_continued = true;
            node.chain = parent->chain;
        }
    }
    LIST_PUSH(races->nodes, node);
    return number;
}

static uint32_t join(struct races *races, uint32_t first, uint32_t second) {
    uint32_t newer = first > second ? first : second;
    uint32_t older = first > second ? second : first;
    if (!older || node_of(races, newer)->chain == node_of(races, older)->chain ||
        node_of(races, newer)->parents[1] == older) {
        return newer;
    }
    return add_node(races, (struct node){.parents = {newer, older}});
}

void races_begin(struct access *access) {
    int at = access->form->at[IR_TOKEN];
    uint32_t token = at < 0 ? 0 : (uint32_t)block_scalar(access->block, access->instruction, at);
    struct node node = {.parents = {token, 0}, .instruction = access->instruction};
    memcpy(node.block, access->block->id, sizeof node.block);
    access->event = add_node(access->block->machine->races, node);
    access->token = access->event;
}

// In the memory model a later weak store ends a release's effect. Here it does not, which can hide
// a race but cannot make one up.
void races_touch_element(struct access *access, struct region *region, size_t offset, bool writes) {
    uint64_t address = region->base + offset;
    struct races *races = access->block->machine->races;
    enum ir_order order = access->instruction->attrs[IR_ATTR_ORDER];
    uint64_t released = 0;
    if (order > IR_RELAXED) {
        map_find(&races->released, address, &released);
    }
    if (order == IR_ACQUIRE || order == IR_ACQUIRE_RELEASE) {
        access->token = join(races, access->token, (uint32_t)released);
    }
    if (writes && order >= IR_RELEASE) {
        map_put(&races->released, address, join(races, access->event, (uint32_t)released));
    }
    races_touch(access, region, offset, access->size, writes);
}

static bool comes_before(struct races *races, uint32_t earlier, uint32_t later) {
    uint32_t chain = node_of(races, earlier)->chain;
    races->searches++;
    races->stack.count = 0;
    LIST_PUSH(races->stack, later);
    while (races->stack.count) {
        uint32_t number = races->stack.items[--races->stack.count];
        if (number < earlier || node_of(races, number)->visited_by == races->searches) {
            continue;
        }
        struct node *node = node_of(races, number);
        races->has_given_up |= ++races->steps > MOST_STEPS;
        if (node->chain == chain || races->has_given_up) {
            return true;
        }
        node->visited_by = races->searches;
        LIST_PUSH(races->stack, node->parents[0]);
        LIST_PUSH(races->stack, node->parents[1]);
    }
    return false;
}

// Whether the access is atomic in a scope that includes the other access.
static bool is_atomic(const struct instruction *instruction, bool same_block) {
    return instruction->attrs[IR_ATTR_ORDER] != IR_WEAK &&
           (same_block || instruction->attrs[IR_ATTR_SCOPE] != IR_BLOCK_SCOPE);
}

static void report(const struct access *access, const struct node *other, const char *element) {
    const struct instruction *instruction = access->instruction;
    const char *name = block_op_name(access->block, instruction);
    if (other == node_of(access->block->machine->races, access->event)) {
        block_report(access->block, instruction, HAZARD_RACE, "two lanes of %s write %s", name,
                     element);
        return;
    }
    char place[32] = "";
    if (other->instruction->location) {
        snprintf(place, sizeof place, " at line %" PRIu32, other->instruction->location->line);
    }
    char owner[64] = "the same block, with no token between them";
    if (memcmp(other->block, access->block->id, sizeof other->block) != 0) {
        snprintf(owner, sizeof owner, "block (%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")",
                 other->block[0], other->block[1], other->block[2]);
    }
    block_report(access->block, instruction, HAZARD_RACE, "%s of %s races with the %s%s of %s",
                 name, element, block_op_name(access->block, other->instruction), place, owner);
}

static void check_against(const struct access *access, const struct region *region, size_t offset,
                          uint32_t earlier) {
    struct races *races = access->block->machine->races;
    if (earlier < races->first || earlier < region->first_event || races->has_given_up ||
        node_of(races, earlier)->cleared_for == access->event) {
        return;
    }
    struct node *other = node_of(races, earlier);
    bool same_block = memcmp(other->block, access->block->id, sizeof other->block) == 0;
    if ((is_atomic(access->instruction, same_block) && is_atomic(other->instruction, same_block)) ||
        (earlier != access->event && comes_before(races, earlier, access->token))) {
        other->cleared_for = access->event;
        return;
    }
    char element[80];
    snprintf(element, sizeof element, "%s[%zu]", region->name,
             format_bits(region->format) == 4 ? 2 * offset : offset / format_size(region->format));
    struct machine *machine = access->block->machine;
    if (machine_lacks(machine, HAZARD_RACE)) {
        machine->outcome->race.storage = (size_t)(region - machine->regions.items);
        machine->outcome->race.offset = offset;
        machine->outcome->race.is_within_block = same_block && earlier != access->event;
    }
    report(access, other, element);
    races->has_given_up = true;
}

static struct race_cell touch_cell(const struct access *access, const struct region *region,
                                   size_t offset, struct race_cell cell, bool writes) {
    check_against(access, region, offset, access->is_repeat ? 0 : cell.weak_write);
    check_against(access, region, offset, cell.atomic_write);
    if (!writes) {
        uint32_t first = access->block->machine->races->first;
        bool is_first = cell.first_read < first || cell.first_read < region->first_event;
        *(is_first ? &cell.first_read : &cell.last_read) = access->event;
        return cell;
    }
    check_against(access, region, offset, cell.first_read);
    check_against(access, region, offset, cell.last_read);
    if (access->instruction->attrs[IR_ATTR_ORDER] == IR_WEAK) {
        return (struct race_cell){.weak_write = access->event};
    }
    cell.atomic_write = access->event;
    return cell;
}

// Cells start as wide as the first access, and are split if a narrower one comes.
static bool fit_cells(struct region *region, int shift) {
    if (region->cells && region->cell_shift <= shift) {
        return true;
    }
    size_t count = region->size >> shift;
    if (count > MOST_CELLS) {
        return false;
    }
    struct race_cell *cells = heap_alloc(count + 1, sizeof *cells);
    for (size_t i = 0; region->cells && i < count; i++) {
        cells[i] = region->cells[i >> (region->cell_shift - shift)];
    }
    free(region->cells);
    region->cells = cells;
    region->cell_shift = shift;
    return true;
}

void races_touch(struct access *access, struct region *region, size_t offset, size_t size,
                 bool writes) {
    if (access->block->machine->races->has_given_up || (!writes && region->is_only_read) ||
        !fit_cells(region, lane_size_log2(access->size))) {
        return;
    }
    int shift = region->cell_shift;
    struct race_cell before = {0};
    struct race_cell after = {0};
    for (size_t i = offset >> shift; i < (offset + size) >> shift; i++) {
        // Neighbours mostly share their history, and then they share the answer.
        if (i == offset >> shift || memcmp(&region->cells[i], &before, sizeof before) != 0) {
            before = region->cells[i];
            after = touch_cell(access, region, i << shift, before, writes);
        }
        region->cells[i] = after;
    }
}

// Every op on tokens alone gives one that follows all that it takes.
static void run_tokens(struct block *block, const struct instruction *instruction) {
    uint32_t token = 0;
    for (int i = 0; block->machine->races && i < instruction->operand_count; i++) {
        token = join(block->machine->races, token, (uint32_t)block_scalar(block, instruction, i));
    }
    block_give(block, instruction, 0, token);
}

const struct semantics cpu_make_token = {.run = run_tokens};
const struct semantics cpu_join_tokens = {.run = run_tokens};
const struct semantics cpu_memory_fence_alias_tko = {.run = run_tokens};
const struct semantics cpu_gdc_launch_dependents_tko = {.run = run_tokens};
const struct semantics cpu_gdc_wait_tko = {.run = run_tokens};
