// Two lanes are less, equal, greater or unordered, and a predicate is the set of those it accepts.
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/real.h"

enum relation {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
    UNORDERED = 8,
};

static const uint8_t accepted_by[] = {
    [IR_EQUAL] = EQUAL,     [IR_NOT_EQUAL] = LESS | GREATER,
    [IR_LESS] = LESS,       [IR_LESS_EQUAL] = LESS | EQUAL,
    [IR_GREATER] = GREATER, [IR_GREATER_EQUAL] = GREATER | EQUAL,
};

// The third input is the set.
#define RELATION(otherwise) (uint8_t)(x < y ? LESS : x == y ? EQUAL : (otherwise))
#define COMPARISON(name, type, otherwise)                                                          \
    MIXED_LOOP(name, type, type, uint8_t, 0, uint8_t, (RELATION(otherwise) & z) != 0)

COMPARISON(compare_u8, uint8_t, GREATER)
COMPARISON(compare_u16, uint16_t, GREATER)
COMPARISON(compare_u32, uint32_t, GREATER)
COMPARISON(compare_u64, uint64_t, GREATER)
COMPARISON(compare_i8, int8_t, GREATER)
COMPARISON(compare_i16, int16_t, GREATER)
COMPARISON(compare_i32, int32_t, GREATER)
COMPARISON(compare_i64, int64_t, GREATER)
COMPARISON(compare_f32, float, x > y ? GREATER : UNORDERED)
COMPARISON(compare_f64, double, x > y ? GREATER : UNORDERED)

static void run_comparison(struct block *block, const struct instruction *instruction) {
    instruction->loop(block_lanes(block, instruction), block_result(block, instruction, 0),
                      block_operand(block, instruction, 0), block_operand(block, instruction, 1),
                      instruction->detail);
}

static void run_widened(struct block *block, const struct instruction *instruction) {
    enum format format = instruction->operands->type->format;
    uint8_t *out = block_result(block, instruction, 0);
    size_t lanes = block_lanes(block, instruction);
    float inputs[2][LANE_CHUNK];
    for (size_t done = 0; done < lanes; done += LANE_CHUNK) {
        size_t count = lanes - done < LANE_CHUNK ? lanes - done : LANE_CHUNK;
        for (int i = 0; i < 2; i++) {
            const uint8_t *operand = block_operand(block, instruction, i);
            real_widen(format, count, inputs[i], operand + done * format_size(format));
        }
        compare_f32(count, out + done, inputs[0], inputs[1], instruction->detail);
    }
}

static void prepare_cmpi(struct lowering *lowering, struct instruction *instruction) {
    static lane_loop *const loops[2][4] = {
        [IR_UNSIGNED] = {compare_u8, compare_u16, compare_u32, compare_u64},
        [IR_SIGNED] = {compare_i8, compare_i16, compare_i32, compare_i64},
    };
    enum format format = instruction->operands->type->format;
    int signedness = instruction->attrs[IR_ATTR_SIGNEDNESS];
    uint8_t accepted = accepted_by[instruction->attrs[IR_ATTR_PREDICATE]];
    // A signed i1 that is set is -1, so the order turns round.
    if (format == FORMAT_I1 && signedness == IR_SIGNED) {
        accepted =
            (accepted & EQUAL) | (accepted & LESS ? GREATER : 0) | (accepted & GREATER ? LESS : 0);
    }
    instruction->loop = loops[signedness][lane_size_log2(format_size(format))];
    instruction->detail = arena_copy(&lowering->program->arena, &accepted, 1);
}

static void prepare_cmpf(struct lowering *lowering, struct instruction *instruction) {
    enum format format = instruction->operands->type->format;
    uint8_t accepted = accepted_by[instruction->attrs[IR_ATTR_PREDICATE]] |
                       (instruction->attrs[IR_ATTR_ORDERED] ? 0 : UNORDERED);
    instruction->loop = format == FORMAT_F64 ? compare_f64 : compare_f32;
    instruction->run = format == FORMAT_F64 || format == FORMAT_F32 ? run_comparison : run_widened;
    instruction->detail = arena_copy(&lowering->program->arena, &accepted, 1);
}

const struct semantics cpu_cmpi = {.run = run_comparison, .prepare = prepare_cmpi};
const struct semantics cpu_cmpf = {.prepare = prepare_cmpf};
