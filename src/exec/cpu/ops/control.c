// Branches, loops and their fuel.
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/work.h"

#include <inttypes.h>

enum {
    TRIPS_BETWEEN_TURNS = 32, // of a loop that reads atomically, and so may be waiting
};

static bool holds_value(int count, const struct slot *slots, uint32_t value) {
    for (int i = 0; i < count; i++) {
        if (slots[i].value == value) {
            return true;
        }
    }
    return false;
}

// A `yield`, `continue` or `break` is a parallel move and a jump. A source that is also a
// destination is first copied aside.
static void lower_exit(struct lowering *lowering, MlirOperation op) {
    struct lowering_exit exit = ir_is(op, IR_YIELD)   ? lowering->on_yield
                                : ir_is(op, IR_BREAK) ? lowering->on_break
                                                      : lowering->on_continue;
    int count = ir_operand_count(op);
    struct slot *sources = arena_copy(&lowering->scratch, lowering_visit(lowering, op)->operands,
                                      count * sizeof *sources);
    for (int i = 0; i < count; i++) {
        if (sources[i].value != exit.slots[i].value &&
            holds_value(count, exit.slots, sources[i].value)) {
            struct slot aside = lowering_new(lowering, sources[i].type);
            lowering_move(lowering, op, aside, sources[i]);
            sources[i] = aside;
        }
    }
    for (int i = 0; i < count; i++) {
        if (sources[i].value != exit.slots[i].value) {
            lowering_move(lowering, op, exit.slots[i], sources[i]);
        }
    }
    lowering_step(lowering, op, block_jump, 0, NULL, 0, NULL)->label = exit.label;
}

static void run_if(struct block *block, const struct instruction *instruction) {
    if (!block_scalar(block, instruction, 0)) {
        block->next = instruction->target;
    }
}

static void lower_if(struct lowering *lowering, MlirOperation op) {
    struct lowering_exit outer = lowering->on_yield;
    uint32_t otherwise = lowering_label(lowering);
    lowering->on_yield.slots = lowering_results(lowering, op);
    lowering->on_yield.label = lowering_label(lowering);
    struct instruction *test = lowering_visit(lowering, op);
    test->run = run_if;
    test->taint = TAINT_USES;
    test->label = otherwise;
    lowering_body(lowering, ir_body(op, 0));
    lowering_place(lowering, otherwise);
    lowering_body(lowering, ir_body(op, 1));
    lowering_place(lowering, lowering->on_yield.label);
    lowering->on_yield = outer;
}

// Returns false, having halted, if there is no fuel for another trip.
static bool spend_fuel(struct block *block, const struct instruction *instruction) {
    if (block->trips >= block->machine->request->fuel) {
        block_halt(block, instruction, FINDING_TIMEOUT, "still looping after %" PRIu64 " trips",
                   block->trips);
        return false;
    }
    block->trips++;
    return work_charge(block, instruction, instruction->work);
}

// Copies the op's last operands into new values, which its body's last arguments then name.
static struct slot *carry(struct lowering *lowering, MlirOperation op, int count) {
    MlirBlock body = ir_body(op, 0);
    struct slot *carried = ARENA_NEW(&lowering->scratch, struct slot, count);
    for (int i = 0; i < count; i++) {
        MlirValue initial = ir_operand_at(op, ir_operand_count(op) - count + i);
        carried[i] = lowering_new(lowering, ir_type_of(initial));
        lowering_move(lowering, op, carried[i], lowering_find(lowering, initial));
        lowering_bind(lowering, ir_argument(body, ir_argument_count(body) - count + i), carried[i]);
    }
    return carried;
}

// A `for`'s operand. A signed one has its sign bit flipped, so that it can be compared as unsigned.
static uint64_t ordered(const struct block *block, const struct instruction *instruction,
                        int operand) {
    uint64_t sign = UINT64_C(1) << (format_bits(instruction->operands->type->format) - 1);
    return block_scalar(block, instruction, operand) ^
           (instruction->attrs[IR_ATTR_UNSIGNED] ? 0 : sign);
}

static bool steps_forward(const struct block *block, const struct instruction *instruction) {
    uint64_t step = block_scalar(block, instruction, 2);
    return instruction->attrs[IR_ATTR_UNSIGNED]
               ? step > 0
               : format_signed(instruction->operands->type->format, step) > 0;
}

static void run_for_start(struct block *block, const struct instruction *instruction) {
    if (ordered(block, instruction, 0) >= ordered(block, instruction, 1)) {
        block->next = instruction->target;
        return;
    }
    if (!steps_forward(block, instruction)) {
        block_report(block, instruction, HAZARD_UNDEFINED, "the step of for is not positive");
    }
    block_give(block, instruction, 0, block_scalar(block, instruction, 0));
    spend_fuel(block, instruction);
}

// A step that would overflow ends the loop. One that is not positive wraps, as a device's would.
static void run_for_next(struct block *block, const struct instruction *instruction) {
    uint64_t step = block_scalar(block, instruction, 2);
    uint64_t left = ordered(block, instruction, 1) - ordered(block, instruction, 0);
    block_give(block, instruction, 0, block_scalar(block, instruction, 0) + step);
    bool goes_on = steps_forward(block, instruction)
                       ? step < left
                       : ordered(block, instruction, 0) < ordered(block, instruction, 1);
    // Looking ahead takes a division, so it is done ever more rarely.
    bool looks_ahead =
        goes_on && (block->trips & (block->trips - 1)) == 0 && steps_forward(block, instruction);
    if (looks_ahead && !work_expect_trips(block, instruction, (left - 1) / step)) {
        return;
    }
    if (goes_on && spend_fuel(block, instruction)) {
        block->next = instruction->target;
    }
}

static void lower_for(struct lowering *lowering, MlirOperation op) {
    struct lowering_repeat repeat = {.end_label = lowering_label(lowering)};
    uint16_t is_unsigned = (uint16_t)ir_number(op, IR_ATTR_UNSIGNED);
    struct slot range[3];
    memcpy(range, lowering_visit(lowering, op)->operands, sizeof range);
    struct slot *carried = carry(lowering, op, ir_result_count(op));

    struct slot counter = lowering_new(lowering, range->type);
    lowering_bind(lowering, ir_argument(ir_body(op, 0), 0), counter);
    struct instruction *start = lowering_step(lowering, op, run_for_start, 3, range, 1, &counter);
    start->taint = TAINT_USES;
    start->label = repeat.end_label;
    start->attrs[IR_ATTR_UNSIGNED] = is_unsigned;

    lowering_begin_repeat(lowering, &repeat, op, &lowering->on_continue, carried);
    range[0] = counter;
    struct instruction *next = lowering_step(lowering, op, run_for_next, 3, range, 1, &counter);
    next->label = repeat.start_label;
    next->attrs[IR_ATTR_UNSIGNED] = is_unsigned;
    next->work = lowering_end_repeat(lowering);

    for (int i = 0; i < ir_result_count(op); i++) {
        lowering_bind(lowering, ir_result(op, i), carried[i]);
    }
}

struct loop_form {
    bool reads;
    bool reads_atomically;
};

// If the carried values come round again while memory stays the same, then they will for ever.
// Brent's cycle detection finds that: they are compared with a snapshot taken at doubling
// intervals.
struct loop_state {
    uint64_t trips;
    uint64_t version;
    uint64_t quiet_trips; // since memory last changed
    uint8_t snapshot[];
};

static bool is_stuck(const struct block *block, const struct instruction *instruction,
                     struct loop_state *state) {
    if (state->version != block->machine->version) {
        state->version = block->machine->version;
        state->quiet_trips = 0;
        return false;
    }
    bool repeats = state->quiet_trips++ > 0;
    bool is_due = (state->quiet_trips & (state->quiet_trips - 1)) == 0;
    uint8_t *snapshot = state->snapshot;
    for (int i = 0; i < instruction->operand_count && (repeats || is_due); i++) {
        size_t size = slot_is_token(&instruction->operands[i]) ? 0 : instruction->operands[i].size;
        repeats = repeats && memcmp(snapshot, block_operand(block, instruction, i), size) == 0;
        if (is_due) {
            memcpy(snapshot, block_operand(block, instruction, i), size);
        }
        snapshot += size;
    }
    return repeats;
}

static void run_loop_start(struct block *block, const struct instruction *instruction) {
    struct loop_state *state = block_result(block, instruction, 0);
    *state = (struct loop_state){.version = block->machine->version};
    spend_fuel(block, instruction);
}

static void run_loop_next(struct block *block, const struct instruction *instruction) {
    const struct loop_form *form = instruction->detail;
    struct loop_state *state = block_result(block, instruction, 0);
    if (!spend_fuel(block, instruction)) {
        return;
    }
    block->next = instruction->target;
    if (!is_stuck(block, instruction, state)) {
        if (form->reads_atomically && ++state->trips % TRIPS_BETWEEN_TURNS == 0) {
            block_pause(block, instruction, BLOCK_YIELDED);
        }
    } else if (form->reads) {
        // How long a block waits is the schedule's doing, so those trips are given back.
        block->trips -= state->quiet_trips;
        block_pause(block, instruction, BLOCK_STUCK);
    } else {
        block->trips = block->machine->request->fuel;
        block_halt(block, instruction, FINDING_TIMEOUT, "the loop never ends: its state repeats");
    }
}

static void lower_loop(struct lowering *lowering, MlirOperation op) {
    struct lowering before = *lowering;
    struct lowering_repeat repeat = {.end_label = lowering_label(lowering)};
    int count = ir_operand_count(op);
    lowering->on_break = (struct lowering_exit){lowering_results(lowering, op), repeat.end_label};
    lowering_visit(lowering, op);
    struct slot *carried = carry(lowering, op, count);
    uint64_t size = sizeof(struct loop_state);
    for (int i = 0; i < count; i++) {
        size += carried[i].size;
    }
    struct slot state = lowering_state(lowering, size);
    lowering_step(lowering, op, run_loop_start, 0, NULL, 1, &state);

    lowering->open_loops++;
    lowering_begin_repeat(lowering, &repeat, op, &lowering->on_continue, carried);
    lowering->open_loops--;
    struct loop_form *form = LOWERING_DETAIL(lowering, struct loop_form);
    form->reads = lowering->reads > before.reads;
    form->reads_atomically = lowering->atomic_reads > before.atomic_reads;
    struct instruction *next =
        lowering_step(lowering, op, run_loop_next, count, carried, 1, &state);
    next->label = repeat.start_label;
    next->detail = form;
    next->work = lowering_end_repeat(lowering);

    lowering->on_break = before.on_break;
}

static void run_assert(struct block *block, const struct instruction *instruction) {
    const uint8_t *lanes = block_operand(block, instruction, 0);
    const uint8_t *failed = memchr(lanes, 0, instruction->operands->size);
    if (failed) {
        block_halt(block, instruction, FINDING_ASSERT, "assertion failed in lane %td: %s",
                   failed - lanes, (const char *)instruction->detail);
    }
}

static void prepare_assert(struct lowering *lowering, struct instruction *instruction) {
    const char *message = ir_string(lowering->op, IR_ATTR_MESSAGE).data;
    instruction->detail =
        arena_substring(&lowering->program->arena, message, strcspn(message, "\r\n"));
}

const struct semantics cpu_if = {.lower = lower_if};
const struct semantics cpu_for = {.lower = lower_for};
const struct semantics cpu_loop = {.lower = lower_loop};
const struct semantics cpu_break = {.lower = lower_exit};
const struct semantics cpu_continue = {.lower = lower_exit};
const struct semantics cpu_return = {.run = block_jump, .taint = TAINT_NONE};
const struct semantics cpu_yield = {.lower = lower_exit};
const struct semantics cpu_assert = {.run = run_assert, .prepare = prepare_assert};
